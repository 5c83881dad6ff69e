"""Solves a query without z3: meet the target, then repair what that broke."""

import heapq
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, islice

from edgewise.solver.graph import Query
from edgewise.solver.moves import moves
from edgewise.solver.points import Budget, Exhausted, Point

MAX_REPAIRS = 24
MAX_BROKEN = 4
"""Points that break more constraints than this are all alike, so the rest are not evaluated."""


@dataclass
class Found:
    solutions: list[Point] = field(default_factory=list)
    near: Point | None = None
    """Of the points that meet the target but not the whole path, the one that breaks least."""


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
    serial = count()
    frontier: list[tuple[int, int, Point, tuple[int, bool]]] = []
    seen: set[frozenset[tuple[int, object]]] = set()
    constraints = query.constraints
    fewest = MAX_BROKEN + 1

    def consider(point: Point) -> None:
        nonlocal fewest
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
        if on_target and len(broken) < fewest:
            fewest, found.near = len(broken), point
        heapq.heappush(
            frontier, (len(broken) + 2 * (not on_target), next(serial), point, broken[0])
        )

    consider(start)
    for _ in range(MAX_REPAIRS):
        if found.solutions or not frontier:
            return
        _, _, point, (term, wanted) = heapq.heappop(frontier)
        for proposal in moves(point, term, wanted):
            if proposal.value(term) is wanted:
                consider(proposal)
            if len(found.solutions) >= solutions:
                return
