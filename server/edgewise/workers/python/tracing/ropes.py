"""Remembers the parts that a text was joined from.

Code often writes numbers into a template and parses them back. Cutting along the parts gives
the numbers themselves again, which stay right when their digits grow and need no text to solve.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from edgewise.workers.python.tracing.recording import Term
from edgewise.workers.python.tracing.shadows import (
    is_live,
    operand,
    plain,
    require,
    run,
    shadow,
    term,
)

MAX_PARTS = 64
MAX_RUNS = 16
_RUN = re.compile("[0-9]+|[a-zA-Z]+")
DIGITS = "0123456789-"
NUMERAL_ALPHABETS = {"digits": DIGITS, "fixed": DIGITS + ".naif"}


def length(text: Any) -> Any:
    return term("length", text) if is_live(text) or type(text) is Term else len(text)


def cut(text: Any, start: Any = None, stop: Any = None) -> Term:
    if start is None and stop is None:
        return operand(text)
    start = 0 if start is None else start
    return term("slice", text, start, length(text) if stop is None else stop)


def parts(text: Any) -> list[Any]:
    known: list[Any] = run().ropes.get(operand(text), [text]) if is_live(text) else [text]
    # Bytes share their term with the text that they encode.
    return known if isinstance(known[0], type(plain(text))) else [text]


def concatenation(result: Any, pieces: Iterable[Any]) -> Any:
    kept = [piece for piece in pieces if type(piece) is Term or is_live(piece) or len(piece)]
    if len(kept) < 2:
        return shadow(result, operand(kept[0])) if kept else result
    whole = term("concat", *kept)
    if not any(type(piece) is Term for piece in kept):
        flat = [part for piece in kept for part in parts(piece)]
        if len(flat) <= MAX_PARTS:
            run().ropes[whole] = flat
    return shadow(result, whole)


def _place(text: Any, place: int) -> Any:
    """Counts whole runs of digits or of letters, so that it moves when one of them grows."""
    value = plain(text)
    runs = _RUN.finditer(value if isinstance(value, str) else value.decode("latin-1"))
    anchor, reached = None, 0
    for found in islice(runs, MAX_RUNS):
        if found.end() > place:
            break
        start = _after(anchor, found.start() - reached)
        ends = "09" if found[0].isdigit() else "azAZ"
        anchor, reached = term("run_end", text, start, ends), found.end()
    return _after(anchor, place - reached) if place else None


def _after(anchor: Term | None, steps: int) -> Any:
    if anchor is None:
        return steps
    return term("add", anchor, steps) if steps else anchor


def section(text: Any, start: int, stop: int) -> Any:
    """What stands between two places now, following the parts if they change their lengths."""
    pieces, offset = [], 0
    for part in parts(text):
        size = len(part)
        low, high = max(start - offset, 0), min(stop - offset, size)
        if low < high or (size == 0 and start <= offset <= stop):
            piece = plain(part)[low:high]
            if is_live(part):
                piece = shadow(
                    piece, cut(part, _place(part, low), _place(part, high) if high < size else None)
                )
            pieces.append(piece)
        offset += size
    return concatenation(plain(text)[start:stop], pieces)


def numeral(text: Any) -> tuple[str, Term] | None:
    """The operator and the number, if the text is just a number in base ten."""
    name, *arguments = run().definitions[operand(text)]
    if name == "pad_zeros":
        name, *arguments = run().definitions[arguments[0]]
    if name == "fixed" or (name == "digits" and arguments[1] == operand(10)):
        return name, arguments[0]
    return None


def parses(parse: Callable[..., Any], *arguments: Any) -> bool:
    try:
        parse(*map(plain, arguments))
    except ValueError:
        return False
    return True


def check_numeral(value: Any) -> None:
    if isinstance(value, str | bytes) and not numeral(value):
        require(term("is_float", value), parses(float, value), "float")


def is_inert(text: Any, *needles: Any) -> bool:
    """Whether only the text's constant parts can ever hold a character of the needles."""
    if not isinstance(text, str) or not all(type(needle) is str and needle for needle in needles):
        return False
    chars = set("".join(needles))
    for part in filter(is_live, parts(text)):
        spelled = numeral(part)
        if spelled is None or not chars.isdisjoint(NUMERAL_ALPHABETS[spelled[0]]):
            return False
    return True
