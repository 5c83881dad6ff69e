"""Strings and bytes, built from a few pieces chosen afresh for each input.

With few pieces they repeat and meet, which is what gives a string a shape that parsers react to.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random
from typing import Any, AnyStr, Generic

from edgewise.workers.python.generation.alphabets import Alphabet
from edgewise.workers.python.generation.dictionary import Dictionary
from edgewise.workers.python.generation.integers import Integers
from edgewise.workers.python.generation.regex_samples import sampler_of
from edgewise.workers.python.generation.source import Source

_COUNTS = (0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 10, 12, 16, 20)
_USUAL_ROOM = 24
_LONG = (31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 300, 1000, 1025)
_FEW_TIMES = (1, 1, 1, 1, 2, 2, 3, 5)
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
_BYTES = [bytes([value]) for value in range(256)]
_BYTE_CLASSES = (
    _BYTES,
    _BYTES,
    _BYTES[:16],
    _BYTES[32:127],
    _BYTES[48:58],
    [b"\x00", b"\x01", b"\x7f", b"\x80", b"\xff", b"\xfe", b"\n", b"\r", b" ", b"\xc3", b"\xc0"],
)


class Texts(Source, Generic[AnyStr]):
    empty: AnyStr
    newline: AnyStr
    small = False
    """Whether the present input keeps its strings short."""
    wordy = 0.0
    """How often one of the present input's strings is a whole word of the dictionary."""
    echoing = 0.0
    """How often it is one that the input already holds."""
    pieces: Sequence[AnyStr] | None = None
    """The present input's pieces, once it has needed any."""

    def _characters(self, alphabet: Any) -> Sequence[AnyStr]:
        raise NotImplementedError

    def _word(self) -> AnyStr | None:
        raise NotImplementedError

    def _keep(self, alphabet: Any, text: AnyStr) -> AnyStr:
        return text

    def _match(self) -> str | None:
        pattern = self.word(self.dictionary.words.patterns)
        return sampler_of(pattern)(self.random, {}) if pattern else None

    def piece(self, alphabet: Any) -> AnyStr:
        word = self._word() if self.random() < 0.5 else None
        return word or self.pick(self._characters(alphabet))

    def _choose_pieces(self, alphabet: Any) -> Sequence[AnyStr]:
        kind = self.random()
        if kind < 0.25:
            return self._characters(alphabet)
        pieces = [self.piece(alphabet) for _ in range(1 + self.below(6))]
        if kind > 0.85:
            return [piece[:1] for piece in pieces[:3]]
        if kind < 0.55:
            characters = self._characters(alphabet)
            pieces += [self.pick(characters) for _ in range(1 + self.below(5))]
        return pieces

    def _count(self, shortest: int, longest: int) -> int:
        kind = self.random()
        if self.small:
            return shortest + int(kind * 3)
        if kind < 0.97:
            return shortest + _COUNTS[int(self.random() * len(_COUNTS))]
        if kind < 0.975:
            return self.pick(_LONG)
        if kind < 0.985 and longest <= 300:
            return longest
        size = self.word(self.dictionary.words.integers) or 0
        return size + self.below(3) - 1 if 0 < size <= 300 else shortest + self.below(40)

    def draw(self, alphabet: Any, shortest: int, longest: int, earlier: Sequence[Any]) -> AnyStr:
        random = self.random
        kind = random()
        text = None
        if earlier and random() < self.echoing:
            text = self.earlier(earlier, type(self.empty))
            if text and random() < 0.3:
                text = self.edit(text, alphabet, text)
        if text is None and random() < self.wordy:
            text = self._word()
        if text is None:
            pieces = self.pieces
            if pieces is None or kind > 0.8:
                pieces = self.pieces = self._choose_pieces(alphabet)
            size = len(pieces)
            count = min(self._count(shortest, longest), longest)
            text = self.empty.join([pieces[int(random() * size)] for _ in range(count)])
            # Long pieces make text that costs more to check than it can show.
            if len(text) > _USUAL_ROOM and (count > _COUNTS[-1] or random() < 0.8):
                text = text[: max(count, _USUAL_ROOM)]
        return self.fit(text, alphabet, shortest, longest)

    def fit(self, text: AnyStr, alphabet: Any, shortest: int, longest: int) -> AnyStr:
        text = self._keep(alphabet, text)[:longest]
        if len(text) < shortest:
            characters = self._characters(alphabet)
            text += self.empty.join([self.pick(characters) for _ in range(shortest - len(text))])
        return text

    def edit(self, text: AnyStr, alphabet: Any, donor: AnyStr) -> AnyStr:
        """One change. The result may not fit the draw's limits."""
        kind = self.random()
        start, end = self._slice(text)
        before, middle, after = text[:start], text[start:end], text[end:]
        if kind < 0.16 or not text:
            return before + self.piece(alphabet) + middle + after
        if kind < 0.28:
            return text + self.piece(alphabet) if kind < 0.24 else self.piece(alphabet) + text
        if kind < 0.36:
            return before + self.piece(alphabet) + after
        if kind < 0.39:
            # Everywhere, since quotes and names must change together.
            return text.replace(middle[:1] or text[:1], self.piece(alphabet))
        if kind < 0.49:
            at = self.below(len(text))
            return text[:at] + self._similar(text[at : at + 1]) + text[at + 1 :]
        if kind < 0.62:
            return before + after
        # Parsers go wrong where the text ends too soon.
        if kind < 0.7:
            return before if kind < 0.67 else before + self.piece(alphabet)
        if kind < 0.73:
            return middle + after
        if kind < 0.79:
            most = 300 // (len(middle) or 1)
            times = self.pick(_FEW_TIMES) if self.random() < 0.9 else self._count(0, 300)
            return before + middle * (1 + min(times, most)) + after
        if kind < 0.83:
            place = self.below(len(text) + 1)
            return text[:place] + middle + text[place:]
        if kind < 0.85:
            return before + middle.swapcase() + after
        if kind < 0.88:
            opening, closing = self._pair(alphabet)
            if self.random() < 0.5:
                return opening + text + closing
            return before + opening + middle + closing + after
        cut = self.below(len(donor) + 1)
        if kind < 0.94:
            # A further line or field, like the text's own start or like another input's.
            separator = self.newline if self.random() < 0.5 else self.piece(alphabet)
            return text + separator + self.pick((text, before, before, donor, donor[:cut]))
        return before + (donor[cut:] if kind < 0.97 else donor[:cut] + middle + after)

    def _slice(self, text: AnyStr) -> tuple[int, int]:
        start = self.below(len(text) + 1)
        return start, min(len(text), start + 1 + int(self.random() ** 3 * (len(text) - start + 1)))

    def _pair(self, alphabet: Any) -> tuple[AnyStr, AnyStr]:
        piece = self.piece(alphabet)
        return piece, piece

    def _similar(self, character: AnyStr) -> AnyStr:
        raise NotImplementedError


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


class Binaries(Texts[bytes]):
    empty, newline = b"", b"\n"

    def _characters(self, alphabet: None) -> Sequence[bytes]:
        return self.pick(_BYTE_CLASSES)

    def _word(self) -> bytes | None:
        kind = self.random()
        if kind < 0.08 and (match := self._match()):
            return match.encode("latin-1", "replace")
        if kind < 0.6:
            return self.word(self.dictionary.words.bytes)
        number = self.word(self.dictionary.words.integers) or 0
        size = max(self.pick((1, 1, 2, 4)), (number.bit_length() + 7) // 8)
        return (number % (1 << 8 * size)).to_bytes(size, "big" if self.random() < 0.5 else "little")

    def _similar(self, character: bytes) -> bytes:
        if self.random() < 0.5:
            return _BYTES[character[0] ^ (1 << self.below(8))]
        return _BYTES[(character[0] + self.below(9) - 4) % 256]
