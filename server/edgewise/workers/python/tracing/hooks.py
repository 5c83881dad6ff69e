"""What rewritten code calls. Outside a traced run, each hook just does what Python would."""

from __future__ import annotations

import builtins
import re
from typing import TYPE_CHECKING, Any

from edgewise.workers.python.tracing import (
    assertions,
    calls,
    containers,
    conversions,  # noqa: F401 - importing a module of models registers them.
    formatting,
    hook_names,
    json_texts,  # noqa: F401
    regexes,
    streams,  # noqa: F401
    time_zones,  # noqa: F401
    unicode_data,  # noqa: F401
    written_dates,  # noqa: F401
)
from edgewise.workers.python.tracing.operations import KNOWN, REAL, operate
from edgewise.workers.python.tracing.places import Places
from edgewise.workers.python.tracing.recording import Recording
from edgewise.workers.python.tracing.shadows import BASES, plain

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

_SUBSCRIPTED = (list, tuple, dict, str, bytes, *containers.DEFAULTING)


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


def install(loader: Loader) -> None:
    Recording.places = Places(loader)
    vars(builtins).update(
        {
            hook_names.CALL: calls.prepare,
            hook_names.BINARY: binary,
            hook_names.COMPARE: compare,
            hook_names.OPERAND: Operand,
            hook_names.SUBSCRIPT: subscript,
            hook_names.FORMAT: formatting.formatted,
            hook_names.JOIN: formatting.joined,
            hook_names.MARK: assertions.mark,
            hook_names.ASSERTED: assertions.asserted,
            hook_names.ASSUMED: assertions.assumed,
            hook_names.CHECKED: assertions.checked,
            hook_names.GUARDED: assertions.guarded,
            hook_names.EXPECTED: assertions.expected,
        }
    )
