"""Are the hypotheses shown on real libraries worth reading, do they last, and what do they cost?"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import harness
from hypotheses_cases import HELD_OUT, TUNING

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.crew import Crew
from edgewise.campaign.deadline import Deadline
from edgewise.campaign.options import Options
from edgewise.inference.messages import Watch, Watched
from edgewise.project import Project
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Batch, Search

PROPERTY = "test_case.py::test_property"
HEADER = "from hypothesis import given, strategies as st\n"
PHASES = ("observation", "inference", "challenge")
LEAST_SURVIVAL, MOST_COST = 0.9, 0.15
OTHER_SEED = 7919


def broken_by_fresh_inputs(runtime, points, options):
    """The IDs of the hypotheses that random inputs in a new worker break."""
    watch = Watch(purpose="observe", points=points).model_dump(mode="json")
    deadline = Deadline()
    deadline.start(3600)
    crew = Crew(runtime, PROPERTY, options.seed + OTHER_SEED, deadline)
    broken, left = set(), options.fresh_inputs if points else 0
    try:
        while left > 0:
            request = Search(work=10**12, executions=left, seconds=2, mode="random", watch=watch)
            batch = crew.get("probe").ask(request, Batch, 120)
            left -= batch.statuses.get("passed", 0) + batch.statuses.get("failed", 0)
            for finding in Watched.model_validate(batch.watched).findings:
                broken.update(finding.broken)
    finally:
        crew.close()
    return broken


def measure(case, options):
    packages = harness.installed([case.requirement, *case.needs], options.cache)
    with tempfile.TemporaryDirectory(prefix="edgewise-case-") as scratch:
        Path(scratch, "test_case.py").write_text(HEADER + case.source)
        project = Project(
            root=Path(scratch),
            executable=Path(sys.executable),
            cover=[case.package],
            environment={"PYTHONPATH": str(packages)},
        )
        settings = Options(seed=options.seed, policy=options.policy, fresh=True)
        with launch(project) as runtime:
            with Campaign(runtime, PROPERTY, settings) as campaign:
                report = campaign.run(options.budget)
                shown = [each for each in report.hypotheses if each.status == "supported"]
                ledger = campaign.challenges.ledger
                points = ledger.watched_points(ledger.records[each.id] for each in shown)
            return report, shown, broken_by_fresh_inputs(runtime, points, options)


def list_hypotheses(case, report, shown, broken):
    print(f"\n{case.requirement}: {report.verdict}, {report.executions:,} executions")
    for problem in filter(None, (report.message, *report.faults)):
        print(f"  {problem}")
    for each in sorted(shown, key=lambda each: (each.path, each.line)):
        guard = f" when {each.guard}" if each.guard else ""
        place = f"{Path(each.path).name}:{each.line} {each.function} {each.point}"
        mark = "BROKEN" if each.id in broken else ""
        print(
            f"  {mark:6} {place}: {each.formula}{guard}  ({each.support['random']:,})", flush=True
        )


def summarise(results):
    """Prints the table. Returns whether both targets were met."""
    print()
    widths = dict.fromkeys(("shown", "survived", "refuted", *PHASES), 11)
    table = harness.Table(library=17, **widths)
    total = Counter()
    for case, report, shown, broken in results:
        counts = Counter(
            shown=len(shown),
            survived=len(shown) - len(broken),
            refuted=len(report.hypotheses) - len(shown),
            seconds=report.seconds,
            **{phase: report.phases.get(phase, 0.0) for phase in PHASES},
        )
        total.update(counts)
        table.row(case.package, *cells(counts))
    table.row("all", *cells(total))
    survival = total["survived"] / max(total["shown"], 1)
    cost = (total["observation"] + total["inference"]) / total["seconds"]
    print(f"\nSurvival {survival:.1%} (target: at least {LEAST_SURVIVAL:.0%}).")
    print(f"Observation and inference {cost:.1%} of the time (target: at most {MOST_COST:.0%}).")
    return survival >= LEAST_SURVIVAL and cost <= MOST_COST


def cells(counts):
    shares = (f"{counts[phase] / counts['seconds']:.1%}" for phase in PHASES)
    return counts["shown"], counts["survived"], counts["refuted"], *shares


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=("held-out", "tuning"), default="held-out")
    parser.add_argument("--only", nargs="+", metavar="PACKAGE")
    parser.add_argument("--budget", type=float, default=10)
    parser.add_argument("--fresh-inputs", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--policy", default="combined")
    harness.add_machine_options(parser)
    options = parser.parse_args()
    harness.pin_to_core(options.cpu)
    environment = harness.environment(options.cache)
    os.environ.clear()
    os.environ.update(environment)
    results = []
    for case in TUNING if options.set == "tuning" else HELD_OUT:
        if not options.only or case.package in options.only:
            results.append((case, *measure(case, options)))
            list_hypotheses(*results[-1])
    return 0 if summarise(results) else 1


if __name__ == "__main__":
    sys.exit(main())
