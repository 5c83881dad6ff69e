"""Tests that share a port or a file can break each other, so an alarm must repeat in solitude."""

import math
import time
from collections.abc import Sequence

from edgewise.campaign.options import Options
from edgewise.campaign.report import Report
from edgewise.suite.entries import Entry, Lineup
from edgewise.suite.outcome import counterexamples, is_alarm, is_grave
from edgewise.suite.pool import Pool
from edgewise.suite.rounds import OVERRUN_SECONDS, Round
from edgewise.suite.tasks import Clear, Repeat

_GRACE = 1.0
"""Seconds past the total budget in which one more may start, for an alarm raised at the end."""
_UNCHECKED = "It went wrong while other properties ran beside it, and was not confirmed alone"
_CLEARED = (
    "It went wrong while other properties ran beside it, but not alone. They may share a port, "
    "a file or the like. This is the campaign that ran alone."
)


def run_alone(
    pool: Pool,
    lineup: Lineup,
    options: Options,
    suspects: Sequence[Entry],
    ends_at: float,
    least_seconds: float,
) -> None:
    if suspects and not pool.interrupt.is_set():
        pool.resize(1)
        pool.do(Clear(), ends_at + OVERRUN_SECONDS)
    # Counterexamples go first: they matter most, and one replay settles each.
    ordered = sorted(suspects, key=lambda entry: not _witnesses(entry))
    for done, entry in enumerate(ordered):
        is_too_late = pool.interrupt.is_set() or time.monotonic() > ends_at + _GRACE
        repeats = None if is_too_late else _repeats(pool, entry, options, ends_at)
        if repeats is None:
            _leave_unchecked(entry, pool.interrupt.is_set())
        elif not repeats:
            if ends_at < math.inf:
                share = (ends_at - time.monotonic()) / (len(ordered) - done)
                entry.budget = max(share, least_seconds)
            _run_again(pool, lineup, options, entry, hurried=ends_at < math.inf)
        entry.settled = True
        lineup.deliver()


def _witnesses(entry: Entry) -> list[str]:
    assert entry.outcome
    return [witness.id for witness in counterexamples(entry.outcome.report)]


def _repeats(pool: Pool, entry: Entry, options: Options, ends_at: float) -> bool | None:
    if not (witnesses := _witnesses(entry)):
        return False
    task = Repeat(entry.project, entry.name, options, witnesses)
    answer = pool.do(task, ends_at + OVERRUN_SECONDS)
    return None if answer is None else answer is True


def _run_again(pool: Pool, lineup: Lineup, options: Options, entry: Entry, hurried: bool) -> None:
    assert entry.outcome
    first = entry.outcome.report
    if first.witnesses or first.incidents or first.definition_errors or "failed" in first.statuses:
        # What the first campaign found is in the store, and some of it may be real.
        options = options.model_copy(update={"fresh": False})
    again = Entry(entry.project, entry.name, entry.budget)
    Round(pool, lineup, options, [again], lanes=1).run()
    if again.outcome is None or again.outcome.report.ended == "stopped":
        _leave_unchecked(entry, interrupted=True)
        return
    if hurried and leaves_it_open(first, again.outcome.report):
        _leave_unchecked(entry, interrupted=False)
        return
    if again.outcome.report.verdict == "no-counterexample" != first.verdict:
        again.outcome.report.notes.insert(0, _CLEARED)
    entry.outcome = again.outcome


def leaves_it_open(first: Report, alone: Report) -> bool:
    """There was no time to run the input at fault alone, or to confirm what it did then."""
    confirmed = {each.kind for each in first.incidents if is_grave(each)}
    recurred = any(each.kind in confirmed for each in alone.incidents)
    return not is_alarm(alone) and (recurred or alone.untried_troubles > 0)


def _leave_unchecked(entry: Entry, interrupted: bool) -> None:
    assert entry.outcome
    report = entry.outcome.report
    cause = "the run was interrupted" if interrupted else "the total budget ran out"
    report.message = f"{_UNCHECKED}, because {cause}. {report.message}".rstrip()
    if not interrupted:
        report.verdict = "inconclusive"
