"""The changes that a local search tries, to give a condition its wanted outcome."""

import math
import string
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from edgewise.solver import linear
from edgewise.solver.bisection import crossings, order
from edgewise.solver.points import Point
from edgewise.solver.reaching import approach, assigned, reach
from edgewise.solver.text_inverses import variations

SPECIAL_FLOATS = (math.nan, math.inf, -math.inf, 0.0, -0.0, 1.0, 1.7e308, -1.7e308, 5e-324)
PERIODIC = ("mod", "rem", "ordinal", "digits", "and", "lookup")
"""Where these occur, trying a variable's neighbours often succeeds when bisection cannot."""
SCAN = 32
WIDE = 8
"""Of more variables than this, one alone seldom has the range to meet a condition."""
MAX_CYCLES = 6
ROUNDINGS = ("floor", "ceil", "round", "round_up")
LOGARITHMS = ("log", "log2", "log10")
STEPS = ("trunc", "floor", "ceil")


def moves(point: Point, term: int, wanted: bool) -> Iterator[Point]:
    """Ways to give a condition its wanted outcome, the most direct first."""
    graph = point.graph
    cone = graph.cone([term])
    periodic = any(graph.operators[part] in PERIODIC for part in cone)
    if periodic and wanted and graph.operators[term] == "eq":
        yield from _check_digits(point, term)
    direct, together = islice(reach(point, term, wanted), 40), linear.balanced(point, term)
    is_wide = graph.supports[term].bit_count() > WIDE
    yield from chain(together, direct) if is_wide else chain(direct, together)
    yield from _at_ends(point, cone)
    if graph.operators[term] == "eq" and wanted:
        for pair in crossings(point, graph.supports[term], lambda p: order(*p.operands(term))):
            yield pair[1]
    else:
        for pair in crossings(point, graph.supports[term], lambda p: p.value(term)):
            yield pair[1]
    # Arithmetic in cycles tends to go wrong on the last or first step of one.
    for remainder in [part for part in cone if graph.operators[part] in ("mod", "rem")][
        :MAX_CYCLES
    ]:
        if period := point.operands(remainder)[1]:
            for extreme in (period - 1, 0):
                yield from islice(reach(point, remainder, extreme), 2)
    for index in graph.variables(graph.supports[term]):
        domain = graph.domains[index]
        guesses: Iterable[Any] = ()
        if domain.kind == "float":
            guesses = SPECIAL_FLOATS
        elif domain.is_text:
            guesses = variations(point.variable(index))
        elif domain.is_number and periodic:
            now = point.variable(index)
            guesses = (now + sign * step for step in range(1, SCAN) for sign in (1, -1))
            guesses = (guess for guess in guesses if domain.nearest(guess) == guess)
        for guess in guesses:
            yield from assigned(point, index, guess)
    # A logarithm that is rounded goes wrong at only some of the powers.
    for part in [part for part in cone if graph.operators[part] in LOGARITHMS][:1]:
        for rounded in [t for t in cone if t > part and graph.operators[t] in STEPS][:1]:
            for step in range(1, SCAN):
                yield from approach(point, graph.arguments[rounded][0], step)


def _check_digits(point: Point, term: int) -> Iterator[Point]:
    """A checksum is best mended at the end of its text, on which the least else depends."""
    graph = point.graph
    if any(graph.operators[side] in ("mod", "rem") for side in graph.arguments[term]):
        for index in graph.variables(graph.supports[term]):
            if graph.domains[index].is_text and (text := point.variable(index))[-1:].isdigit():
                for digit in string.digits:
                    yield from assigned(point, index, text[:-1] + digit)


def _at_ends(point: Point, cone: list[int]) -> Iterator[Point]:
    """Wrapping tends to go wrong at the ends of its range, and rounding at its first step."""
    graph = point.graph
    widths = [point.operands(part)[1] for part in cone if graph.operators[part] == "signed"]
    wrapped = [part for part in cone if widths and graph.operators[part] in ("signed", "xor")]
    for part in reversed(wrapped[-MAX_CYCLES:]):
        yield from islice(reach(point, part, -(1 << (widths[-1] - 1))), 3)
    for part in [part for part in cone if graph.operators[part] in ROUNDINGS][:MAX_CYCLES]:
        yield from approach(point, part, 0.5)
