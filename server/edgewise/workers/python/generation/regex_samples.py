"""Short texts that a regular expression is likely to match. Lookarounds are ignored."""

from __future__ import annotations

import importlib
import re
import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

_parser = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")

Sampler = Callable[[Callable[[], float], dict[int, str]], str]
"""Takes a source of random fractions, and the texts of the groups so far."""

_LONGEST = 80
_EXTRA_REPEATS = (0, 0, 0, 0, 1, 1, 1, 2, 3, 7)
_SPARE = "aaab01Z  _-./:,\n\u00e9"
_CATEGORIES = {
    "DIGIT": "00112345678999",
    "WORD": "aabzZ01_",
    "SPACE": "   \t\n",
    "NOT_DIGIT": "aa -.",
    "NOT_WORD": " -./",
    "NOT_SPACE": "aab01-.",
}


@cache
def sampler_of(pattern: str | re.Pattern[Any]) -> Sampler:
    """Text that is no pattern stands for itself."""
    source = (pattern, 0) if isinstance(pattern, str) else (pattern.pattern, pattern.flags)
    # A warning about the pattern is for the code that owns it to raise.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _sequence(_parser.parse(source[0], source[1] & ~re.DEBUG))
        except (re.error, OverflowError, ValueError, RecursionError):
            return lambda *_: str(source[0])


def _sequence(items: Any) -> Sampler:
    parts = [_item(str(operator), value) for operator, value in items]
    if len(parts) == 1:
        return parts[0]
    return lambda random, groups: "".join([part(random, groups) for part in parts])


def _item(operator: str, value: Any) -> Sampler:
    if operator == "LITERAL":
        return _one_of(chr(value))
    if operator == "ANY":
        return _one_of(_SPARE)
    if operator == "NOT_LITERAL":
        return _one_of(_SPARE.replace(chr(value), ""))
    if operator == "IN":
        return _member(value)
    if operator == "BRANCH":
        return _any([_sequence(branch) for branch in value[1]])
    if operator == "GROUPREF_EXISTS":
        yes, no = _sequence(value[1]), _sequence(value[2] or ())
        return lambda random, groups: (yes if value[0] in groups else no)(random, groups)
    if operator == "SUBPATTERN":
        return _group(value[0], _sequence(value[3]))
    if operator == "ATOMIC_GROUP":
        return _sequence(value)
    if operator == "GROUPREF":
        return lambda _, groups: groups.get(value, "")
    if operator.endswith("_REPEAT"):
        return _repeated(value[0], value[1], _sequence(value[2]))
    return lambda *_: ""


def _one_of(characters: str) -> Sampler:
    return lambda random, _: characters[int(random() * len(characters))]


def _any(options: list[Sampler]) -> Sampler:
    return lambda random, groups: options[int(random() * len(options))](random, groups)


def _member(items: Any) -> Sampler:
    """Each item of a set is as likely as any other, and a range leans to its ends."""
    parts = []
    for operator, value in items:
        if str(operator) == "LITERAL":
            parts.append(chr(value))
        elif str(operator) == "RANGE":
            points = range(value[0], value[1] + 1, 1 + (value[1] - value[0]) // 64)
            parts.append("".join(map(chr, [*points, *value * (len(points) // 5 + 1)])))
        elif str(operator) == "CATEGORY":
            parts.append(_CATEGORIES.get(str(value).removeprefix("CATEGORY_"), _SPARE))
    if str(items[0][0]) != "NEGATE":
        return _any([_one_of(part) for part in parts])
    excluded = "".join(parts)
    return _one_of("".join(each for each in _SPARE if each not in excluded) or "~")


def _group(number: int, body: Sampler) -> Sampler:
    def sample(random: Callable[[], float], groups: dict[int, str]) -> str:
        groups[number] = body(random, groups)
        return groups[number]

    return sample


def _repeated(least: int, most: int, body: Sampler) -> Sampler:
    def sample(random: Callable[[], float], groups: dict[int, str]) -> str:
        count = min(least + _EXTRA_REPEATS[int(random() * len(_EXTRA_REPEATS))], most)
        text = ""
        for _ in range(count):
            part = body(random, groups)
            text += part
            if not part or len(text) > _LONGEST:
                break
        return text

    return sample
