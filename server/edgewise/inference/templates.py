"""The shapes that a hypothesis can take, and when the rows justify one.

A formula that merely fits is not enough. A bound must be reached and must come from the source,
an order must be tight, and a trait must be one that the inputs lack: the rest are accidents.
"""

import itertools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from edgewise.inference.formulas import Tree, num, plus, times
from edgewise.inference.scene import Column, Scene, Term

MIN_VARIETY = 4
"""Distinct values that a fact must span, or it may be an artefact of a few."""
MAX_FACTOR, MAX_OFFSET, MAX_SLACK = 1000, 10**6, 4
_MODULI = (8, 4, 2)
_NATURAL_LIMITS = (0, 1, 9, 127, 255, 2**16 - 1, 2**32 - 1)


@dataclass(frozen=True)
class Fit:
    formula: Tree
    family: str
    interest: float
    """How much a fact of this shape tends to tell a reader, up to 10."""


def fits(scene: Scene, constants: Sequence[int], traits: Sequence[str]) -> Iterator[Fit]:
    for column in scene.columns:
        if column.is_subject:
            yield from _kinds(column, scene)
            yield from _traits(column, scene, traits)
            yield from _copies(column, scene)
    varied = [term for term in scene.terms if term.variety >= MIN_VARIETY]
    pairs = [
        (first, second) if first.column.is_subject else (second, first)
        for first, second in itertools.combinations(varied, 2)
        if first.column.is_subject or second.column.is_subject
    ]
    exact = {pair: fit for pair in pairs for fit in _affine(*pair)}
    yield from exact.values()
    # A bound or an order on a term that an input fixes is a fact about that input.
    fixed = {subject for subject, other in exact if other.column.role == "input"}
    for term in scene.terms:
        if term.column.is_subject and not (term in fixed and term.column.role == "state"):
            yield from _lengths(term) if term.is_length else _bounds(term, scene, constants)
    for subject, other in pairs:
        if (subject, other) not in exact and subject not in fixed:
            yield from _orders(subject, other)
    for subject in varied:
        if subject.column.is_subject:
            others = [term for term in scene.terms if term is not subject and term.variety > 2]
            yield from _sums(subject, others)


def _kinds(column: Column, scene: Scene) -> Iterator[Fit]:
    if column.role != "result":
        return
    if column.kinds == {"null"}:
        yield Fit(("null", column.tree), "null", 5.5)
    elif "null" not in column.kinds:
        yield Fit(("not-null", column.tree), "null", 5.5)
        if len(column.types) == 1 and None not in column.contents and column.variety >= MIN_VARIETY:
            yield Fit(("type", column.tree, ("name", column.cells[0].type)), "type", 5.2)


def _traits(column: Column, scene: Scene, traits: Sequence[str]) -> Iterator[Fit]:
    if None in column.contents or len(column.types) > 1:
        return
    for trait in traits:
        outcomes = [cell.traits.get(trait) for cell in column.cells]
        if False in outcomes:
            continue
        for source in scene.inputs:
            mended = {
                cell.content
                for cell, given in zip(column.cells, source.cells, strict=True)
                if trait in cell.traits and given.traits.get(trait) is False
            }
            if len(mended) >= MIN_VARIETY:
                yield Fit((trait, column.tree), "trait", 7)
                return


def _copies(column: Column, scene: Scene) -> Iterator[Fit]:
    is_whole = column.kinds in ({"sized"}, {"record"}) and None not in column.contents
    if is_whole and column.variety >= MIN_VARIETY:
        same = "alike" if any(cell.by_identity for cell in column.cells) else "eq"
        for source in scene.inputs:
            if source is not column and source.contents == column.contents:
                yield Fit((same, column.tree, source.tree), "equality", 8.5)


def _lengths(term: Term) -> Iterator[Fit]:
    if term.column.variety < 2 * MIN_VARIETY:
        return
    if term.variety == 1:
        # Elsewhere a fixed length mostly shows how small the inputs were.
        if term.column.role == "result" and not term.column.cells[0].has_fixed_length:
            yield Fit(("eq", term.tree, num(term.values[0])), "length", 6.5)
    elif term.variety > MIN_VARIETY:
        for modulus in _MODULI:
            if all(value % modulus == 0 for value in term.values):
                yield Fit(("eq", ("mod", term.tree, num(modulus)), num(0)), "length", 6)
                return


def _bounds(term: Term, scene: Scene, constants: Sequence[int]) -> Iterator[Fit]:
    values = term.values
    if term.variety < 3 or any(value != value for value in values):
        return
    if all(cell.drawn for cell in term.column.cells):
        return  # An input that was only handed on has the bounds of the domain.
    least, most = min(values), max(values)
    low = _limit(term, least, [-1, 0, 1, *constants])
    ceilings = [*_NATURAL_LIMITS, *constants, *(c - 1 for c in constants if term.is_whole)]
    high = _limit(term, most, ceilings)
    if high is not None and low is None and least >= 0:
        low = 0
    if low is not None and high is not None:
        yield Fit(("between", num(low), term.tree, num(high)), "scalar", 6.5)
    elif term.variety >= MIN_VARIETY:
        given = [t for t in scene.terms if t.column.role == "input" and t is not term]
        numbers = [t for t in given if not t.is_length]
        # A sign is news only if it was not simply passed along.
        surprising = any(v < 0 for t in numbers for v in t.values) if numbers else low == 0
        if high is not None and high not in (0, 1):
            yield Fit(("le", term.tree, num(high)), "scalar", 5)
        elif least >= 0 and surprising:
            yield Fit(("ge", term.tree, num(low or 0)), "scalar", 4.1)


def _limit(term: Term, extreme: float, limits: list[int]) -> int | None:
    """The extreme value, if it is one of the limits and the values press against it."""
    dense = term.is_whole and 3 * term.variety > 2 * (max(term.values) - min(term.values))
    pressed = dense or term.values.count(extreme) >= 2
    return int(extreme) if extreme in limits and pressed else None


def _affine(subject: Term, other: Term) -> Iterator[Fit]:
    ys, xs = subject.values, other.values
    if all(map(operator.eq, ys, xs)):
        yield _relation(("eq", subject.tree, other.tree), "equality", 8, subject, other)
    elif subject.is_whole and other.is_whole:
        at = next(index for index, x in enumerate(xs) if x != xs[0])
        slope = Fraction(ys[at] - ys[0], xs[at] - xs[0])
        rise, run = slope.numerator, slope.denominator
        offset = run * ys[0] - rise * xs[0]
        small = 0 < abs(rise) <= MAX_FACTOR and run <= MAX_FACTOR and abs(offset) <= MAX_OFFSET
        if small and all(run * y == rise * x + offset for y, x in zip(ys, xs, strict=True)):
            right = plus(times(rise, other.tree), offset)
            if rise < 0 < offset:
                right = ("sub", num(offset), times(-rise, other.tree))
            yield _relation(("eq", times(run, subject.tree), right), "affine", 8, subject, other)


def _orders(subject: Term, other: Term) -> Iterator[Fit]:
    pairs = list(zip(subject.values, other.values, strict=True))
    whole = subject.is_whole and other.is_whole
    for loose, strict, side in (("ge", "gt", 1), ("le", "lt", -1)):
        if whole:
            gap = side * min(side * (y - x) for y, x in pairs)
        elif all(map(getattr(operator, loose), subject.values, other.values)):
            gap = 0
        else:
            continue
        touching = {x for y, x in pairs if y == x + gap}
        # A gap that loosens the order is only the widest one seen so far.
        if 0 <= side * gap <= MAX_SLACK and len(touching) >= MIN_VARIETY - 1:
            formula = (loose, subject.tree, plus(other.tree, gap))
            if gap == side:
                formula = (strict, subject.tree, other.tree)
            yield _relation(formula, "order", 5.5, subject, other)


def _sums(subject: Term, others: list[Term]) -> Iterator[Fit]:
    for first, second in itertools.permutations(others, 2):
        if first.column.role == "result" or second.column.role == "result":
            continue  # Said the other way round, with the result on the left.
        whole = subject.is_whole and first.is_whole and second.is_whole
        if not whole and not _are_of_one_type(subject, first, second):
            continue
        for name, combine in (("add", operator.add), ("sub", operator.sub)):
            if name == "add" and others.index(first) > others.index(second):
                continue
            expected = map(combine, first.values, second.values)
            offset = subject.values[0] - combine(first.values[0], second.values[0]) if whole else 0
            if abs(offset) <= 4 * MAX_SLACK and all(
                z == value + offset for z, value in zip(subject.values, expected, strict=True)
            ):
                formula = ("eq", subject.tree, plus((name, first.tree, second.tree), offset))
                yield _relation(formula, "affine", 7.5, subject, first, second)


def _are_of_one_type(*terms: Term) -> bool:
    """Sums across types round in ways that the table does not know."""
    types = set[str]().union(*(term.column.types for term in terms))
    return len(types) == 1 and not any(term.is_length for term in terms)


def _relation(formula: Tree, family: str, interest: float, subject: Term, *others: Term) -> Fit:
    if any(term.column.variable.text == subject.column.variable.before for term in others):
        return Fit(formula, "before-after", interest + 1)
    if subject.is_length and all(term.is_length for term in others):
        return Fit(formula, "length", interest)
    return Fit(formula, family, interest)
