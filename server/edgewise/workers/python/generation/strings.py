"""The pieces and edits that are particular to `str`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from edgewise.workers.python.generation.alphabets import Alphabet
from edgewise.workers.python.generation.dictionary import Dictionary
from edgewise.workers.python.generation.integers import Integers
from edgewise.workers.python.generation.texts import Texts

_PAIRS = ("()", "[]", "{}", "<>", '""', "''")
_NUMERALS = ("0", "1", "00", "10", "-1", "007", "255", "256", "1.5", "1e3", "0x1f", "99999999999")
_DIGITS = re.compile("[0-9]{1,30}")
_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_REACHES = (256, 0x800, 0x3000, 0x10000, 0x20000, 0x20000, 0x110000)
_BLANKS = "\n\n \t\r\0\ufeff"
# With characters that pass for one of the range in `isdigit`, `isalpha` or a change of case.
_LOOKALIKES = (
    ("0", 10, "\xb2\u0663\uff11\u2460"),
    ("a", 26, "\xdf\xe9\u0131\u017f\ufb01"),
    ("A", 26, "\u0130\u212a\u01c5\uff21"),
)


class Strings(Texts[str]):
    empty, newline = "", "\n"

    def __init__(self, random: Random, dictionary: Dictionary) -> None:
        super().__init__(random, dictionary)
        self._integers = Integers(random, dictionary)

    def _characters(self, alphabet: Alphabet) -> Sequence[str]:
        kind = self.random()
        if kind < 0.12 and (own := alphabet.keep(self.word(self.dictionary.words.alphabets) or "")):
            return own
        if alphabet.classes and kind < 0.9:
            return self.pick(alphabet.classes)
        if not alphabet.size:
            return ("",)
        reach = min(alphabet.size, self.pick(_REACHES))
        return [chr(alphabet.characters[self.below(reach)]) for _ in range(self.pick((2, 3, 12)))]

    def _word(self) -> str | None:
        kind = self.random()
        if kind < 0.1:
            return self._numeral()
        if kind < 0.32 and (match := self._match()):
            return match
        # Scanners compare code points, and spell them as numbers.
        if (
            kind > 0.9
            and 9 <= (point := self.word(self.dictionary.words.integers) or 0) <= 0x10FFFF
        ):
            return chr(point)
        return self.word(self.dictionary.words.strings)

    def _numeral(self) -> str:
        if self.random() < 0.4:
            return self.pick(_NUMERALS)
        number = self._integers.draw(0, self.pick((9, 99, 99, 9999, 10**10, 10**22)), ())
        return str(number).zfill(self.pick((1, 1, 1, 2, 4)))

    def _slice(self, text: str) -> tuple[int, int]:
        """Often a whole word or sign."""
        start, end = super()._slice(text)
        token = _TOKEN.search(text, max(start - 8, 0)) if self.random() < 0.35 else None
        while token and token.end() <= start:
            token = _TOKEN.search(text, token.end())
        return token.span() if token else (start, end)

    def _pair(self, alphabet: Alphabet) -> tuple[str, str]:
        brackets = self.pick(_PAIRS)
        return (brackets[0], brackets[1]) if self.random() < 0.7 else super()._pair(alphabet)

    def _keep(self, alphabet: Alphabet, text: str) -> str:
        return alphabet.keep(text)

    def edit(self, text: str, alphabet: Alphabet, donor: str) -> str:
        kind = self.random()
        if kind < 0.02:
            blank = self.pick(_BLANKS)
            return text + blank if kind < 0.012 else blank + text
        if kind < 0.16 and (numerals := list(_DIGITS.finditer(text))):
            old = self.pick(numerals)
            nudged = str(self._integers.nudge(int(old[0]))).zfill(len(old[0]))
            return (
                text[: old.start()]
                + (nudged if kind < 0.08 else self._numeral())
                + text[old.end() :]
            )
        return super().edit(text, alphabet, donor)

    def _similar(self, character: str) -> str:
        # Most characters of other scripts pass the same edges, and only trying them tells.
        if self.random() < (0.05 if character.isascii() else 0.6):
            return chr(self.below(self.pick(_REACHES)))
        for first, count, impostors in _LOOKALIKES:
            if 0 <= ord(character) - ord(first) < count:
                is_plain = self.random() < 0.85
                return chr(ord(first) + self.below(count)) if is_plain else self.pick(impostors)
        return chr((ord(character) + self.pick((1, -1, 2, -2, 16, 128))) % 0x110000)
