"""Marks the decisions that stand before an assertion or inside a precondition."""

from __future__ import annotations

from typing import Any

from edgewise.workers.python.tracing.recording import Recording

_MOST_BEHIND_ASSERTION = 4


def mark() -> int:
    return len(Recording.active.decisions) if Recording.active else 0


def checked(start: int, value: Any) -> Any:
    """The last decisions made for an assertion that held are those that could fail it."""
    if recording := Recording.active:
        place = recording.places.here()
        line = place.lines[:1] if place else ()
        made = [d for d in recording.decisions[start:] if d.kind == "branch" and d.binding]
        direct = [decision for decision in made if decision.lines[:1] == line]
        for decision in direct + made[-_MOST_BEHIND_ASSERTION:]:
            decision.before_assertion = True
    return value


def asserted(start: int, value: Any) -> Any:
    return bool(value) and checked(start, True)


def guarded(start: int, value: Any) -> bool:
    """The test of an `if` whose body fails the check."""
    fails = bool(value)
    if not fails:
        _mark_last(start)
    return fails


def expected() -> None:
    """The exception that the check demands was raised, most likely by the last decision."""
    _mark_last(0)


def _mark_last(start: int) -> None:
    for decision in Recording.active.decisions[start:][-1:] if Recording.active else ():
        if decision.kind == "branch":
            decision.kind = "assertion"


def assumed(start: int, value: Any) -> Any:
    for decision in Recording.active.decisions[start:] if Recording.active else ():
        if decision.kind == "branch":
            decision.kind = "precondition"
    return value
