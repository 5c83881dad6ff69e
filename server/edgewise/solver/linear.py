"""Moves that treat an integer term as linear in its variables, by measuring its slopes."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations

from edgewise.solver.points import Point

MAX_VARIABLES = 64
MAX_PAIRED = 4


def _slopes(
    point: Point, support: int, measure: Callable[[Point], int | None], most: int
) -> dict[int, int]:
    """How far an integer moves with a step of each of the last integer variables."""
    slopes, value = {}, measure(point)
    for index in point.graph.variables(support)[-most:]:
        if point.graph.domains[index].kind == "integer":
            moved = measure(point.assign(index, point.variable(index) + 1))
            if moved is not None and value is not None and moved != value:
                slopes[index] = moved - value
    return slopes


def _multipliers(slope: int, wanted: int, modulus: int) -> tuple[int, int]:
    """The two numbers nearest to zero whose product with the slope has the wanted residue."""
    shared = math.gcd(slope, modulus)
    period = abs(modulus) // shared
    step = wanted // shared * pow(slope // shared, -1, period) % period
    return step, step - period


def _moved(point: Point, index: int, step: int) -> Point:
    return point.assign(index, point.graph.domains[index].nearest(point.variable(index) + step))


def with_residue(point: Point, term: int, wanted: int, modulus: int) -> Iterator[Point]:
    slopes = _slopes(point, point.graph.supports[term], lambda p: p.value(term), MAX_PAIRED)
    for index, slope in slopes.items():
        if abs(slope) > 1:
            for step in _multipliers(slope, wanted - point.value(term), modulus):
                yield _moved(point, index, step)


def balanced(point: Point, comparison: int) -> Iterator[Point]:
    """Brings the sides of a comparison level, or one apart, where no one variable can."""

    def gap(at: Point) -> int | None:
        left, right = at.operands(comparison)
        return left - right if type(left) is int and type(right) is int else None

    support = point.graph.supports[comparison]
    is_comparison = point.graph.operators[comparison] in ("eq", "lt", "le")
    if not is_comparison or support.bit_count() < 2 or (excess := gap(point)) is None:
        return
    slopes = _slopes(point, support, gap, MAX_VARIABLES)
    is_equation = point.graph.operators[comparison] == "eq"
    # Each variable takes what its bounds allow, and the finest come last to take the remainder.
    for rest in (excess,) if is_equation else (excess, excess - 1, excess + 1):
        spread = point
        for index in sorted(slopes, key=lambda each: -abs(slopes[each])):
            if step := -rest // slopes[index] if abs(rest) >= abs(slopes[index]) else 0:
                spread = _moved(spread, index, step)
                rest += slopes[index] * (spread.variable(index) - point.variable(index))
        yield spread
    last = list(slopes.items())[::-1][:MAX_PAIRED] if is_equation else []
    for (first, a), (second, b) in combinations(last, 2):
        for step in _multipliers(a, -excess, b):
            yield _moved(_moved(point, first, step), second, -((excess + a * step) // b))
