"""Reads the user's values without running any of the user's code."""

from __future__ import annotations

import collections
import functools
import marshal
import math
import types
from collections.abc import Iterable, Mapping
from typing import Any

from edgewise.choices import encode_choice
from edgewise.digests import digest
from edgewise.workers.python.observation.spelling import TRAITS

MISSING: Any = object()
"""Stands for a value that is not there, or that only the user's code could read."""

Path = tuple[str | int, ...]
"""A local name, then attribute names and tuple indexes."""

_MAX_ITEMS = 2_000
_MAX_DUMP = 100_000
_SCALARS = {type(None): "null", bool: "boolean", int: "integer", float: "float"}
_TEXTS = (str, bytes)
_CONTAINERS = (list, tuple, dict, set, frozenset, bytearray)
_BUILT_IN_LENGTHS = [kind.__len__ for kind in (*_TEXTS, *_CONTAINERS, collections.deque, range)]
_FIELDS = (types.MemberDescriptorType, type(vars(collections.namedtuple("Box", "item"))["item"]))
_TYPE_NAME = type.__dict__["__name__"].__get__
_TRAIT_CHECKS = {
    kind: [
        (name, trait.applies, eval(f"lambda value: {trait.spelling.format('value')}"))
        for name, trait in TRAITS.items()
        if trait.type is kind
    ]
    for kind in (str, list, float)
}


def read(scope: Mapping[str, Any], path: Path) -> Any:
    value = scope.get(str(path[0]), MISSING)
    for step in path[1:]:
        kind: Any = type(value)
        if isinstance(step, int):
            value = value[step] if kind is tuple and step < len(value) else MISSING
        elif _is_stored(kind, step):
            try:
                value = object.__getattribute__(value, step)
            except AttributeError:
                return MISSING
        else:
            return MISSING
    return value


def as_is(value: Any) -> Any:
    return value


def as_length(value: Any) -> Any:
    """NaN for a value that has none, so that every claim about its length is false."""
    kind: Any = type(value)
    if _has_built_in_length(kind):
        try:
            return len(value)
        except OverflowError:
            return MISSING
    return math.nan if kind in _SCALARS else MISSING


def as_data(value: Any) -> Any:
    """A copy of the value, if it is built-in data through and through."""
    kind = type(value)
    if kind in _SCALARS or kind in _TEXTS:
        return value
    if kind not in _CONTAINERS or len(value) > _MAX_ITEMS:
        return MISSING
    try:
        # `marshal` takes only exact built-in types, so it vets and copies in one step.
        dump = marshal.dumps(value)
    except ValueError:
        return MISSING
    return marshal.loads(dump) if len(dump) <= _MAX_DUMP else MISSING


def describe(value: Any, drawn: set[object]) -> list[Any]:
    """The `Cell` that the core infers from."""
    kind = type(value)
    is_drawn = _identity(value) in drawn
    if value is None:
        return ["null", "NoneType", None, None, "None", {}, is_drawn]
    if kind in _SCALARS:
        number = encode_choice(value)
        return [_SCALARS[kind], kind.__name__, number, None, number, _traits(value), is_drawn]
    name, length = _TYPE_NAME(kind), as_length(value)
    if length is MISSING:
        return ["opaque", name, None, None, None, {}, is_drawn]
    data = as_data(value)
    content, traits = (None, {}) if data is MISSING else (_content(data), _traits(data))
    return ["sized", name, None, length, content, traits, is_drawn, None, False, kind is tuple]


def drawn_values(arguments: Iterable[Any]) -> set[object]:
    """The identities of the arguments and of what their containers hold."""
    found: set[object] = set()
    pending = list(arguments)
    for value in pending:
        found.add(_identity(value))
        if len(pending) < _MAX_ITEMS:
            if type(value) is dict:
                pending.extend(value.values())
            if type(value) in (list, tuple, set, frozenset, dict):
                pending.extend(value)
    return found


def _identity(value: Any) -> object:
    kind = type(value)
    if kind is float:
        return value.hex()
    return (kind, value) if kind in _SCALARS or kind in _TEXTS else id(value)


def _content(data: Any) -> str | None:
    try:
        text = repr(data)
    except (ValueError, RecursionError):
        return None
    return text if len(text) < 12 else digest(text)


def _traits(data: Any) -> dict[str, bool]:
    found = {}
    for name, applies, holds in _TRAIT_CHECKS.get(type(data), ()):
        if applies(data):
            try:
                found[name] = holds(data)
            except (TypeError, RecursionError):
                found[name] = False
    if found.get("sorted") and any(item != item for item in data):
        found["sorted"] = False  # Sorting leaves NaN wherever it happens to be.
    return found


def _class_attribute(kind: type, name: str) -> Any:
    for base in type.__dict__["__mro__"].__get__(kind):
        namespace = type.__dict__["__dict__"].__get__(base)
        if name in namespace:
            return namespace[name]
    return MISSING


@functools.lru_cache(maxsize=1024)
def _has_built_in_length(kind: type) -> bool:
    method = _class_attribute(kind, "__len__")
    return any(method is known for known in _BUILT_IN_LENGTHS)


@functools.lru_cache(maxsize=1024)
def _is_stored(kind: type, name: str) -> bool:
    """Whether the attribute is plain storage, as against a property or a method."""
    attribute = _class_attribute(kind, name)
    return type(attribute) in _FIELDS or _class_attribute(type(attribute), "__get__") is MISSING
