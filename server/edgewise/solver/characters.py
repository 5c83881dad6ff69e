"""The Unicode properties of a character, and characters that have a given one."""

import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import Any

PROPERTIES: dict[str, Callable[[str], Any]] = {
    "category": unicodedata.category,
    "bidirectional": unicodedata.bidirectional,
    "combining": unicodedata.combining,
    "east_asian_width": unicodedata.east_asian_width,
    "name": lambda char: bool(unicodedata.name(char, "")),
    "decimal": lambda char: char.isdecimal(),
    "digit": lambda char: char.isdigit(),
    "numeric": lambda char: char.isnumeric(),
}
"""For the last four, which not every character has, only whether it has one."""


@cache
def _samples(name: str) -> dict[Any, list[str]]:
    """For each value, one character of each category that has it, letters first."""
    codes = chain(range(0x1000), range(0x2000, 0x2200), range(0x1000, 0x20000, 127))
    found: dict[Any, dict[str, str]] = {}
    for char in map(chr, codes):
        found.setdefault(PROPERTIES[name](char), {}).setdefault(unicodedata.category(char), char)
    return {
        value: sorted(chars.values(), key=lambda char: not char.isalpha())
        for value, chars in found.items()
    }


def having(wanted: Any, _: str, name: str) -> list[str]:
    """A value that no character has can only be wanted for not being the present one."""
    samples = _samples(name)
    return samples.get(wanted) or [chars[0] for chars in samples.values()]
