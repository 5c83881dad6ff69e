"""What makes an execution worth keeping."""

from __future__ import annotations

from collections import Counter

Feature = tuple[int, int]
"""A probe and how often one execution passed it."""


class Novelty:
    """Tells whether an execution passed a probe a new number of times, roughly speaking."""

    def __init__(self) -> None:
        self.finds = 0
        self._exact: set[Feature] = set()
        self._rough: set[Feature] = set()

    def new_probes(self, passes: Counter[int]) -> list[int]:
        if self._exact.issuperset(passes.items()):
            return []
        unseen = passes.items() - self._exact
        self._exact |= unseen
        rough = {(probe, _rough(count)) for probe, count in unseen} - self._rough
        self._rough |= rough
        self.finds += bool(rough)
        return sorted(probe for probe, _ in rough)


def _rough(count: int) -> int:
    return count if count < 5 else min(2 + count.bit_length(), 10)
