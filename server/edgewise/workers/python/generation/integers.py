"""Integers, weighted towards the places where arithmetic and formatting change behaviour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from edgewise.workers.python.generation.source import Source

_WIDTHS = (4, 7, 8, 8, 10, 12, 16, 16, 20, 24, 32, 32, 40, 48, 64, 64, 96, 128)
_BYTE_POWERS = (7, 8, 15, 16, 23, 24, 31, 32, 53, 63, 64)
_UNITS = (10, 12, 24, 60, 100, 128, 256, 360, 1000, 1024, 3600, 86400)
_STEPS = (0, 0, 0, 1, -1, 1, -1, 2, -2)
FEW = 8
"""A range this small is a choice among alternatives, none of them special."""


class Integers(Source):
    tiny = 0.0
    """How often the present input takes a tiny value, whatever the range."""

    def draw(self, low: int | None, high: int | None, earlier: Sequence[Any]) -> int:
        random = self.random
        if low is not None and high is not None:
            size = high - low + 1
            if size <= FEW or random() < (0.55 if size < 1000 else 0.25) - self.tiny:
                return low + self.below(size)
            width = max(-low, high).bit_length()
        else:
            width = _WIDTHS[int(random() * len(_WIDTHS))]
        for _ in range(3):
            value = self._propose(low, high, width, earlier)
            if low is not None and value < low:
                value = -value if -value >= low else low + abs(value)
            elif high is not None and value > high and (low is None or low < 0):
                value = -value if -value <= high else high - abs(value)
            if (low is None or low <= value) and (high is None or value <= high):
                return value
        assert low is not None and high is not None
        return low + self.below(high - low + 1)

    def _propose(
        self, low: int | None, high: int | None, width: int, earlier: Sequence[Any]
    ) -> int:
        random = self.random
        if random() < self.tiny:
            value = int(random() * random() * 6)
            return value if random() < 0.8 else -value
        kind = random()
        if kind < 0.3:
            value = self.bits(1 + self.below(width))
        elif kind < 0.38:
            value = int(random() * 33)
        elif kind < 0.58:
            power = self._power(width)
            value = power + self._offset(power)
        elif kind < 0.65:
            value = self._few_digits(width)
        elif kind < 0.7:
            unit = (
                self.word(self.dictionary.words.integers) if random() < 0.5 else self.pick(_UNITS)
            )
            value = (unit or 1) * self.bits(1 + self.below(width) // 2) + self.pick(_STEPS)
        elif kind < 0.8:
            word = self.word(self.dictionary.words.integers) or 0
            return (word + self._offset(abs(word))) * (1 if random() < 0.85 else -1)
        elif kind < 0.9 and (other := self.earlier(earlier, int)) is not None:
            return other if random() < 0.5 else self.nudge(other)
        elif high is not None and (low is None or random() < 0.5):
            return high - self._distance(width)
        elif low is not None:
            return low + self._distance(width)
        else:
            value = self.bits(width)
        return value if random() < 0.6 else -value

    def _power(self, width: int) -> int:
        kind = self.random()
        if kind < 0.5:
            return int(10 ** (1 + self.below(max(1, width * 3 // 10))))
        exponent = self.pick(_BYTE_POWERS)
        return 1 << (exponent if kind < 0.75 and exponent <= width else 1 + self.below(width))

    def _offset(self, value: int) -> int:
        """Mostly tiny; otherwise of any size up to the value's, to find what rounds to it."""
        if self.random() < 0.6:
            return self.pick(_STEPS)
        distance = self.bits(1 + self.below(value.bit_length() or 1))
        return distance if self.random() < 0.4 else -distance

    def _distance(self, width: int) -> int:
        kind = self.random()
        return 0 if kind < 0.4 else 1 if kind < 0.5 else self.bits(1 + self.below(width))

    def _few_digits(self, width: int) -> int:
        """Such as 7,100,000,000 or 0xFF0001: runs of the smallest or largest digit."""
        base, places = (10, width * 3 // 10 + 1) if self.random() < 0.7 else (16, width // 4 + 1)
        value = 0
        for _ in range(1 + self.below(3)):
            digit = 1 if self.random() < 0.5 else self.below(base)
            value += digit * base ** self.below(places)
        return int(value if self.random() < 0.8 else value - 1)

    def nudge(self, value: int) -> int:
        kind = self.random()
        sign = 1 if self.random() < 0.5 else -1
        if kind < 0.3:
            return value + sign
        if kind < 0.5:
            return value + sign * self.bits(1 + self.below(value.bit_length() + 2))
        if kind < 0.65:
            return (
                value + sign * (self.word(self.dictionary.words.integers) or 2) + self.pick(_STEPS)
            )
        if kind < 0.72:
            return value ^ (1 << self.below(value.bit_length() + 2))
        if kind < 0.78:
            return -value + self.pick(_STEPS)
        if kind < 0.88:
            factor = self.pick((2, 2, 10, 10, 256, 1000))
            return value * factor if sign > 0 else value // factor
        unit = self.pick(_UNITS) if kind < 0.93 else 10 ** self.below(value.bit_length() // 3 + 1)
        return int(value - value % unit + self.pick(_STEPS))
