"""Checks what a bug's `case.json` claims."""

import re
from dataclasses import replace

import harness

from contest import peers
from contest.subjects import Subject

ROUNDS = 20


def _package(release):
    return re.split(r"==|(?<=.)@", release)[0]


def _fixed(case):
    others = [each for each in case.requires if _package(each) != _package(case.fixed_in)]
    return replace(case, requires=[case.fixed_in, *others])


def _try(case, cache):
    """What the witness does, and how often the framework's default run fails."""
    arguments = f"*{case.witness}" if case.language == "python" else case.witness
    with Subject(case).project(cache) as project:
        return peers.run_example(project, arguments), peers.default_failures(project, ROUNDS)


def verify(cases, cache):
    """Whether every witness fails on its pinned release, and passes on its fixed one."""
    table = harness.Table(
        case=36,
        pinned=6,
        default_runs_failing=20,
        generable=9,
        fixed=6,
        failing_once_fixed=18,
        error=5,
    )
    sound = True
    for case in cases:
        pinned, failures = _try(case, cache)
        fixed, later = _try(_fixed(case), cache) if case.fixed_in else ({"status": "-"}, "-")
        sound &= pinned["status"] == "fails" and fixed["status"] in ("passes", "-")
        table.row(
            case.name,
            pinned["status"],
            f"{failures} of {ROUNDS}",
            "yes" if pinned.get("generable") else "unknown",
            fixed["status"],
            later,
            " ".join(pinned.get("error", "").split())[:80],
        )
    return sound
