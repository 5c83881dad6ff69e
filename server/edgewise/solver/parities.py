"""Solves an equation in which each bit is an exclusive or of input bits, as a CRC's are."""

from collections.abc import Iterator
from itertools import islice

from edgewise.solver.graph import Query
from edgewise.solver.local_search import allowance
from edgewise.solver.points import Point

MAX_BITS = 96
LETTER_BITS = 5
"""Flipping only these keeps a printable character printable."""
PARITY_WORK = 60_000

Bit = tuple[int, int, int]
"""A variable, a place in it if it is a text, and a mask."""


def _bits(point: Point, support: int) -> Iterator[Bit]:
    """From the end of the input, on which the least else depends."""
    for index in reversed(point.graph.variables(support)):
        domain, value = point.graph.domains[index], point.variable(index)
        if domain.is_text:
            width = 8 if domain.kind == "bytes" else LETTER_BITS
            places = reversed(range(len(value)))
            yield from ((index, place, 1 << bit) for place in places for bit in range(width))
        elif domain.kind == "integer":
            masks = [1 << bit for bit in range(64)]
            yield from ((index, 0, m) for m in masks if domain.nearest(value ^ m) == value ^ m)


def _flipped(point: Point, bits: list[Bit]) -> Point:
    for index, place, mask in bits:
        value = point.variable(index)
        if isinstance(value, str):
            changed = value[:place] + chr(ord(value[place]) ^ mask) + value[place + 1 :]
        else:
            changed = value ^ mask
        point = point.assign(index, point.graph.domains[index].nearest(changed))
    return point


def by_parities(start: Point, query: Query) -> Point | None:
    """A point that meets the target, by Gaussian elimination on what each input bit changes."""
    graph, (term, wanted) = start.graph, query.target
    if graph.operators[term] != "eq" or not wanted:
        return None

    def gap(bits: list[Bit]) -> int:
        left, right = _flipped(start, bits).operands(term)
        return (left ^ right) % (1 << MAX_BITS) if type(left) is type(right) is int else 0

    basis: list[tuple[int, set[Bit]]] = []

    def reduced(change: int, bits: set[Bit]) -> tuple[int, set[Bit]]:
        for row, sources in basis:
            if change ^ row < change:
                change, bits = change ^ row, bits ^ sources
        return change, bits

    with allowance(start.budget, PARITY_WORK):
        first = gap([])
        for bit in islice(_bits(start, graph.supports[term]), MAX_BITS):
            change, bits = reduced(gap([bit]) ^ first, {bit})
            if len(basis) < 8 and len(bits) > 1 and gap(sorted(bits)) ^ first != change:
                return None  # The bits do not act apart, so a product or a sum is involved.
            basis += [(change, bits)] * bool(change)
            rest, bits = reduced(first, set())
            if not rest:
                point = _flipped(start, sorted(bits))
                return point if point.meets([query.target]) else None
    return None
