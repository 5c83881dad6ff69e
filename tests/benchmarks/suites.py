"""Runs Edgewise on other projects' own test suites, unmodified, as their users would.

Edgewise is installed from a wheel into one environment, and each suite gets another that holds
nothing of ours. The run fails if a property that the suite's own runner runs gets no campaign, on
any verdict that needs a look, or if a file of the suite changed.
"""

import argparse
import hashlib
import random
import shutil
import sys
import tarfile
import tempfile
import venv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import harness
import own_runners

sys.path.append(str(harness.CHECKOUT / "tests"))
from support.tools import npm_packages


@dataclass(frozen=True)
class PythonSuite:
    release: str
    tests: str
    requirements: tuple[str, ...] = ()
    pytest_arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class NodeSuite:
    repository: str
    tests: str
    """A pattern for its test files."""
    folder: str = "."
    """Where its runner is started."""
    flags: tuple[str, ...] = ()
    """The names that its runner's configuration defines as true."""


@dataclass(frozen=True)
class Prepared:
    folder: Path
    tests: str
    options: list[str]
    expected: dict[str, bool]
    """The properties that its own runner has, and whether that can run each."""


SUITES = {
    "hpack": PythonSuite("hpack==4.2.0", "tests"),
    "natsort": PythonSuite("natsort==8.4.0", "tests", ("pytest-mock",)),
    "packaging": PythonSuite("packaging==26.4", "tests/property", (), ("-m", "property")),
    "dinero.js": NodeSuite(
        "dinerojs/dinero.js",
        "packages/dinero.js/src/**/__tests__/*.test.ts",
        flags=("__DEV__", "__TEST__"),
    ),
    "pure-rand": NodeSuite("dubzzz/pure-rand", "src/**/*.spec.ts"),
    "remeda": NodeSuite("remeda/remeda", "src/*.test-prop.ts", "packages/remeda"),
}
NODE_PACKAGES = (
    "@fast-check/vitest@0.4.1",
    "big.js@7.0.1",
    "fast-check@4.11.0",
    "type-fest@5.10.0",
    "typescript@5.9.3",
    "vitest@4.1.12",
)
BROKEN_ANYWAY = "cannot be set up by its own runner either"


def add_checkouts_option(parser):
    parser.add_argument(
        "--checkouts",
        type=Path,
        metavar="FOLDER",
        help="holds a clone of each JavaScript suite, under its name; they are only read",
    )


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    add_checkouts_option(parser)
    parser.add_argument(
        "--budget", type=float, default=3, help="seconds of one core for each property, on average"
    )
    parser.add_argument("--jobs", type=int, default=2, help="default: %(default)s")
    parser.add_argument("--sample", type=int, metavar="N", help="run only N tests of each suite")
    parser.add_argument("--out", type=Path, help="a folder for each suite's JSON and page")
    harness.add_machine_options(parser)
    options = parser.parse_args()
    options.names = options.names or list(SUITES)
    for name in options.names:
        if name not in SUITES:
            parser.error(f"no such suite: {name}")
        is_cloned = options.checkouts and (options.checkouts / name).is_dir()
        if isinstance(SUITES[name], NodeSuite) and not is_cloned:
            parser.error(f"clone {SUITES[name].repository} into the folder that --checkouts names")
    options.cache = options.cache.resolve()
    return options


def environment(folder):
    if not folder.exists():
        venv.create(folder, with_pip=True, symlinks=True)
    return folder / "bin" / "python"


def install_edgewise(scratch, cache):
    python = environment(cache / "environments" / "edgewise")
    harness.pip("wheel", "--no-deps", "--wheel-dir", scratch, harness.CHECKOUT)
    (wheel,) = scratch.glob("*.whl")
    harness.pip("install", wheel, python=python)
    harness.pip("install", "--force-reinstall", "--no-deps", wheel, python=python)
    return python.with_name("edgewise")


def unpack(name, suite, scratch, cache):
    """A fresh copy of the source release, in an empty folder."""
    downloads = cache / "sdists" / suite.release
    if not any(downloads.glob("*.tar.gz")):
        harness.pip("download", "--no-deps", "--no-binary", name, "-d", downloads, suite.release)
    (archive,) = downloads.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(scratch, filter="data")
    (folder,) = scratch.iterdir()
    return folder


def copy_checkout(checkout, copy):
    leftovers = shutil.ignore_patterns("node_modules", ".git")
    shutil.copytree(checkout, copy, symlinks=True, ignore=leftovers)


def prepare_python(name, suite, scratch, options):
    """The source release, and an interpreter that imports the package from it."""
    folder = unpack(name, suite, scratch, options.cache)
    python = environment(options.cache / "environments" / name)
    harness.pip("install", "pytest", "hypothesis", *suite.requirements, "-e", folder, python=python)
    own_arguments = [*suite.pytest_arguments, suite.tests]
    expected = own_runners.under_pytest(folder, python, own_arguments, scratch)
    passed_on = [f"--pytest-arg={argument}" for argument in suite.pytest_arguments]
    return Prepared(folder, suite.tests, [f"--python={python}", *passed_on], expected)


def prepare_node(name, suite, scratch, options):
    """Two copies: one to learn what its own runner runs, and one that stays as it is."""
    node_modules = npm_packages(*NODE_PACKAGES)
    for copy in ("spare", name):
        copy_checkout(options.checkouts / name, scratch / copy)
    shutil.copytree(node_modules, scratch / "node_modules", symlinks=True)
    spare = scratch / "spare" / suite.folder
    files = sorted(spare.glob(suite.tests))
    expected = own_runners.under_vitest(spare, files, scratch / "node_modules", scratch)
    return Prepared(scratch / name / suite.folder, suite.tests.partition("/*")[0], [], expected)


def fingerprints(folder):
    """Hypothesis's example database is the one place where a campaign may write."""
    return {
        path: hashlib.sha256(path.read_bytes()).digest()
        for path in folder.rglob("*")
        if path.is_file() and ".hypothesis" not in path.parts
    }


def run_suite(name, edgewise, scratch, options):
    """Its campaigns, what its own runner has, and the files that changed."""
    suite = SUITES[name]
    prepare = prepare_node if isinstance(suite, NodeSuite) else prepare_python
    scratch.mkdir()
    prepared = prepare(name, suite, scratch, options)
    folder, selectors, expected = prepared.folder, [prepared.tests], prepared.expected
    if options.sample:
        selectors = random.Random(0).sample(sorted(expected), min(options.sample, len(expected)))
        expected = {each: expected[each] for each in selectors}
    total = 10 + options.budget * len(expected) / options.jobs
    arguments = [*selectors, *prepared.options, "--total-budget", total, "--jobs", options.jobs]
    if options.out:
        out = options.out.resolve()
        arguments += [f"--output={kind}={out / name}.{kind}" for kind in ("json", "html")]
    before = fingerprints(folder)
    campaigns = harness.run_edgewise(folder, arguments, options.cache, edgewise)
    differences = before.items() ^ fingerprints(folder).items()
    for campaign in campaigns:
        # An ID starts at its own root, which in a monorepo may lie below the runner's folder.
        prefix = Path(campaign["root"]).relative_to(folder.resolve()).as_posix()
        campaign["test"] = own_runners.test_of(f"{prefix}/{campaign['property']}").removeprefix(
            "./"
        )
        if campaign["verdict"] == "definition-error" and expected.get(campaign["test"]) is False:
            campaign["verdict"] = BROKEN_ANYWAY
    return campaigns, expected, sorted({path.relative_to(folder) for path, _ in differences})


def findings(campaigns, expected):
    for campaign in campaigns:
        troubles = [f"{each['kind']}: {each['detail']}" for each in campaign["incidents"]]
        troubles += (f"fault: {each.strip().splitlines()[-1]}" for each in campaign["faults"])
        if campaign["verdict"] not in ("no-counterexample", "skipped", BROKEN_ANYWAY):
            inputs = [w["shown"] for w in campaign["witnesses"] if w["kind"] == "counterexample"]
            troubles.append(f"{campaign['verdict']}: {'; '.join(inputs) or campaign['message']}")
        yield from (f"{campaign['property']}: {trouble[:300]!a}" for trouble in troubles)
    explored = {campaign["test"] for campaign in campaigns if campaign["executions"]}
    for test, runs in expected.items():
        if runs and test not in explored:
            yield f"{test}: its own runner runs it, and no campaign did"


def main():
    options = parse_arguments()
    if options.cpu is not None:
        harness.pin_to_core(options.cpu)
    problems = []
    with tempfile.TemporaryDirectory(prefix="edgewise-suites-") as scratch:
        edgewise = install_edgewise(Path(scratch), options.cache)
        table = harness.Table(
            suite=9, its_runner=10, campaigns=9, executions=11, edges=13, verdicts=50
        )
        for name in options.names:
            campaigns, expected, changed = run_suite(name, edgewise, Path(scratch, name), options)
            verdicts = Counter(campaign["verdict"] for campaign in campaigns)
            edges = [edge["status"] for campaign in campaigns for edge in campaign["edges"]]
            table.row(
                name,
                len(expected),
                len(campaigns),
                f"{sum(campaign['executions'] for campaign in campaigns):,}",
                f"{edges.count('covered')}/{len(edges)}",
                ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()),
            )
            problems += findings(campaigns, expected)
            problems += (f"{name}: changed {path}" for path in changed)
    print("", *problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
