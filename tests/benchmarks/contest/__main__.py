"""Runs Edgewise beside its peers on one core, and reports. A run resumes where it was stopped."""

import sys
from pathlib import Path

import harness

from contest import (
    campaigns,
    heats,
    parts,
    peers,
    plot,
    real_suites,
    report,
    results,
    screening,
    verification,
)
from contest.options import parse, parser_of
from contest.trials import Trials

STEPS = {
    "run": "screen where that was not done, run the missing trials, and report (the default)",
    "report": "only report the stored trials",
    "screen": "choose the libraries' survivors anew",
    "verify": "check each bug's witness, and how often the framework's default run finds it",
}


def parse_arguments():
    parser = parser_of(__doc__)
    add = parser.add_argument
    steps = "; ".join(f"{step}: {meaning}" for step, meaning in STEPS.items())
    add("step", nargs="?", choices=STEPS, default="run", help=steps)
    add("--parts", nargs="+", choices=parts.PARTS, default=parts.PARTS)
    add("--tools", nargs="+", choices=parts.TOOLS, metavar="TOOL", help=", ".join(parts.TOOLS))
    add("--survivors", type=int, default=10, help="to screen for in each library")
    add("--allowance", type=float, default=3, help="seconds for Edgewise to start and finish")
    add("--commit", help="resume or report an earlier build, by the name that its run printed")
    add("--plot", type=Path, help="where to draw bugs against time (default: in the cache)")
    options = parse(parser)
    if options.commit and not (options.cache / "builds" / options.commit).is_dir():
        parser.error(f"no run has frozen the build {options.commit}")
    return options


def screen(options, trials):
    for language in options.languages:
        for library in parts.libraries(language, options):
            if options.step == "screen" or not screening.is_screened(library, trials.budget):
                screening.screen(library, trials, options.survivors)


def run(options, trials):
    """Seed by seed, so that a run which is stopped early is still balanced."""
    print(f"Edgewise {trials.commit}", file=sys.stderr)
    matches = parts.matches(options)
    for seed in options.seeds:
        for match in matches:
            for subject in match.subjects:
                for tool in heats.due(match, subject, seed, trials):
                    if not trials.stored(subject, tool, seed):
                        told = run_one(trials, subject, tool, seed)
                        print(f"{subject.name}, {tool}, seed {seed}: {told}", file=sys.stderr)


def run_one(trials, subject, tool, seed):
    try:
        trial = trials.run(subject, tool, seed)
    except peers.PeerFailed as failure:
        return f"did not start, and is left for the next run: {failure}"
    if not trial.found:
        return f"nothing found {trial.note}"
    return f"found in {trial.seconds:.3f} s" + (f" by {trial.origin}" if trial.origin else "")


def show(options, trials):
    print(f"# Edgewise {trials.commit}, {trials.budget:g} s, seeds {options.seeds}")
    panels = []
    for match in parts.matches(options):
        subjects = [each for each in match.subjects if heats.goes_on(match, each, trials)]
        rows = results.rows_of(subjects, match.tools, trials, options.seeds)
        report.show(match, rows, len(subjects), options.seeds, trials.budget)
        if match.part == "edges":
            print("", *real_suites.samples(match.language, options), sep="\n")
        if rows and match.part == "bugs":
            panels.append((match, rows))
    if panels:
        file = options.plot or options.cache / "bugs-found.svg"
        file.write_text(plot.draw(panels, trials.budget))
        print(f"\nBugs found against time: {file}")


def main():
    options = parse_arguments()
    if options.step == "verify":
        bugs = [case for language in options.languages for case in parts.bugs(language, options)]
        return 0 if verification.verify(bugs, options.cache) else 1
    commit = options.commit or campaigns.freeze(options.cache)
    trials = Trials(options.cache, options.budget, commit, options.allowance)
    harness.pin_to_core(options.cpu)
    if options.step == "screen":
        return screen(options, trials)
    if options.step == "run":
        if "survivors" in options.parts:
            screen(options, trials)
        run(options, trials)
    return show(options, trials)


if __name__ == "__main__":
    sys.exit(main())
