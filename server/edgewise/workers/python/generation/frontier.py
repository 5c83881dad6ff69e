"""The ways in which an admitted execution can go further than all before it."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from itertools import filterfalse
from typing import TYPE_CHECKING

from edgewise.workers.python.generation.novelty import Novelty

if TYPE_CHECKING:
    from edgewise.workers.python.edges.sites import FunctionSite

MOST_FINDS_BEHIND_A_GATE = 24
MOST_REFUSALS = 4
MOST_ENDINGS = 12
"""A test file that holds the code under test too has many. The later ones count as one."""


class Ending:
    """The executions whose check ended in one way.

    A check often gives up on an input that the code refuses, and then tests none of what that
    input passed. So whether a probe is new, or rare, is judged for each ending apart.
    """

    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.totals: Counter[int] = Counter()
        self.unflushed: list[int] = []
        """The distinct probes of each execution that is not yet in the totals."""


class Frontier:
    def __init__(self) -> None:
        self.endings: defaultdict[tuple[int, int], Ending] = defaultdict(Ending)
        self._novelty = Novelty()
        self._smallest: defaultdict[int, float] = defaultdict(lambda: math.inf)
        self._gates: dict[int, Novelty] = {}
        self._of_check: dict[int, bool] = {}
        """The edges of the test's own file, each with whether it handles an exception."""

    def ending_of(self, passes: Counter[int]) -> Ending:
        own = self._of_check.keys() & passes.keys()
        refusals = sum([passes[probe] for probe in own if self._of_check[probe]])
        key = max(own, default=0), min(refusals, MOST_REFUSALS)
        fits = key in self.endings or len(self.endings) < MOST_ENDINGS
        return self.endings[key if fits else (0, 0)]

    def advance(self, passes: Counter[int], size: int, ending: Ending) -> list[int]:
        """The probes for whose sake an input is worth keeping."""
        rare = self._novelty.new_probes(passes) + self._smaller_way_to(passes, size)
        ending.unflushed += passes
        if not ending.seen.issuperset(passes):
            rare += filterfalse(ending.seen.__contains__, passes)
            ending.seen.update(passes)
        if self._gates and not passes.keys().isdisjoint(self._gates):
            rare += self._new_behind_gates(passes)
        return rare

    def add_gate(self, probe: int) -> None:
        """Code that other inputs cover is explored again by those that pass a hard-won edge."""
        self._gates[probe] = Novelty()

    def add_check(self, function: FunctionSite) -> None:
        self._of_check |= {edge["id"]: edge["kind"] == "handler" for edge in function["edges"]}

    def _smaller_way_to(self, passes: Counter[int], size: int) -> list[int]:
        """Probes that only larger inputs had reached. Small seeds are better seeds."""
        smallest, enough = self._smallest, 1.3 * size + 1
        if max(map(smallest.__getitem__, passes), default=0) <= enough:
            return []
        bettered = [probe for probe in passes if smallest[probe] > enough]
        smallest.update(dict.fromkeys(bettered, size))
        return bettered

    def _new_behind_gates(self, passes: Counter[int]) -> list[int]:
        gates = sorted(self._gates.keys() & passes.keys())
        new = [gate for gate in gates if self._gates[gate].new_probes(passes)]
        for gate in new:
            if self._gates[gate].finds > MOST_FINDS_BEHIND_A_GATE:
                del self._gates[gate]
        return new
