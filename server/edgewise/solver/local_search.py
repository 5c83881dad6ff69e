"""Solves a query without z3: meet the target, then repair what that broke."""

import heapq
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, islice
from operator import itemgetter

from edgewise.solver.graph import Query
from edgewise.solver.moves import moves
from edgewise.solver.points import Budget, Exhausted, Point

MAX_TURNS = 64
MOVES_PER_TURN = 5
MAX_BROKEN = 4
"""Points that break more constraints than this are all alike, so the rest are not evaluated."""


@dataclass
class Found:
    solutions: list[Point] = field(default_factory=list)
    misses: list[tuple[int, Point]] = field(default_factory=list)
    """The points that meet the target but not the whole path, with how much of it they break."""

    @property
    def nearest(self) -> list[Point]:
        return [point for _, point in sorted(self.misses, key=itemgetter(0))]


@contextmanager
def allowance(budget: Budget, work: int) -> Iterator[None]:
    """Leaves the block quietly once it has done this much work."""
    budget.limit = budget.work + work
    try:
        with suppress(Exhausted):
            yield
    finally:
        budget.limit = float("inf")


def search(start: Point, query: Query, work: int, solutions: int = 1) -> Found:
    found = Found()
    with allowance(start.budget, work):
        _search(start, query, solutions, found)
    return found


def _search(start: Point, query: Query, solutions: int, found: Found) -> None:
    """Best first. Each turn takes only a few of a point's moves, and the rest wait for another."""
    serial, constraints = count(), query.constraints
    frontier: list[tuple[int, int, int, Iterator[Point]]] = []
    seen: set[frozenset[tuple[int, object]]] = set()

    def consider(point: Point, depth: int) -> None:
        identity = frozenset(point.changes.items())
        if identity in seen:
            return
        seen.add(identity)
        unmet = (pair for pair in constraints if point.value(pair[0]) is not pair[1])
        broken = list(islice(unmet, MAX_BROKEN))
        if not broken:
            found.solutions.append(point)
            return
        on_target = broken[0] != query.target
        if on_target:
            found.misses.append((len(broken), point))
        term, wanted = broken[0]
        proposals = (each for each in moves(point, term, wanted) if each.value(term) is wanted)
        cost = len(broken) + 2 * (not on_target) + depth
        heapq.heappush(frontier, (cost, next(serial), depth, proposals))

    consider(start, 0)
    for _ in range(MAX_TURNS):
        if found.solutions or not frontier:
            return
        cost, _, depth, proposals = heapq.heappop(frontier)
        for taken, proposal in enumerate(proposals, 1):
            consider(proposal, depth + 1)
            if len(found.solutions) >= solutions:
                return
            if taken == MOVES_PER_TURN:
                heapq.heappush(frontier, (cost + 1, next(serial), depth, proposals))
                break
