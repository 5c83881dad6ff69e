"""Cutting text that reached a new edge short at every place, and leaving out each character.

That is where parsers stumble, and it makes seeds smaller. Chance would take far longer to do it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edgewise.workers.python.generation.corpus import Seed

LONGEST_TEXT = 32
MOST_TEXTS = 3


class Sweeps:
    def __init__(self) -> None:
        self._pending: list[Iterator[list[Any]]] = []
        self._tried: set[tuple[int, str | bytes]] = set()

    def add(self, seed: Seed) -> None:
        places = [index for index in seed.scalars if isinstance(seed.values[index], (str, bytes))]
        if len(places) <= MOST_TEXTS:
            self._pending += (self._variants(seed.values, index) for index in places)

    def next(self) -> list[Any] | None:
        """The choices of a variant of the newest seed that has any left."""
        while self._pending:
            if variant := next(self._pending[-1], None):
                return variant
            self._pending.pop()
        return None

    def _variants(self, values: list[Any], index: int) -> Iterator[list[Any]]:
        text = values[index]
        places = range(1, len(text) if len(text) <= LONGEST_TEXT else 0)
        cut, thinned = (text[:at] for at in places), (text[: at - 1] + text[at:] for at in places)
        for variant in (*cut, *thinned):
            if (index, variant) not in self._tried:
                self._tried.add((index, variant))
                yield [*values[:index], variant, *values[index + 1 :]]
