"""What every kind of generator draws on."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

from edgewise.workers.python.generation.dictionary import Dictionary

Item = TypeVar("Item")


class Source:
    def __init__(self, random: Random, dictionary: Dictionary) -> None:
        self.random = random.random
        self.bits = random.getrandbits
        self.dictionary = dictionary

    def below(self, count: int) -> int:
        if count < 1 << 30:
            return int(self.random() * count)
        return self.bits(count.bit_length() + 16) % count

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def word(self, shelves: list[list[Item]]) -> Item | None:
        return self.pick(self.pick(shelves)) if shelves else None

    def earlier(self, values: Sequence[Any], kind: type[Item]) -> Item | None:
        """A value of this type that the same input already holds, if one turns up quickly."""
        if values:
            for _ in range(3):
                if type(value := values[int(self.random() * len(values))]) is kind:
                    return value
        return None
