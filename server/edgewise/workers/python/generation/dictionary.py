"""Values worth trying: literals of the code that has run, and what traces compared inputs with."""

from __future__ import annotations

import re
from collections.abc import Iterable

from edgewise.choices import Choice

LONGEST_WORD = 40
LONGEST_ALPHABET = 128
MOST_ENTRIES = 4000
_PATTERN_SIGNS = re.compile(r"^\^|[^\\]\$$|\\[dwsDWS]|\[[^\] ]{2,}\]|\([^) ]*\||[\])][*+?{]")
_PIECES = re.compile(r"\w+|[^\w\s]+")


class Shelf:
    """One source's values by type. Text is held as both `str` and `bytes`."""

    def __init__(self) -> None:
        self.integers: list[int] = []
        self.floats: list[float] = []
        self.strings: list[str] = []
        self.bytes: list[bytes] = []
        self.alphabets: list[str] = []
        """Texts with no character twice, such as the digits of a numeral system."""
        self.patterns: list[str] = []
        """Texts that read as regular expressions."""
        self._known: set[tuple[int, Choice]] = set()

    def add(self, values: Iterable[Choice]) -> None:
        for value in values:
            if isinstance(value, bool) or len(self._known) >= MOST_ENTRIES:
                continue
            if isinstance(value, (str, bytes)):
                self._add_text(value)
            elif value == value and abs(value) < 1e300:
                self._put(self.floats, float(value))
                if value == int(value):
                    self._put(self.integers, int(value))

    def _add_text(self, value: str | bytes) -> None:
        text = value if isinstance(value, str) else value.decode("latin-1")
        if 2 < len(text) <= LONGEST_ALPHABET and len(set(text)) == len(text) and not _is_word(text):
            self._put(self.alphabets, text)
        if _PATTERN_SIGNS.search(text):
            self._put(self.patterns, text)
        if not text or len(text) > LONGEST_WORD or _is_prose(text):
            return
        self._put(self.strings, text)
        self._put(
            self.bytes, value if isinstance(value, bytes) else text.encode("utf-8", "replace")
        )
        if len(text) > 2 and not text.isalnum():
            for piece in _PIECES.findall(text)[:6]:
                self._put(self.strings, piece)

    def _put(self, entries: list, value: Choice) -> None:  # type: ignore[type-arg]
        if (key := (id(entries), value)) not in self._known:
            self._known.add(key)
            entries.append(value)


def _is_word(text: str) -> bool:
    return len(text) < 10 and text.replace("_", "").isalpha() and not text.isupper()


def _is_prose(text: str) -> bool:
    """Error messages are most of a program's text, and inputs are never compared with them."""
    return len(text) > 12 and text.count(" ") > 1


class Dictionary:
    def __init__(self) -> None:
        self.compared = Shelf()
        self.functions = Shelf()
        self.modules = Shelf()
        self.general = Shelf()
        self.integers: list[list[int]] = []
        self.floats: list[list[float]] = []
        self.strings: list[list[str]] = []
        self.bytes: list[list[bytes]] = []
        self.alphabets: list[list[str]] = []
        self.patterns: list[list[str]] = []

    def add(self, shelf: Shelf, values: Iterable[Choice]) -> None:
        shelf.add(values)
        # A shelf is picked first and then a value, so a long shelf cannot drown a short one.
        shelves = [self.compared] * 3 + [self.functions] * 3 + [self.modules] * 2 + [self.general]
        self.integers = [each.integers for each in shelves if each.integers]
        self.floats = [each.floats for each in shelves if each.floats]
        self.strings = [each.strings for each in shelves if each.strings]
        self.bytes = [each.bytes for each in shelves if each.bytes]
        self.alphabets = [each.alphabets for each in shelves[:-1] if each.alphabets]
        self.patterns = [each.patterns for each in shelves[:-1] if each.patterns]
