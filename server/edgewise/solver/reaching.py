"""Gives a term a wanted value, by working back from it to the variables.

Proposals are guesses: the search evaluates each one.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice, product
from typing import Any

from edgewise.solver import linear
from edgewise.solver.bisection import crossings, order
from edgewise.solver.codings import CODING_INVERSES
from edgewise.solver.number_inverses import NUMBER_INVERSES
from edgewise.solver.operators import apply
from edgewise.solver.pattern_inverses import PATTERN_INVERSES
from edgewise.solver.points import Point
from edgewise.solver.string_hashes import with_hash
from edgewise.solver.text_inverses import TEXT_INVERSES, cuts, variations

INVERSES = NUMBER_INVERSES | TEXT_INVERSES | PATTERN_INVERSES | CODING_INVERSES
SPELLINGS = ("digits", "fixed", "fixed_away", "shortest", "shortest_bare", "formatted")
FACTOR_BANDS = ((0, 2_000), (2_000, 65_536))
"""Trial division pays for the second band only if the first did not help."""
MAX_DEPTH = 100
STEP_WORK = 3


def assigned(point: Point, index: int, wanted: Any) -> Iterator[Point]:
    value = point.graph.domains[index].nearest(wanted)
    if value is not None:
        yield point.assign(index, value)


def reach(point: Point, term: int, wanted: Any, depth: int = 0) -> Iterator[Point]:
    graph = point.graph
    if not graph.supports[term] or depth > MAX_DEPTH:
        return
    point.budget.spend(STEP_WORK)
    name, arguments = graph.operators[term], graph.arguments[term]
    if name == "var":
        yield from assigned(point, graph.variable_of(term), wanted)
    elif name == "not":
        yield from reach(point, arguments[0], not wanted, depth + 1)
    elif name in ("all", "any") and wanted == (name == "all"):
        yield from _reach_each(point, [(argument, wanted) for argument in arguments], depth)
    elif name in ("all", "any"):
        # A range is more often left at its top.
        for argument in reversed(arguments) if name == "all" else arguments:
            yield from islice(reach(point, argument, wanted, depth + 1), 6)
    elif None in (operands := point.operands(term)):
        return
    elif name == "concat":
        yield from _reach_parts(point, term, wanted, depth)
    elif name == "ordinal":
        if 1 <= wanted <= date.max.toordinal():
            fields = date.fromordinal(wanted).timetuple()[:3]
            yield from _reach_each(point, list(zip(arguments, fields, strict=True)), depth)
    else:
        if name in ("mod", "rem", "and", "signed") and not graph.supports[arguments[1]]:
            modulus = 1 << operands[1] if name == "signed" else operands[1] + (name == "and")
            if name != "and" or modulus & operands[1] == 0:
                yield from _reach_residue(point, arguments[0], wanted, modulus, depth)
        if name in ("add", "or"):
            yield from _reach_places(point, arguments, wanted, depth)
        if name == "le" and not wanted and graph.operators[arguments[1]] == "month_length":
            yield from _reach_february(point, arguments[0], arguments[1], depth)
        if name == "xor":
            yield from _unmix(point, arguments, wanted, depth)
        if name == "gcd" and wanted > 0:
            yield from _reach_multiples(point, arguments, wanted, depth)
        if name == "lookup":
            entries = graph.arguments[arguments[1]]
            for key, value in zip(entries[::2], entries[1::2], strict=True):
                if graph.supports[value] and point.value(key) == operands[0]:
                    yield from reach(point, value, wanted, depth + 1)
        if name == "member" and wanted:
            for member in graph.arguments[arguments[1]]:
                if isinstance(point.value(member), str) == isinstance(operands[0], str):
                    yield from reach(point, member, operands[0], depth + 1)
        for argument, value in _guesses(point, term, wanted, operands):
            yield from reach(point, argument, value, depth + 1)
            if name in SPELLINGS:
                yield from approach(point, argument, value)
        if name == "mul" and all(graph.supports[argument] for argument in arguments):
            yield from _reach_factors(point, arguments, wanted, depth)


def _reach_february(point: Point, day: int, month_length: int, depth: int) -> Iterator[Point]:
    """Days past the end of a month that a check of their digits alone lets through."""
    year, month = point.graph.arguments[month_length]
    now = point.value(year)
    for number in (30, 29):
        point = _meet_in_turn(point, [(month, 2), (day, number)], depth)
        yield point
    for step in (1, 2, 3):
        goals = [(year, now + step), (month, 2), (day, 29)]
        yield _meet_in_turn(point, goals, depth)


def _unmix(point: Point, sides: tuple[int, ...], wanted: int, depth: int) -> Iterator[Point]:
    """Solves `v ^ shifted(v)` for `v`: each round fixes more of its bits."""
    graph = point.graph

    def with_value(term: int, leaf: int, value: int, levels: int) -> Any:
        if term == leaf or not graph.supports[term]:
            return value if term == leaf else graph.values[term]
        if not levels or graph.operators[term] not in ("shl", "shr", "and", "signed"):
            return None
        operands = [with_value(each, leaf, value, levels - 1) for each in graph.arguments[term]]
        return apply(graph.operators[term], operands)

    for leaf, shifted in (sides, sides[::-1]):
        value = wanted
        for _ in range(64 if graph.supports[leaf] and graph.supports[shifted] else 0):
            point.budget.spend(STEP_WORK)
            if (mixed := with_value(shifted, leaf, value, 3)) is None:
                break
            if value ^ mixed == wanted:
                yield from reach(point, leaf, value, depth + 1)
                break
            value = wanted ^ mixed


def _reach_residue(
    point: Point, term: int, wanted: int, modulus: int, depth: int
) -> Iterator[Point]:
    """Solves a congruence by a modular inverse: of a factor, or of the slope in one variable."""
    graph = point.graph
    if not 1 < modulus < 1 << 512:
        return
    if graph.operators[term] == "mul":
        for unknown, factor in (graph.arguments[term], graph.arguments[term][::-1]):
            if math.gcd(known := point.value(factor), modulus) == 1:
                residue = wanted * pow(known, -1, modulus) % modulus
                yield from reach(point, unknown, residue, depth + 1)
                if graph.operators[unknown] == "var":
                    yield from reach(point, unknown, residue - modulus, depth + 1)
    yield from linear.with_residue(point, term, wanted, modulus)
    yield from with_hash(point, term, wanted, modulus)


def _reach_places(point: Point, sides: tuple[int, ...], wanted: int, depth: int) -> Iterator[Point]:
    """Shares a number between a scaled side and the rest, as its high digits and its low ones."""
    graph = point.graph
    for high, low in (sides, sides[::-1]):
        if graph.operators[high] in ("mul", "shl") and graph.supports[high] and graph.supports[low]:
            unit = apply(graph.operators[high], [1, point.operands(high)[1]])
            if unit and 0 <= point.value(low) < unit:
                goals = [(high, wanted - wanted % unit), (low, wanted % unit)]
                yield from islice(_reach_each(point, goals, depth), 4)


def _reach_factors(
    point: Point, factors: tuple[int, ...], wanted: int, depth: int
) -> Iterator[Point]:
    for low, high in FACTOR_BANDS:
        divisors = range(min(math.isqrt(abs(wanted)), high), low, -1)
        point.budget.spend(len(divisors) // 20)
        for small in [divisor for divisor in divisors if wanted % divisor == 0][:3]:
            for pair in ((small, wanted // small), (wanted // small, small)):
                yield from _reach_each(point, list(zip(factors, pair, strict=True)), depth)


def _reach_multiples(
    point: Point, sides: tuple[int, ...], divisor: int, depth: int
) -> Iterator[Point]:
    """Makes both sides multiples of the divisor, by factors that have nothing in common."""
    nearest = [point.value(side) // divisor for side in sides]
    nearby = [(nearest[0] + a, nearest[1] + b) for a, b in product((0, 1, -1), repeat=2)]
    for factors in [*[pair for pair in nearby if math.gcd(*pair) == 1][:2], (1, 2), (2, 1)]:
        goals = [(side, factor * divisor) for side, factor in zip(sides, factors, strict=True)]
        yield from _reach_each(point, goals, depth)


def _guesses(point: Point, term: int, wanted: Any, operands: list[Any]) -> list[tuple[int, Any]]:
    graph = point.graph
    name = graph.operators[term]
    guesses = []
    for place, argument in enumerate(graph.arguments[term]):
        if not graph.supports[argument]:
            continue
        values: list[Any] = []
        # An inverse raises where no argument can give the wanted value.
        with suppress(ArithmeticError, ValueError, TypeError, LookupError):
            if name in ("eq", "lt", "le"):
                values.extend(_compared(name, wanted, place, operands))
            elif place < len(inverses := INVERSES.get(name, ())):
                values.extend(inverses[place](wanted, *operands))
        point.budget.work += len(values)
        unique = dict.fromkeys(values)
        guesses += [(argument, value) for value in unique if value != operands[place]]
    if name == "eq":
        # It is easier to write a checksum than to change what it was computed from.
        guesses.sort(key=lambda guess: graph.depths[guess[0]])
    # Later operands tend to be shallower, and to have fewer earlier decisions resting on them.
    return guesses[::-1] if name in ("add", "xor") else guesses


def _compared(name: str, wanted: bool, place: int, operands: list[Any]) -> Iterator[Any]:
    """Values for one side of a comparison, at its boundary first."""
    own, other = operands[place], operands[1 - place]
    if wanted == (name != "lt"):
        yield other if isinstance(other, type(own)) else type(own)(other)
        if name == "eq":
            return
    if isinstance(own, str):
        if name != "eq" and len(other) == 1:
            yield chr(ord(other) + (-1 if wanted == (place == 0) else 1))
        yield from variations(other)
        return
    for direction in (1, -1) if name == "eq" else (-1 if wanted == (place == 0) else 1,):
        if isinstance(own, float):
            yield math.nextafter(other, direction * math.inf)
            yield float(other + direction)
        else:
            yield math.floor(other) + 1 if direction > 0 else math.ceil(other) - 1


def approach(point: Point, term: int, wanted: float) -> Iterator[Point]:
    support = point.graph.supports[term]
    if point.graph.operators[term] != "var":
        for pair in crossings(point, support, lambda p: order(p.value(term), wanted)):
            yield from reversed(pair)


def _reach_each(point: Point, goals: list[tuple[int, Any]], depth: int) -> Iterator[Point]:
    """Meets the goals one after another, with alternatives for the last that is unmet."""
    unmet = [(term, wanted) for term, wanted in goals if point.value(term) != wanted]
    if not unmet:
        return
    point = _meet_in_turn(point, unmet[:-1], depth)
    yield from reach(point, *unmet[-1], depth + 1)
    if len(unmet) > 1:
        yield point
    if len(unmet) < len(goals):
        # A goal that held at first, as any test of an empty slice does, may have been broken.
        yield _meet_in_turn(point, [unmet[-1], *goals], depth)


def _meet_in_turn(point: Point, goals: list[tuple[int, Any]], depth: int) -> Point:
    for term, wanted in goals:
        if point.value(term) != wanted:
            proposals = islice(reach(point, term, wanted, depth + 1), 8)
            point = next((p for p in proposals if p.value(term) == wanted), point)
    return point


def _reach_parts(point: Point, term: int, wanted: str, depth: int) -> Iterator[Point]:
    graph = point.graph
    parts, pending = [], [term]
    while pending:
        part = pending.pop()
        point.budget.spend(1)
        if graph.operators[part] == "concat":
            pending += reversed(graph.arguments[part])
        else:
            parts.append(part)
    texts = [point.value(part) for part in parts]
    fixed = [not graph.supports[part] for part in parts]
    for cut in dict.fromkeys(cuts(wanted, texts, fixed)):
        yield from _reach_each(point, list(zip(parts, cut, strict=True)), depth)
