"""What is already certain about a text, and so needs no decision that could never be flipped."""

from __future__ import annotations

import importlib
import re
import sys
from functools import lru_cache
from typing import Any

from edgewise.choices import decode_choice
from edgewise.workers.python.tracing.recording import Term
from edgewise.workers.python.tracing.shadows import run

_parser = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")


def _literal(term: Term) -> Any:
    name, *arguments = run().definitions[term]
    return decode_choice(arguments[0]) if name == "const" else None


def fixed_head(text: Term) -> str:
    """How the text starts whatever the input, as one that was written into a template does."""
    heads = run().heads
    if text not in heads:
        heads[text] = _head(text)
    return heads[text]


def _head(text: Term) -> str:
    name, *arguments = run().definitions[text]
    if name == "concat":
        head = ""
        for part in arguments:
            if (literal := _literal(part)) is None:
                return head + fixed_head(part)
            head += literal
        return head
    if name == "replace" and (old := _literal(arguments[1])):
        return fixed_head(arguments[0]).partition(old[0])[0]
    if name == "slice" and (start := _literal(arguments[1])) is not None and start >= 0:
        stop = _literal(arguments[2])
        if run().definitions[arguments[2]] == ("length", arguments[0]) or (stop or 0) > 0:
            return fixed_head(arguments[0])[start:stop]
    return ""


def least_value(size: Term) -> int:
    """How large a length must be, for the decisions so far that compare it with a constant."""
    recording, least = run(), 0
    for name, left, right, taken in recording.comparisons.get(size, ()):
        bound = _literal(right if left == size else left)
        if type(bound) is not int:
            continue
        if name == "eq":
            least = max(least, bound if taken else int(bound == 0))
        elif taken == (right == size):
            least = max(least, bound + (taken == (name == "lt")))
    return least


@lru_cache(maxsize=512)
def digit_groups(pattern: re.Pattern[Any]) -> set[int]:
    """The groups that can match nothing but one digit or more."""
    found: set[int] = set()

    def only_digits(items: Any) -> bool:
        return False not in [is_digit(str(kind), value) for kind, value in items]

    def is_digit(kind: str, value: Any) -> bool:
        if kind in ("LITERAL", "RANGE"):
            return all(chr(end) in "0123456789" for end in (value if kind == "RANGE" else [value]))
        if kind in ("IN", "BRANCH"):
            return False not in list(map(only_digits, [value] if kind == "IN" else value[1]))
        if kind != "SUBPATTERN" and not kind.endswith("_REPEAT"):
            return str(value) == "CATEGORY_DIGIT"
        fits = only_digits(value[-1])
        if fits and kind == "SUBPATTERN" and value[-1].getwidth()[0]:
            found.add(value[0])
        return fits

    only_digits(_parser.parse(pattern.pattern, pattern.flags & ~re.DEBUG))
    return found
