"""Models of lists, tuples, sets, dicts and ranges.

Containers are the real ones and simply hold shadows. What needs a model is a shadow used as a
key, and the length of a container that was drawn or split.
"""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection
from enum import EnumMeta
from itertools import combinations, islice
from operator import is_
from typing import Any
from zlib import crc32

from edgewise.workers.python.tracing import indexing, ropes
from edgewise.workers.python.tracing.recording import Opaque, Recording, Term
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    METHODS,
    SCALARS,
    any_live,
    attempt,
    decide,
    eager,
    is_live,
    model_function,
    operand,
    plain,
    real_type,
    require,
    run,
    shadow,
    suggest,
    term,
)

MAX_TABLE = 512
MAX_SCANNED = 16
"""A larger container is not searched for shadows when the key itself is plain."""
MAX_SUGGESTED = 40
DEFAULTING = (defaultdict, Counter)
HASHED = (dict, set, frozenset, OrderedDict, *DEFAULTING)
KEYED = (*HASHED, deque, list, tuple, type(FUNCTIONS.keys()))


def length_of(container: Any) -> Term | None:
    """None unless the container's length is known to depend on the input."""
    known = Recording.active and Recording.active.recall("length", container)
    return known[1]() if known and known[0] == len(container) else None


def _comparable(key: Any, members: Collection[Any]) -> list[Any]:
    sort: Any = real_type(key) if isinstance(key, str | bytes) else (int, float)
    return [member for member in members if issubclass(type(member), sort)]


def _remembered(topic: str, container: Any, describe: Callable[[], Any]) -> Any:
    """Describes a table once for as long as it holds the same objects."""
    if len(container) > MAX_TABLE:
        raise Opaque
    contents = [*container, *(container.values() if type(container) is dict else ())]
    known = run().recall(topic, container)
    if not known or len(known[0]) != len(contents) or not all(map(is_, known[0], contents)):
        known = contents, describe()
        run().note(topic, container, known)
    return known[1]


def _sample(key: Any, members: Collection[Any]) -> list[Any]:
    """Each key meets another part of a large table, so that in time all of it is tried."""
    stride = len(members) // MAX_SUGGESTED
    sample = list(islice(members, crc32(ascii(plain(key)).encode()) % stride, None, stride))
    return sample + [plain(key)] * _quietly(members.__contains__, key)


def _membership(key: Any, members: Collection[Any]) -> Term | None:
    def describe() -> tuple[list[Term], Term]:
        options = _comparable(key, members)
        suggest(*options[:MAX_SUGGESTED])
        terms = list(map(operand, options))
        return terms, term("set", *terms)

    suggest(key)
    if len(members) > MAX_TABLE:
        members = _sample(key, members)
    terms, whole = _remembered(f"set of {real_type(key)}", members, describe)
    if not terms or operand(key) in terms or plain(key) != plain(key):
        return None
    return term("member", key, whole)


def _is_derived(key: Any) -> bool:
    return any(map(_is_derived, key)) if type(key) is tuple else is_live(key)


def _equality(left: Any, right: Any) -> Term | None:
    """Of scalars, or of tuples of them. None if they can never be equal, or have no model."""
    if type(left) is tuple and type(right) is tuple and len(left) == len(right):
        tests = [_equality(a, b) for a, b in zip(left, right, strict=True) if a is not b]
        return None if None in tests or not tests else term("all", *tests)
    if real_type(left) not in SCALARS or real_type(right) not in SCALARS:
        return None
    return term("eq", left, right) if _comparable(left, [right]) else None


def _decide_absent(key: tuple[Any, ...], members: Collection[Any]) -> None:
    if len(members) > MAX_TABLE:
        raise Opaque
    if tests := [test for member in members if (test := _equality(key, member)) is not None]:
        decide(term("any", *tests), False, "in")


def _concerns_input(key: Any, members: Collection[Any]) -> bool:
    if real_type(key) not in SCALARS or Recording.active is None:
        return False
    return is_live(key) or (len(members) <= MAX_SCANNED and any_live(members))


def _quietly(function: Callable[..., Any], *arguments: Any) -> Any:
    """The model's one decision replaces those of the comparisons that the container makes."""
    if Recording.active is None:
        return function(*arguments)
    with Recording.active.paused():
        return function(*arguments)


def _decide_member(found: bool, key: Any, members: Collection[Any]) -> None:
    if (condition := _membership(key, members)) is not None:
        decide(condition, found, "in")


def _decide_in_range(found: bool, key: Any, span: range) -> None:
    if span:
        low, high = sorted((span[0], span[-1]))
        tests = [term("le", low, key), term("le", key, high)]
        if abs(span.step) > 1:
            tests.append(term("eq", term("mod", key, abs(span.step)), low % abs(span.step)))
        decide(term("all", *tests), found, "in")


def contains(container: Any, key: Any) -> bool:
    kind = real_type(container)
    if kind in (str, bytes):
        return bool(METHODS[kind, "__contains__"](container, key))
    if kind is range:
        found = plain(key) in container
        if is_live(key) and isinstance(key, int):
            attempt("in", _decide_in_range, None, found, key, container)
        return found
    if kind in KEYED and _concerns_input(key, container):
        found = _quietly(lambda: key in container or plain(key) in container)
        attempt("in", _decide_member, None, found, key, container)
        return bool(found)
    if kind in HASHED and type(key) is tuple and _is_derived(key):
        found = key in container
        # A key that was found has been compared, item by item, with the one that it matched.
        if not found:
            attempt("in", _decide_absent, None, key, container)
        return found
    return key in container


def _check_key(container: Any, key: Any) -> None:
    if type(container) is dict:
        if (condition := _membership(key, container)) is not None:
            require(condition, _quietly(container.__contains__, key), "key")
    elif isinstance(key, int):
        size = length_of(container)
        indexing.check_index(len(container) if size is None else size, len(container), key)


def _table(container: Any, key: Any) -> tuple[dict[Any, Any], Term | None]:
    """Each key by its plain value, and a term if the values are scalars of one type."""
    if type(container) is dict:
        keys = _comparable(key, container)
        values = _quietly(lambda: [container[each] for each in keys])
    else:
        first = 0 if plain(key) >= 0 else -len(container)
        keys, values = list(range(first, first + len(container))), list(container)
    kinds = set(map(real_type, values))
    uniform = len(kinds) == 1 and kinds <= {int, float, str, bytes}
    parts = (part for pair in zip(keys, values, strict=True) for part in pair)
    return {plain(each): each for each in keys}, term("table", *parts) if uniform else None


def _looked_up(result: Any, container: Any, key: Any) -> Any:
    from_end = type(container) is not dict and plain(key) < 0
    topic = f"table by {real_type(key)} {from_end}"
    keys, table = _remembered(topic, container, lambda: _table(container, key))
    match = keys[plain(key)]
    if operand(match) == operand(key):
        return result
    if table is not None:
        return shadow(plain(result), term("lookup", key, table))
    decide(term("eq", key, match), True, "key")
    return result


class Subscripted:
    """Stands in for a built-in container while it is subscripted."""

    __slots__ = ("container",)

    def __init__(self, container: Any) -> None:
        self.container = container

    def __getitem__(self, key: Any) -> Any:
        container = self.container
        if type(container) in DEFAULTING:
            contains(container, key)
            return container[key]
        if type(container) in (str, bytes):
            if type(key) is slice and any_live((key.start, key.stop)):
                result = container[key]
                return attempt("slice", indexing.item, result, result, container, key)
            if not is_live(key):
                return container[key]
        if type(container) is dict:
            modelled = _concerns_input(key, container)
        else:
            modelled = is_live(key) or (type(key) is int and length_of(container) is not None)
            if type(key) is slice and any_live((key.start, key.stop)):
                attempt("slice", _decide_bounds, None, key)
        if not modelled:
            return container[key]
        attempt("subscript", _check_key, None, container, key)
        result = _quietly(container.__getitem__, key)
        if type(container) is not dict and not is_live(key):
            return result
        return attempt("subscript", _looked_up, result, result, container, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(self.container) is list and is_live(key):
            attempt("subscript", _check_key, None, self.container, key)
        self.container[key] = value

    def __delitem__(self, key: Any) -> None:
        if is_live(key) and type(self.container) not in DEFAULTING:
            attempt("subscript", _check_key, None, self.container, key)
        del self.container[key]


def _decide_bounds(key: slice) -> None:
    for bound in filter(is_live, (key.start, key.stop)):
        decide(term("eq", bound, plain(bound)), True, "slice bound", binding=False)


@eager
def _get(table: Any, /, *arguments: Any) -> Any:
    if type(table) is not dict or len(arguments) not in (1, 2):
        return dict.get(table, *arguments)
    key = arguments[0]
    if not _concerns_input(key, table) or not contains(table, key):
        return table.get(*arguments)
    result = _quietly(table.get, key)
    return attempt("dict.get", _looked_up, result, result, table, key)


@eager
def _len(*arguments: Any) -> Any:
    result = len(*arguments)
    return attempt("len", _shadow_length, result, result, arguments[0])


def _shadow_length(result: int, sized: Any) -> Any:
    if type(sized) in HASHED and result <= MAX_SCANNED:
        _offer_collision(list(sized))
    size = ropes.length(sized) if is_live(sized) else length_of(sized)
    return result if size is None else shadow(result, size)


def _offer_collision(keys: list[Any]) -> None:
    """Keys with different hashes were never compared, but the size rests on their differing."""
    pairs = [pair for pair in combinations(keys, 2) if any(map(_is_derived, pair))]
    if tests := [test for pair in pairs if (test := _equality(*pair)) is not None]:
        decide(term("any", *tests), False, "equal keys", binding=False)


def _keeping_length(real: Callable[..., Any]) -> Callable[..., Any]:
    def copy(*arguments: Any, **keywords: Any) -> Any:
        result = real(*arguments, **keywords)
        recording = Recording.active
        # The empty tuple is one shared object, so nothing can be noted of it.
        if recording and result and (known := recording.recall("length", arguments[0])):
            recording.note("length", result, known)
        return result

    return eager(copy)


def _range(result: range, *arguments: Any) -> range:
    start, stop = (0, arguments[0]) if len(arguments) == 1 else arguments[:2]
    low, high = (start, stop) if result.step > 0 else (stop, start)
    decide(term("lt", low, high), bool(result), "range")
    span = plain(high) - plain(low)
    if span > 0:
        decide(term("le", term("sub", high, low), span), True, "longer range", binding=False)
    return result


def enumeration(kind: EnumMeta, value: Any) -> Any:
    """Looking up an enum's member by its value."""
    members: Any = kind.__members__.values()
    table = {m.value: m for m in members if type(m.value) in SCALARS}
    attempt(kind.__name__, _check_key, None, table, value)
    result: Any = kind(plain(value))
    return attempt(kind.__name__, _looked_up, result, result, table, value)


def note_length(container: Any, size: Callable[[], Term]) -> None:
    run().note("length", container, (len(container), size))


METHODS[dict, "get"] = _get
FUNCTIONS[len] = _len
for _copier in (list, tuple, sorted):
    FUNCTIONS[_copier] = _keeping_length(_copier)
model_function(range, _range)
