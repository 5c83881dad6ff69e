"""Shrinking with Hypothesis's own shrinker, for any predicate on executions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.internal.conjecture.data import Status
from hypothesis.internal.conjecture.engine import ConjectureRunner, RunIsComplete
from hypothesis.internal.conjecture.shrinker import sort_key
from hypothesis.internal.escalation import InterestingOrigin

from edgewise.choices import Choice

_KEPT = InterestingOrigin.from_exception(AssertionError())


class _OutOfBudget(BaseException):
    pass


def shrink(
    choices: Sequence[Choice], keeps: Callable[[Any], bool | None], may_go_on: Callable[[], bool]
) -> tuple[Sequence[Choice], bool]:
    """The simplest choices found that `keeps` accepts, and whether the shrinker finished.

    `keeps` runs one ConjectureData, and returns None for a discarded input.
    """
    best: list[Any] = []

    def test(data: Any) -> None:
        if best and not may_go_on():
            raise _OutOfBudget
        kept = keeps(data)
        if data.frozen:
            return
        if kept is None:
            data.mark_invalid()
        if kept:
            if not best or sort_key(data.nodes) < sort_key(best[0].nodes):
                best[:] = [data]
            data.mark_interesting(_KEPT)

    quiet = settings(
        database=None,
        deadline=None,
        backend="hypothesis",
        phases=[Phase.shrink],
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    runner = ConjectureRunner(test, settings=quiet, random=Random(0), ignore_limits=True)
    try:
        first: Any = runner.cached_test_function(tuple(choices))
        if first.status is Status.INTERESTING:
            runner.shrink(first, lambda result: result.status is Status.INTERESTING)
        finished = bool(best)
    except (_OutOfBudget, RunIsComplete, Exception):
        # A check that is not repeatable makes Hypothesis raise; the best so far still stands.
        finished = False
    return (best[0].choices if best else choices), finished
