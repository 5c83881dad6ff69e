"""Values worth trying: literals of the code that has run, and what traces compared inputs with."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from edgewise.choices import Choice

Entry = Choice | re.Pattern[Any]

LONGEST_WORD = 40
LONGEST_ALPHABET = 128
LONGEST_AMBIGUOUS = 6
"""Text this short may be a word even though it reads as a pattern."""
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
        self.patterns: list[str | re.Pattern[Any]] = []
        """Regular expressions, and texts that read as one."""
        self._known: set[tuple[int, Entry]] = set()

    def add(self, values: Iterable[Entry]) -> None:
        for value in values:
            if isinstance(value, bool) or len(self._known) >= MOST_ENTRIES:
                continue
            if isinstance(value, re.Pattern):
                self._put(self.patterns, value)
            elif isinstance(value, (str, bytes)):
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
            if len(text) > LONGEST_AMBIGUOUS:
                return
        if not text or len(text) > LONGEST_WORD or _is_prose(text):
            return
        self._put(self.strings, text)
        self._put(
            self.bytes, value if isinstance(value, bytes) else text.encode("utf-8", "replace")
        )
        if len(text) > 2 and not text.isalnum():
            for piece in _PIECES.findall(text)[:6]:
                self._put(self.strings, piece)

    def _put(self, entries: list, value: Entry) -> None:  # type: ignore[type-arg]
        if (key := (id(entries), value)) not in self._known:
            self._known.add(key)
            entries.append(value)


def _is_word(text: str) -> bool:
    return len(text) < 10 and text.replace("_", "").isalpha() and not text.isupper()


def _is_prose(text: str) -> bool:
    """Error messages are most of a program's text, and inputs are never compared with them."""
    return len(text) > 12 and text.count(" ") > 1


class Words:
    """Values by type, in shelves: picking a shelf first keeps a long one from drowning the rest."""

    def __init__(self, own: list[Shelf], general: Shelf) -> None:
        shelves = [*own, general]
        self.integers = [each.integers for each in shelves if each.integers]
        self.floats = [each.floats for each in shelves if each.floats]
        self.strings = [each.strings for each in shelves if each.strings]
        self.bytes = [each.bytes for each in shelves if each.bytes]
        self.alphabets = [each.alphabets for each in own if each.alphabets]
        self.patterns = [each.patterns for each in shelves if each.patterns]


class Dictionary:
    def __init__(self) -> None:
        self.compared = Shelf()
        self.functions = Shelf()
        self.modules = Shelf()
        self.general = Shelf()
        self.by_function: dict[int, Shelf] = {}
        """What one function names tends to be needed together, and by the inputs that reach it."""
        self.words = Words([], self.general)
        self._leanings: dict[Shelf | None, Words] = {}

    def add(self, shelf: Shelf, values: Iterable[Entry]) -> None:
        shelf.add(values)
        self._leanings.clear()
        self.lean_to(None)

    def add_function(self, entry: int, values: list[Entry]) -> None:
        self.add(self.functions, values)
        shelf = Shelf()
        shelf.add(values)
        if shelf.strings or shelf.patterns or len(shelf.floats) > 2:
            self.by_function[entry] = shelf

    def lean_to(self, shelf: Shelf | None) -> None:
        """Until further notice, about half of the words come from this shelf."""
        if shelf not in self._leanings:
            own = [self.compared] * 2 + [self.functions] * 3 + [self.modules] * 2
            self._leanings[shelf] = Words(own + [shelf] * 7 if shelf else own, self.general)
        self.words = self._leanings[shelf]
