"""What a tool is run on: a case whose packages are as released, mutated or metered."""

import contextlib
import json
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import harness
from suites import NodeSuite, PythonSuite

from contest import meter
from contest.cases import Case
from contest.syntax.mutation import Mutation
from edgewise.digests import digest


@dataclass(frozen=True)
class Project:
    folder: Path
    packages: Path
    language: str
    targets: list[str]
    cache: Path
    test: str | None = None
    """Its name, where the file has several. In a real suite, with its file."""
    suite: PythonSuite | NodeSuite | None = None

    @property
    def environment(self):
        fixed = {"TZ": "UTC", "CONTEST_METER_LOG": str(self.folder / meter.LOG)}
        if self.suite:
            # Its inputs are objects of the package, and a tool must gain nothing by showing them.
            fixed["CONTEST_METER_IGNORES_REPR"] = "1"
        return harness.environment(self.cache) | fixed


def python_settings(packages):
    return (
        f"[tool.edgewise]\nallow.write = [{json.dumps(meter.LOG)}]\n"
        f"env.PYTHONPATH = {json.dumps(str(packages))}\n"
    )


@dataclass(frozen=True)
class Subject:
    case: Case
    mutation: Mutation | None = None
    metered: bool = False

    @property
    def name(self):
        return f"{self.case.name} {self.mutation}" if self.mutation else self.case.name

    @property
    def digest(self):
        return digest(self.case.digest, repr(self.mutation), meter.version() * self.metered)

    @property
    def unmutated(self):
        return replace(self, mutation=None)

    def packages(self, cache):
        case = self.case
        install = harness.installed if case.language == "python" else harness.node_packages
        released = install(case.requires, cache)
        if not (self.mutation or self.metered):
            return released
        with harness.built_once(cache / "altered" / self.digest) as (folder, draft):
            if draft:
                self._alter(released, draft / released.name, cache)
        return folder / released.name

    def _alter(self, released, altered, cache):
        """Only the code under test is copied."""
        altered.mkdir()
        for entry in released.iterdir():
            copy = altered / entry.name
            if entry.name.removesuffix(".py") not in self.case.targets:
                if entry.name != "__pycache__":
                    copy.symlink_to(entry)
            elif entry.is_dir():
                shutil.copytree(entry, copy, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copyfile(entry, copy)
        if self.mutation:
            self.mutation.apply(altered)
        else:
            meter.install(self.case, altered, cache)

    @contextlib.contextmanager
    def project(self, cache):
        """In a scratch folder, so that no run leaves anything to the next."""
        with tempfile.TemporaryDirectory(prefix="edgewise-case-") as scratch:
            yield self._lay_out(Path(scratch), self.packages(cache), cache)

    def _lay_out(self, folder, packages, cache):
        case = self.case
        for source in case.sources:
            shutil.copyfile(source, folder / source.name)
        if case.language == "python":
            (folder / "pyproject.toml").write_text(python_settings(packages))
        else:
            harness.make_node_project(folder, packages, {"allow": {"write": [meter.LOG]}})
        return Project(folder, packages, case.language, case.targets, cache)
