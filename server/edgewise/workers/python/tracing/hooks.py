"""What rewritten code calls. Outside a traced run, each hook just does what Python would."""

from __future__ import annotations

import builtins
import re
from typing import TYPE_CHECKING, Any

from edgewise.workers.python.tracing import (
    calls,
    containers,
    conversions,  # noqa: F401 - importing a module of models registers them.
    dates,  # noqa: F401
    formatting,
    regexes,
)
from edgewise.workers.python.tracing.operations import KNOWN, REAL, operate
from edgewise.workers.python.tracing.places import Places
from edgewise.workers.python.tracing.recording import Recording
from edgewise.workers.python.tracing.shadows import BASES, plain

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

CALL = "__edgewise_call__"
BINARY = "__edgewise_binary__"
COMPARE = "__edgewise_compare__"
OPERAND = "__edgewise_operand__"
SUBSCRIPT = "__edgewise_subscript__"
FORMAT = "__edgewise_format__"
JOIN = "__edgewise_join__"
MARK = "__edgewise_mark__"
ASSERTED = "__edgewise_asserted__"
ASSUMED = "__edgewise_assumed__"

_SUBSCRIPTED = (list, tuple, dict, str, bytes)
_MOST_BEHIND_ASSERTION = 4


def binary(name: str, left: Any, right: Any) -> Any:
    """A plain left operand would otherwise handle a shadow on its right as a plain value."""
    kind = type(left)
    if kind is str and name in ("mod", "imod"):
        return formatting.percent(left, right)
    if type(right) in BASES and kind in KNOWN:
        return operate(name.removeprefix("i"), left, right)
    return REAL[name](left, right)


def compare(name: str, left: Any, right: Any) -> Any:
    if name in REAL:
        return binary(name, left, right)
    if name in ("is", "is not"):
        return (plain(left) is plain(right)) == (name == "is")
    return containers.contains(right, left) == (name == "in")


class Operand:
    """A link of a chain of comparisons, which has to keep its own short circuit."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def _link(name: str) -> Any:
    return lambda self, other: binary(name, self.value, other.value)


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Operand, f"__{_name}__", _link(_name))


def subscript(container: Any) -> Any:
    if Recording.active is None:
        return container
    if type(container) in _SUBSCRIPTED:
        return containers.Subscripted(container)
    return regexes.SubscriptedMatch(container) if type(container) is re.Match else container


def mark() -> int:
    return len(Recording.active.decisions) if Recording.active else 0


def asserted(start: int, value: Any) -> bool:
    """The last decisions made for an assertion that holds are those that could fail it."""
    holds = bool(value)
    if holds and (recording := Recording.active):
        place = recording.places.here()
        line = place.lines[:1] if place else ()
        made = [d for d in recording.decisions[start:] if d.kind == "branch" and d.binding]
        direct = [decision for decision in made if decision.lines[:1] == line]
        for decision in direct + made[-_MOST_BEHIND_ASSERTION:]:
            decision.before_assertion = True
    return holds


def assumed(start: int, value: Any) -> Any:
    if Recording.active:
        for decision in Recording.active.decisions[start:]:
            if decision.kind == "branch":
                decision.kind = "precondition"
    return value


def install(loader: Loader) -> None:
    Recording.places = Places(loader)
    vars(builtins).update(
        {
            CALL: calls.prepare,
            BINARY: binary,
            COMPARE: compare,
            OPERAND: Operand,
            SUBSCRIPT: subscript,
            FORMAT: formatting.formatted,
            JOIN: formatting.joined,
            MARK: mark,
            ASSERTED: asserted,
            ASSUMED: assumed,
        }
    )
