"""What makes an execution worth keeping."""

from __future__ import annotations

from collections import Counter
from itertools import filterfalse

Feature = tuple[int, int]
"""A probe and, roughly, how often one execution passed it."""


class _RoughCounts(dict[int, int]):
    def __missing__(self, count: int) -> int:
        self[count] = count if count < 5 else min(2 + count.bit_length(), 10)
        return self[count]


_rough = _RoughCounts().__getitem__


class Novelty:
    """Tells whether an execution passed a probe a new number of times, roughly speaking."""

    def __init__(self) -> None:
        self.finds = 0
        self._seen: set[Feature] = set()

    def new_probes(self, passes: Counter[int]) -> list[int]:
        features = zip(passes, map(_rough, passes.values()), strict=True)
        new = list(filterfalse(self._seen.__contains__, features))
        if not new:
            return []
        self._seen.update(new)
        self.finds += 1
        return sorted(probe for probe, _ in new)
