"""A sample of the properties of other projects' own suites, as subjects with a meter."""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import harness
import own_runners
import suites

from contest import meter, setups
from contest.cases import Case
from contest.subjects import Project, Subject, python_settings
from contest.syntax import javascript
from edgewise.digests import digest

GROUP = "suites"
_WITHOUT_OUR_PLUGINS = ("-p", "no:asyncio", "-p", "no:xdist")
SUITES = {
    name: replace(suite, pytest_arguments=suite.pytest_arguments + _WITHOUT_OUR_PLUGINS)
    if isinstance(suite, suites.PythonSuite)
    else suite
    for name, suite in suites.SUITES.items()
}


@dataclass(frozen=True, kw_only=True)
class SuiteProperty(Subject):
    test: str
    """As its runner names it."""

    @property
    def name(self):
        return f"{self.case.name} {self.test}"

    @property
    def digest(self):
        return digest(super().digest, self.case.folder.parent.name, self.test)

    def packages(self, cache):
        return Subject(self.case, metered=True).packages(cache)

    def _lay_out(self, folder, packages, cache):
        case, suite = self.case, SUITES[self.case.name]
        shutil.copytree(case.folder, folder, symlinks=True, dirs_exist_ok=True)
        if case.language == "python":
            with (folder / "pyproject.toml").open("a") as file:
                file.write(f"\n{python_settings(packages)}")
                file.write(f"pytest-args = {json.dumps(suite.pytest_arguments)}\n")
        else:
            (folder / "node_modules").symlink_to(packages)
            folder /= suite.folder
            above = (folder / self.test.partition("::")[0]).parents
            manifest = next(file for each in above if (file := each / "package.json").exists())
            settings = {"edgewise": {"allow": {"write": [str(folder / meter.LOG)]}}}
            manifest.write_text(json.dumps(json.loads(manifest.read_text()) | settings))
        return Project(folder, packages, case.language, case.targets, cache, self.test, suite)


@dataclass(frozen=True)
class Sample:
    case: Case
    properties: dict[str, bool]
    """All that the suite has, and whether every tool can run each."""
    size: int

    @property
    def subjects(self):
        runnable = sorted((test for test, runs in self.properties.items() if runs), key=digest)
        return [SuiteProperty(self.case, metered=True, test=test) for test in runnable[: self.size]]

    def __str__(self):
        passed_over = list(self.properties.values()).count(False)
        return (
            f"{self.case.name}: a sample of {len(self.subjects)} of {len(self.properties)} "
            f"properties, after passing over {passed_over} that some tool cannot run."
        )


def samples(language, options):
    """JavaScript's suites take part only where their checkouts are given."""
    return [
        _sample(name, suite, language, options)
        for name, suite in SUITES.items()
        if isinstance(suite, suites.PythonSuite) == (language == "python")
        and (language == "python" or options.checkouts)
        and (not options.cases or name in options.cases)
        and (not options.groups or GROUP in options.groups)
    ]


def _sample(name, suite, language, options):
    if language == "python":
        requires, targets = [suite.release, *suite.requirements], [name]
        prepare, edition = _prepare_python, suite.release
    else:
        requires, targets = list(suites.NODE_PACKAGES), []
        head = ["git", "-C", options.checkouts / name, "rev-parse", "HEAD"]
        prepare, edition = _prepare_node, subprocess.check_output(head, text=True)
    place = options.cache / GROUP / digest(repr(suite), edition, meter.version())
    case = Case(place / name, GROUP, language, "holds", requires, targets)
    with harness.built_once(place) as (_, draft):
        if draft:
            packages = Subject(case).packages(options.cache)
            with tempfile.TemporaryDirectory(prefix="edgewise-suite-") as scratch:
                found = prepare(name, suite, draft / name, packages, Path(scratch), options)
            (draft / "properties.json").write_text(json.dumps(found))
    return Sample(case, json.loads((place / "properties.json").read_text()), options.sample)


def _prepare_python(name, suite, copy, packages, scratch, options):
    """The source release without its package, which is installed and metered like any other."""
    folder = suites.unpack(name, suite, scratch, options.cache)
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("src", name, "*.egg-info", "docs"))
    arguments = [*suite.pytest_arguments, suite.tests]
    return own_runners.under_pytest(folder, sys.executable, arguments, scratch, packages)


def _prepare_node(name, suite, copy, packages, scratch, options):
    """The checkout with probes. Mocking a module takes vitest's loader, which no peer has."""
    for each in (copy, scratch / name):
        suites.copy_checkout(options.checkouts / name, each)
    (scratch / "node_modules").symlink_to(packages)
    spare, folder = scratch / name / suite.folder, copy / suite.folder
    files = [file for file in sorted(spare.glob(suite.tests)) if "fast-check" in file.read_text()]
    found = own_runners.under_vitest(spare, files, packages, scratch)
    paths = {test: test.partition("::")[0] for test in found}
    _add_probes(folder, set(paths.values()), suite, packages, scratch, options.cache)
    return {test: "vi.mock(" not in (folder / path).read_text() for test, path in paths.items()}


def _add_probes(folder, tests, suite, packages, scratch, cache):
    """To the sources that the tests import. They lose their types, and keep their names."""

    def esbuild(*arguments):
        command = [packages / ".bin/esbuild", f"--outdir={scratch / 'out'}", "--outbase=."]
        subprocess.run([*command, "--log-level=error", *arguments], cwd=folder, check=True)

    esbuild(*tests, *setups.BUNDLING, f"--metafile={scratch / 'imports.json'}")
    imported = json.loads((scratch / "imports.json").read_text())["inputs"].keys() - tests
    sources = [path for path in imported if path.startswith(suite.tests.partition("*")[0])]
    esbuild(*sources, "--out-extension:.js=.ts")
    for path in sources:
        metered = javascript.with_probes(path, (scratch / "out" / path).read_bytes(), cache)
        # vitest reads an imported name through a proxy at each use, which only Edgewise would pay.
        copied = b"var __meter = __imported; import __imported from"
        (folder / path).write_bytes(metered.replace(b"import __meter from", copied))
