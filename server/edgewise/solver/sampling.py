"""Solves by trying values: all of them where there are few, or else random ones."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from edgewise.solver.domains import Domain
from edgewise.solver.graph import Query
from edgewise.solver.local_search import allowance
from edgewise.solver.points import Point

NEARBY = 40


def every_point(start: Point, query: Query, most: int) -> Iterator[Point] | None:
    """None if the query's variables have more combinations than that."""
    involved = start.graph.variables(query.path.support)
    options: list[Sequence[int]] = []
    for domain in (start.graph.domains[index] for index in involved):
        if domain.kind == "boolean":
            options.append((False, True))
        elif domain.kind != "integer" or None in (domain.low, domain.high):
            return None
        else:
            options.append(range(domain.low, min(domain.high, domain.low + most) + 1))
    if math.prod(map(len, options)) > most:
        return None
    assignments = (dict(zip(involved, values, strict=True)) for values in product(*options))
    return (Point(start.graph, start.budget, changes) for changes in assignments)


def sample(starts: list[Point], query: Query, random: Random, work: int) -> Point | None:
    """Favours each domain's ends. Calendars yield to this sooner than to z3."""
    graph = starts[0].graph
    involved = graph.variables(query.path.support)
    integers = [index for index in involved if graph.domains[index].kind == "integer"]
    constraints = list(query.constraints)
    with allowance(starts[0].budget, work):
        while integers:
            point = random.choice(starts)
            for index in random.sample(integers, random.randint(1, min(len(integers), 8))):
                point = point.assign(
                    index, _draw(graph.domains[index], point.variable(index), random)
                )
            broken = next((pair for pair in constraints if not point.meets([pair])), None)
            if broken is None:
                return point
            # What failed once is likely to fail again, so it is tried first.
            constraints.remove(broken)
            constraints.insert(0, broken)
    return None


def _draw(domain: Domain, now: int, random: Random) -> int:
    low = now - 2**32 if domain.low is None else domain.low
    high = now + 2**32 if domain.high is None else domain.high
    inset = random.choice((0, 0, 1, 2, 3))
    guess = random.choice(
        (
            low + inset,
            high - inset,
            random.randint(low, high),
            now + random.randint(-NEARBY, NEARBY),
        )
    )
    return max(low, min(guess, high))
