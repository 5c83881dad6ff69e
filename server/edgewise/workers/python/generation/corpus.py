"""The inputs kept for mutation, and which of them to mutate next."""

from __future__ import annotations

import bisect
import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from edgewise.workers.python.adapter.fast_data import FORCED
from edgewise.workers.python.generation.integers import FEW

if TYPE_CHECKING:
    from edgewise.workers.python.adapter.fast_data import FastData, Limit

MOST_SEEDS = 3000
MOST_DONORS = 64


class Seed:
    def __init__(
        self,
        data: FastData,
        rare_probes: Iterable[int],
        totals: Counter[int],
        work: float,
        weight: float,
    ) -> None:
        self.values = data.values
        self.limits = data.limits
        self.free = [index for index, limit in enumerate(data.limits) if limit is not FORCED]
        self.scalars = [index for index in self.free if data.limits[index][0] != "boolean"]
        self.switches = [index for index in self.free if _is_switch(data.limits[index])]
        """Choices that may decide what is drawn next."""
        self.spans = [span for span in dict.fromkeys(data.choice_spans) if span[2] > span[1]]
        self.rare_probes = tuple(rare_probes)
        self.totals = totals
        """How many executions like it have passed each probe."""
        self.size = data.length
        self.weight = weight / (work + 2 * self.size)
        self.picks = 0


def _is_switch(limit: Limit) -> bool:
    is_bounded = limit[0] == "integer" and None not in limit
    return bool(limit[0] == "boolean" or (is_bounded and 0 < limit[2] - limit[1] < FEW))


class Corpus:
    def __init__(self, random: Callable[[], float]) -> None:
        self.seeds: list[Seed] = []
        self.donors: dict[int, list[list[Any]]] = {}
        """Runs of choices by the label of the strategy that drew them."""
        self.fresh_share = 0.5
        """Of inputs. The more shapes the code tells apart, the less a fresh input can do."""
        self._random = random
        self._totals: list[float] = []
        self._picks_left = 0

    def add(self, seed: Seed) -> None:
        if len(self.seeds) >= MOST_SEEDS:
            self.seeds.sort(key=self._promise, reverse=True)
            del self.seeds[MOST_SEEDS // 2 :]
            self._picks_left = 0
        self.seeds.append(seed)
        self.fresh_share = 0.2 + 0.3 / (1 + len(self.seeds) / 100)
        self._totals.append(self._totals[-1] + self._promise(seed) if self._totals else 0.0)
        for label, start, end in seed.spans[:MOST_DONORS]:
            donors = self.donors.setdefault(label, [])
            if len(donors) < MOST_DONORS:
                donors.append(seed.values[start:end])
            else:
                donors[int(self._random() * MOST_DONORS)] = seed.values[start:end]

    def pick(self) -> Seed:
        if self._picks_left <= 0:
            self._totals = list(itertools.accumulate(map(self._promise, self.seeds)))
            self._picks_left = 32 + 2 * len(self.seeds)
        self._picks_left -= 1
        seed = self.seeds[bisect.bisect_left(self._totals, self._random() * self._totals[-1])]
        seed.picks += 1
        return seed

    def _promise(self, seed: Seed) -> float:
        """Small, quick, little-used seeds that reach rarely reached code come first."""
        rarest = min(map(seed.totals.__getitem__, seed.rare_probes), default=1000)
        return float(seed.weight / ((rarest + 4) * (seed.picks + 16)) ** 0.5)
