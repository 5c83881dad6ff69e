"""Proposes changes that give a term a wanted value, by working back from it to the variables.

Proposals are guesses: the search evaluates each one.
"""

import math
import string
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import chain, islice, product
from typing import Any

from edgewise.solver import linear
from edgewise.solver.bisection import crossings, order
from edgewise.solver.codings import CODING_INVERSES
from edgewise.solver.number_inverses import NUMBER_INVERSES
from edgewise.solver.operators import apply
from edgewise.solver.pattern_inverses import PATTERN_INVERSES
from edgewise.solver.points import Point
from edgewise.solver.text_inverses import TEXT_INVERSES, cuts, variations

INVERSES = NUMBER_INVERSES | TEXT_INVERSES | PATTERN_INVERSES | CODING_INVERSES
SPECIAL_FLOATS = (math.nan, math.inf, -math.inf, 0.0, -0.0, 1.0, 1.7e308, -1.7e308, 5e-324)
SPELLINGS = ("digits", "fixed", "fixed_away", "shortest", "shortest_bare", "formatted")
PERIODIC = ("mod", "rem", "ordinal", "digits", "and", "lookup")
"""Where these occur, trying a variable's neighbours often succeeds when bisection cannot."""
SCAN = 32
WIDE = 8
"""Of more variables than this, one alone seldom has the range to meet a condition."""
MAX_CYCLES = 6
ROUNDINGS = ("floor", "ceil", "round", "round_up")
LOGARITHMS = ("log", "log2", "log10")
STEPS = ("trunc", "floor", "ceil")
FACTOR_BANDS = ((0, 2_000), (2_000, 65_536))
"""Trial division pays for the second band only if the first did not help."""
MAX_DEPTH = 100
STEP_WORK = 3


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
            yield from _assigned(point, index, guess)
    # A logarithm that is rounded goes wrong at only some of the powers.
    for part in [part for part in cone if graph.operators[part] in LOGARITHMS][:1]:
        for rounded in [t for t in cone if t > part and graph.operators[t] in STEPS][:1]:
            for step in range(1, SCAN):
                yield from _approach(point, graph.arguments[rounded][0], step)


def _check_digits(point: Point, term: int) -> Iterator[Point]:
    """A checksum is best mended at the end of its text, on which the least else depends."""
    graph = point.graph
    if any(graph.operators[side] in ("mod", "rem") for side in graph.arguments[term]):
        for index in graph.variables(graph.supports[term]):
            if graph.domains[index].is_text and (text := point.variable(index))[-1:].isdigit():
                for digit in string.digits:
                    yield from _assigned(point, index, text[:-1] + digit)


def _at_ends(point: Point, cone: list[int]) -> Iterator[Point]:
    """Wrapping tends to go wrong at the ends of its range, and rounding at its first step."""
    graph = point.graph
    widths = [point.operands(part)[1] for part in cone if graph.operators[part] == "signed"]
    wrapped = [part for part in cone if widths and graph.operators[part] in ("signed", "xor")]
    for part in reversed(wrapped[-MAX_CYCLES:]):
        yield from islice(reach(point, part, -(1 << (widths[-1] - 1))), 3)
    for part in [part for part in cone if graph.operators[part] in ROUNDINGS][:MAX_CYCLES]:
        yield from _approach(point, part, 0.5)


def _assigned(point: Point, index: int, wanted: Any) -> Iterator[Point]:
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
        yield from _assigned(point, graph.variable_of(term), wanted)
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
                yield from _approach(point, argument, value)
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


def _approach(point: Point, term: int, wanted: float) -> Iterator[Point]:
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
