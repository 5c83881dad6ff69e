"""Models of the methods that cut a text into pieces."""

from __future__ import annotations

from typing import Any

from edgewise.workers.python.tracing.ropes import cut, is_inert, length, section
from edgewise.workers.python.tracing.shadows import (
    Model,
    decide,
    model_method,
    operand,
    plain,
    run,
    shadow,
    suggest,
    term,
)
from edgewise.workers.python.tracing.texts import contains, offer

MAX_PIECES = 40


def _partition(last: bool) -> Model:
    def model(result: tuple[Any, Any, Any], text: Any, separator: Any) -> Any:
        if not contains(bool(result[1]), text, separator):
            return (*result[:2], text) if last else (text, *result[1:])
        if is_inert(text, separator):
            return tuple(pieces_in_place(list(result), text))
        place = term("find_last", text, separator) if last else term("find", text, separator, 0)
        after = cut(text, term("add", place, length(separator)))
        return shadow(result[0], cut(text, 0, place)), result[1], shadow(result[2], after)

    return model


def pieces_in_place(pieces: list[Any], text: Any) -> list[Any]:
    """Pieces of a text, in order, as cuts at the places where they stand now."""
    value, start, found = plain(text), 0, []
    for piece in pieces[:MAX_PIECES]:
        start = value.index(piece, start)
        found.append(section(text, start, start + len(piece)))
        start += len(piece)
    return found + pieces[MAX_PIECES:]


def _split(result: list[Any], text: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
    value, most = plain(text), plain(maxsplit)
    if sep is None:
        sep = " " if isinstance(value, str) else b" "
        if value.split(sep, most) != result:
            return pieces_in_place(result, text)
    if is_inert(text, sep):
        return pieces_in_place(result, text)
    suggest(sep)
    separators = term("count", text, sep)
    if most < 0 or len(result) <= most:
        decide(term("le", separators, len(result) - 1), True, "more pieces", binding=False)
    decide(term("le", len(result) - 1, separators), True, "fewer pieces", binding=False)
    closed, start, pieces = term("concat", text, sep), operand(0), list(result)
    for place, piece in enumerate(result[:MAX_PIECES]):
        stop = length(text) if place == most else term("find", closed, sep, start)
        pieces[place] = shadow(piece, term("slice", text, start, stop))
        start = term("add", stop, length(sep))
    if most >= 0:
        separators = term("ite", term("lt", separators, most), separators, most)
    run().note("length", pieces, (len(pieces), lambda: term("add", separators, 1)))
    return pieces


def _split_from_end(result: list[Any], text: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
    if sep is not None and plain(maxsplit) == 1:
        head, found, tail = _partition(True)(plain(text).rpartition(sep), text, sep)
        return [head, tail] if found else [tail]
    if plain(text).split(sep, maxsplit) == result and plain(maxsplit) < 0:
        return _split(result, text, sep)
    return pieces_in_place(result, text)


def _split_lines(result: list[Any], text: Any, keepends: bool = False) -> Any:
    offer(text, "\n" if isinstance(text, str) else b"\n", "splitlines")
    return pieces_in_place(result, text)


for _base in (str, bytes):
    model_method(_base, "partition", _partition(last=False))
    model_method(_base, "rpartition", _partition(last=True))
    model_method(_base, "split", _split)
    model_method(_base, "rsplit", _split_from_end)
    model_method(_base, "splitlines", _split_lines)
