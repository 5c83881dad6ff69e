"""Finds where a test changes as one number moves, to the last unit or ULP."""

from collections.abc import Callable, Iterator
from typing import Any

from edgewise.solver.points import Point

INTEGER_STRIDES = (0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 40, 48, 64, 96, 128, 256, 1030)
FLOAT_STRIDES = (0, 2, 24, 44, 48, 50, 51, 52, 53, 54, 55, 56, 58, 60, 61, 62, 63, 64)
MAX_VARIABLES = 6

Test = Callable[[Point], Any]


def crossings(point: Point, support: int, test: Test) -> Iterator[tuple[Point, Point]]:
    """Pairs of neighbours: the last at which the test is as it is now, and the first past it."""
    graph = point.graph
    numbers = [index for index in graph.variables(support) if graph.domains[index].is_number]
    for index in reversed(numbers[-MAX_VARIABLES:]):
        start = point
        if (value := point.variable(index)) != value:
            start = point.assign(index, graph.domains[index].at(0))
        towards_zero = -1 if start.variable(index) > 0 else 1
        for direction in (towards_zero, -towards_zero):
            if pair := _cross(start, index, direction, test):
                yield pair


def _cross(point: Point, index: int, direction: int, test: Test) -> tuple[Point, Point] | None:
    domain = point.graph.domains[index]
    outcome = test(point)
    origin = near = domain.rank(point.variable(index))
    inside = point
    for stride in FLOAT_STRIDES if domain.kind == "float" else INTEGER_STRIDES:
        value = domain.at(origin + (direction << stride))
        if value is None or (far := domain.rank(value)) == near:
            if value in (domain.low, domain.high):
                return None
            continue
        outside = point.assign(index, value)
        if test(outside) != outcome:
            break
        near, inside = far, outside
    else:
        return None
    while abs(far - near) > 1:
        middle = (near + far) // 2
        probe = point.assign(index, domain.at(middle))
        if test(probe) == outcome:
            near, inside = middle, probe
        else:
            far, outside = middle, probe
    return inside, outside


def order(left: Any, right: Any) -> int | None:
    """-1, 0 or 1; None if either is undefined or they are unordered."""
    if left is None or right is None or left != left or right != right:
        return None
    return int(left > right) - int(left < right)
