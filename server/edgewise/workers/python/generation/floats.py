"""Floats: everyday decimals, special values, and the doubles on either side of both."""

from __future__ import annotations

import math
import struct
import sys
from collections.abc import Sequence
from typing import Any

from edgewise.workers.python.generation.source import Source

_DOUBLE = struct.Struct(">d")
_SPECIAL = (
    *(0.0, 0.0, 1.0, 0.5, 0.1, math.inf, math.inf, math.nan, 5e-324, 2.0**53, 2.0**63, 2.0**31),
    *(sys.float_info.max, sys.float_info.min, sys.float_info.epsilon, 1e15, 1e16, 1e21, 1e-7),
)


def copy_float(value: float) -> float:
    copied: float = _DOUBLE.unpack(_DOUBLE.pack(value))[0]
    return copied


def float_fits(value: float, limit: tuple[Any, ...]) -> bool:
    _, low, high, allow_nan, smallest = limit
    if value != value:
        return bool(allow_nan)
    if value:
        return bool(low <= value <= high and abs(value) >= smallest)
    # The bounds order the two zeros.
    sign = math.copysign(1, value)
    return bool((low, math.copysign(1, low)) <= (0, sign) <= (high, math.copysign(1, high)))


class Floats(Source):
    tiny = 0.0

    def draw(self, limit: tuple[Any, ...], earlier: Sequence[Any]) -> float:
        low, high = limit[1], limit[2]
        for _ in range(4):
            value = self._propose(low, high, earlier)
            if float_fits(value, limit):
                return value
            if float_fits(-value, limit):
                return -value
        value = self._between(low, high)
        fallbacks = (value, low, high, limit[4], -limit[4], 0.0, -0.0, math.nan)
        return next((each for each in fallbacks if float_fits(each, limit)), low)

    def _propose(self, low: float, high: float, earlier: Sequence[Any]) -> float:
        random = self.random
        kind = random() if random() >= self.tiny else 0.0
        if kind < 0.1:
            value = self.below(11) / self.pick((1, 1, 2, 10))
        elif kind < 0.27:
            value = self.below(10 ** (1 + self.below(6))) / 10 ** self.below(5)
        elif kind < 0.42:
            value = self._between(low, high)
            return value if random() < 0.6 else round(value, self.below(4))
        elif kind < 0.52:
            value = random() * 10.0 ** (self.below(44) - 18)
        elif kind < 0.6:
            return _DOUBLE.unpack(self.bits(64).to_bytes(8, "big"))[0]  # type: ignore[no-any-return]
        elif kind < 0.68:
            value = self.pick(_SPECIAL)
        elif kind < 0.78:
            power = (
                10.0 ** (self.below(34) - 10) if random() < 0.7 else 2.0 ** (self.below(80) - 12)
            )
            value = power if random() < 0.2 else self._approach(power)
        elif kind < 0.83:
            value = self._approach(
                (self.below(10 ** (1 + self.below(3))) + 0.5) / 10 ** self.below(3)
            )
        elif kind < 0.9:
            value = self.word(self.dictionary.words.floats) or 0.0
            value = value if random() < 0.4 else self._approach(value)
        elif kind < 0.95 and (other := self.earlier(earlier, float)) is not None:
            return other if random() < 0.4 else self.nudge(other)
        else:
            bound = low if random() < 0.5 else high
            return bound if random() < 0.5 else self._approach(bound)
        return value if random() < 0.7 else -value

    def _between(self, low: float, high: float) -> float:
        low = low if low > -math.inf else min(high, 0.0) * 2 - 1e4
        high = high if high < math.inf else max(low, 0.0) * 2 + 1e4
        share = self.random()
        return low * (1 - share) + high * share

    def _approach(self, value: float) -> float:
        """A neighbouring double, or one that only some roundings take to the value."""
        direction = -1 if self.random() < 0.6 else 1
        kind = self.random()
        if kind < 0.15:
            return value
        if kind < 0.55:
            return math.nextafter(value, direction * math.inf)
        return value + direction * (abs(value) or 1) * self.random() * 10.0 ** -self.below(17)

    def nudge(self, value: float) -> float:
        kind = self.random()
        if kind < 0.35:
            return self._approach(value)
        if kind < 0.55:
            return value + self.pick((1.0, -1.0, 0.5, -0.5, 0.1, -0.1))
        if kind < 0.75:
            return value * self.pick((-1.0, 2.0, 0.5, 3.0, 10.0, 0.1, 1000.0, 0.001))
        if kind < 0.85:
            return value + (self.word(self.dictionary.words.floats) or 0.0) * self.pick((1, -1))
        return round(value, self.below(4)) if abs(value) < 1e300 else value / 2
