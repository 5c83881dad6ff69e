"""Models of indexing, slicing and iterating over str and bytes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from edgewise.workers.python.tracing.known_texts import fixed_head, least_value
from edgewise.workers.python.tracing.ropes import (
    concatenation,
    cut,
    length,
    parts,
    section,
)
from edgewise.workers.python.tracing.shadows import (
    any_live,
    attempt,
    decide,
    is_live,
    operand,
    plain,
    require,
    shadow,
    term,
    within,
)


def check_index(size: Any, actual_size: int, index: Any) -> None:
    if is_live(index):
        fits = within(index, term("neg", size), term("sub", size, 1))
    elif (reach := max(plain(index), ~plain(index))) < least_value(operand(size)):
        return
    else:
        fits = term("lt", reach, size)
    require(fits, -actual_size <= plain(index) < actual_size, "index")


def _in_fixed_head(text: Any, key: Any) -> bool:
    low, high = (
        (0 if key.start is None else key.start, key.stop)
        if type(key) is slice
        else (key, plain(key) + 1)
    )
    if type(low) is not int or type(high) is not int:
        return False
    return 0 <= low < high <= len(fixed_head(operand(text)))


def _trims_template(text: Any, key: slice) -> bool:
    """Whether the slice takes off no more than the constant parts at the ends of the text."""
    head, tail = (0 if is_live(part := parts(text)[end]) else len(part) for end in (0, -1))
    if any_live((key.start, key.stop)) or not head + tail:
        return False
    return 0 <= (key.start or 0) <= head and (key.stop is None or -tail <= key.stop < 0)


def check_item(text: Any, key: Any) -> None:
    if isinstance(key, int) and not _in_fixed_head(text, key):
        check_index(length(text), len(text), key)


def item(result: Any, text: Any, key: Any) -> Any:
    if _in_fixed_head(text, key):
        return result
    if type(key) is slice:
        if plain(key.step) in (None, 1):
            if is_live(text) and _trims_template(text, key):
                return section(text, *key.indices(len(text))[:2])
            return shadow(result, cut(text, key.start, key.stop))
        if (key.start, key.stop, plain(key.step)) == (None, None, -1):
            return shadow(result, term("reverse", text))
        places = range(*key.indices(len(text)))
        return concatenation(result, [cut(text, place, place + 1) for place in places])
    stop: Any = plain(key) + 1 or None
    if is_live(key):
        stop = term("ite", term("eq", key, -1), length(text), term("add", key, 1))
    char = cut(text, key, stop)
    return shadow(result, term("code", char) if type(result) is int else char)


def items(text: Any, places: range) -> Iterator[Any]:
    value = plain(text)
    for place in places:
        char = value[place]
        yield attempt("iter", item, char, char, text, place) if is_live(text) else char
    if is_live(text):
        attempt("iter", _decide_length, None, text)


def _decide_length(text: Any) -> None:
    decide(term("le", length(text), len(text)), True, "length", binding=False)


def iterate(text: Any) -> Iterator[Any]:
    return items(text, range(len(text))) if is_live(text) else iter(plain(text))
