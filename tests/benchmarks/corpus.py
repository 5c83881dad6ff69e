"""Counts the bugs that `edgewise run` finds in a corpus of cases, on one core.

A case is a folder with `test_case.py` or `case.test.ts`, and a `case.json` that gives its kind,
its pinned requirements and the import names under test. Cases of the kind `holds` have no known
bug.
"""

import argparse
import contextlib
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import harness

CORPORA = harness.CHECKOUT.parent / "shared" / "corpus"


def parse_arguments(description=__doc__):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--language", choices=harness.FRAMEWORKS, default="python")
    parser.add_argument("--cases", type=Path, help="the corpus's folder")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], metavar="SEED")
    parser.add_argument("--budget", type=float, default=10)
    parser.add_argument("--policy", default="combined")
    parser.add_argument("--peer", action="store_true", help="also run the framework, unlimited")
    parser.add_argument("--out", type=Path, help="write every campaign's JSON here, one to a line")
    parser.add_argument("--install-only", action="store_true", help="print each package folder")
    harness.add_machine_options(parser)
    options = parser.parse_args()
    options.cases = options.cases or CORPORA / options.language / "cases"
    known = sorted(path.parent.name for path in options.cases.glob("*/case.json"))
    if not known:
        parser.error(f"{options.cases} holds no cases; name their folder with --cases")
    if unknown := sorted(set(options.names) - set(known)):
        parser.error(f"no such case: {', '.join(unknown)}")
    options.names = options.names or known
    return options


def load(options):
    """Each case's description, and the folder with its packages."""
    cases = {n: json.loads((options.cases / n / "case.json").read_text()) for n in options.names}
    install = harness.installed if options.language == "python" else harness.node_packages
    return cases, {n: install(case["requires"], options.cache) for n, case in cases.items()}


@contextlib.contextmanager
def project(name, case, packages, seed, options):
    """The case in a scratch folder, and the arguments of `edgewise run` for it."""
    with tempfile.TemporaryDirectory(prefix="edgewise-case-") as scratch:
        folder = Path(scratch)
        for source in (options.cases / name).iterdir():
            if source.suffix in (".py", ".ts"):
                shutil.copyfile(source, folder / source.name)
        if options.language == "python":
            settings = f"[tool.edgewise.env]\nPYTHONPATH = {json.dumps(str(packages))}\n"
            (folder / "pyproject.toml").write_text(settings)
            arguments = ["test_case.py", "--python", sys.executable]
        else:
            harness.make_node_project(folder, packages)
            arguments = ["case.test.ts"]
        arguments += ["--seed", seed, "--budget", options.budget, "--policy", options.policy]
        yield folder, arguments + [f"--cover={target}" for target in case["targets"]]


def run_peer(folder, packages, seed, options):
    job = {"seconds": options.budget, "seed": seed, "cache": options.cache}
    if options.language == "python":
        return harness.run_hypothesis(
            folder, "test_case", "test_property", packages=packages, **job
        )
    return harness.run_fast_check(folder, "case.test.ts", "property", **job)


def measure(name, case, packages, seed, options):
    """Edgewise's campaign and, if asked for, the peer's result."""
    with project(name, case, packages, seed, options) as (folder, arguments):
        campaigns = harness.run_edgewise(folder, [*arguments, "--exitfirst"], options.cache)
        peer = options.peer and run_peer(folder, packages, seed, options)
    missing = {"verdict": "tool-error", "witnesses": [], "executions": 0, "startup_seconds": 0}
    return next(iter(campaigns), missing), peer


def judge(case, campaign):
    if campaign["verdict"] == "no-counterexample":
        return "holds" if case["kind"] == "holds" else "missed"
    if case["kind"] == "holds":
        return "ALARM"
    return "found" if campaign["verdict"] == "counterexample" else campaign["verdict"]


def cells(campaign, peer):
    failures = [each for each in campaign["witnesses"] if each["kind"] == "counterexample"]
    first = min(failures, key=lambda witness: witness["found_after"], default=None)
    return [
        f"{first['found_after']:.2f}" if first else "",
        first["origin"] if first else "",
        f"{campaign['executions']:,}",
        f"{campaign['startup_seconds']:.2f}",
        *([f"{peer['seconds']:.2f}" if peer["found"] else "missed"] if peer else []),
    ]


def main():
    options = parse_arguments()
    cases, packages = load(options)
    if options.install_only:
        print(*(f"{name} {folder}" for name, folder in packages.items()), sep="\n")
        return 0
    harness.pin_to_core(options.cpu)
    columns = {"case": 32, "seed": 4, "result": 8, "found_after": 11, "origin": 8}
    framework = harness.FRAMEWORKS[options.language]
    columns |= {"executions": 10, "startup": 7} | ({framework: 10} if options.peer else {})
    table, tally, records = harness.Table(**columns), Counter(), []
    for name, case in cases.items():
        for seed in options.seeds:
            campaign, peer = measure(name, case, packages[name], seed, options)
            result = judge(case, campaign)
            tally[result] += 1
            tally["peer"] += bool(peer and peer["found"] and case["kind"] != "holds")
            table.row(name, seed, result, *cells(campaign, peer))
            records.append(json.dumps({"case": name, **campaign, "peer": peer or None}) + "\n")
            if options.out:
                options.out.write_text("".join(records))
    bugs = sum(case["kind"] != "holds" for case in cases.values())
    seeds = len(options.seeds)
    print(f"\nFound {tally['found'] / seeds:.3g} of {bugs} bugs, as a mean over {seeds} seed(s).")
    if options.peer:
        print(
            f"Unlimited {framework} found {tally['peer'] / seeds:.3g}, not counting its start-up."
        )
    print(f"Alarms on the {len(cases) - bugs} case(s) that hold: {tally['ALARM']}.")
    return 1 if tally["ALARM"] else 0


if __name__ == "__main__":
    sys.exit(main())
