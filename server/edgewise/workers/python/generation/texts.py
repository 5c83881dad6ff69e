"""Strings and bytes, built from a few pieces chosen afresh for each input.

With few pieces they repeat and meet, which is what gives a string a shape that parsers react to.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, AnyStr, Generic

from edgewise.workers.python.generation.regex_samples import sampler_of
from edgewise.workers.python.generation.source import Source

_COUNTS = (0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 10, 12, 16, 20)
_USUAL_ROOM = 24
_LONG = (31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 300, 1000, 1025)
_FEW_TIMES = (1, 1, 1, 1, 2, 2, 3, 5)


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
