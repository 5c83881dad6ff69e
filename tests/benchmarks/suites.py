"""Runs Edgewise on other projects' own test suites, unmodified, as their users would.

Edgewise is installed from a wheel into one environment, and each suite gets another that holds
nothing of ours. The run fails on any verdict that needs a look, or if a file of the suite changed.
"""

import argparse
import hashlib
import json
import random
import subprocess
import sys
import tarfile
import tempfile
import venv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import harness


@dataclass(frozen=True)
class Suite:
    release: str
    tests: str
    requirements: tuple[str, ...] = ()
    pytest_arguments: tuple[str, ...] = ()


BROKEN_ANYWAY = "failing under plain pytest too"
SUITES = {
    "hpack": Suite("hpack==4.2.0", "tests"),
    "natsort": Suite("natsort==8.4.0", "tests", ("pytest-mock",)),
    "packaging": Suite("packaging==26.4", "tests/property", (), ("-m", "property")),
}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--budget", type=float, default=3, help="seconds for each property")
    parser.add_argument("--sample", type=int, metavar="N", help="run only N tests of each suite")
    parser.add_argument("--out", type=Path, help="write every campaign's JSON here, one to a line")
    harness.add_machine_options(parser)
    options = parser.parse_args()
    if unknown := sorted(set(options.names) - set(SUITES)):
        parser.error(f"no such suite: {', '.join(unknown)}")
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


def prepare(name, suite, scratch, cache):
    """A fresh copy of the source release, and an interpreter that imports the package from it."""
    downloads = cache / "sdists" / suite.release
    if not any(downloads.glob("*.tar.gz")):
        harness.pip("download", "--no-deps", "--no-binary", name, "-d", downloads, suite.release)
    (archive,) = downloads.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(scratch / name, filter="data")
    (folder,) = (scratch / name).iterdir()
    python = environment(cache / "environments" / name)
    harness.pip("install", "pytest", "hypothesis", *suite.requirements, "-e", folder, python=python)
    return folder, python


def fingerprints(folder):
    """Hypothesis's example database is the one place where a campaign may write."""
    return {
        path: hashlib.sha256(path.read_bytes()).digest()
        for path in folder.rglob("*")
        if path.is_file() and ".hypothesis" not in path.parts
    }


def run_suite(name, edgewise, scratch, options):
    """Its campaigns, and the files that they changed, added or removed."""
    suite = SUITES[name]
    folder, python = prepare(name, suite, scratch, options.cache)
    before = fingerprints(folder)
    selectors = [suite.tests]
    if options.sample:
        listed = subprocess.check_output([edgewise, "list", suite.tests], cwd=folder, text=True)
        names = listed.splitlines()
        selectors = random.Random(0).sample(names, min(options.sample, len(names)))
    arguments = [*selectors, "--python", python, "--budget", options.budget]
    arguments += [f"--pytest-arg={argument}" for argument in suite.pytest_arguments]
    campaigns = harness.run_edgewise(folder, arguments, options.cache, edgewise)
    differences = before.items() ^ fingerprints(folder).items()
    for campaign in campaigns:
        broken = campaign["verdict"] == "definition-error" and "::" in campaign["property"]
        if broken and fails_under_pytest(campaign["property"], suite, folder, python):
            campaign["verdict"] = BROKEN_ANYWAY
    return campaigns, sorted({path.relative_to(folder) for path, _ in differences})


def fails_under_pytest(node, suite, folder, python):
    """natsort's set-up, for one, fails where some locales are not installed."""
    command = [python, "-m", "pytest", *suite.pytest_arguments, node]
    return subprocess.run(command, cwd=folder, capture_output=True).returncode == 1


def findings(campaigns):
    for campaign in campaigns:
        if campaign["verdict"] not in ("no-counterexample", "skipped", BROKEN_ANYWAY):
            inputs = [w["shown"] for w in campaign["witnesses"] if w["kind"] == "counterexample"]
            detail = "; ".join(inputs) or campaign["message"]
            yield f"{campaign['property']}: {campaign['verdict']}: {detail[:300]!a}"


def main():
    options = parse_arguments()
    harness.pin_to_core(options.cpu)
    problems, records = [], []
    with tempfile.TemporaryDirectory(prefix="edgewise-suites-") as scratch:
        edgewise = install_edgewise(Path(scratch), options.cache)
        table = harness.Table(suite=9, campaigns=9, executions=11, edges=13, verdicts=50)
        for name in options.names or SUITES:
            campaigns, changed = run_suite(name, edgewise, Path(scratch), options)
            verdicts = Counter(campaign["verdict"] for campaign in campaigns)
            edges = [edge["status"] for campaign in campaigns for edge in campaign["edges"]]
            table.row(
                name,
                len(campaigns),
                f"{sum(campaign['executions'] for campaign in campaigns):,}",
                f"{edges.count('covered')}/{len(edges)}",
                ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()),
            )
            problems += [*findings(campaigns), *(f"{name}: changed {path}" for path in changed)]
            problems += [] if campaigns else [f"{name}: no campaign ran"]
            records += [json.dumps({"suite": name, **campaign}) + "\n" for campaign in campaigns]
            if options.out:
                options.out.write_text("".join(records))
    print("", *problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
