"""Answers one query with the cheapest method that can."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Literal

from edgewise.solver.graph import Query
from edgewise.solver.local_search import allowance, search
from edgewise.solver.parities import by_parities
from edgewise.solver.points import Exhausted, Point
from edgewise.solver.reaching import reach
from edgewise.solver.sampling import every_point, sample
from edgewise.solver.smt.encoding import Encoding
from edgewise.solver.smt.process import Z3Process
from edgewise.solver.smt.script import Inexpressible
from edgewise.solver.text_rules import search_by_rules

Status = Literal["sat", "unsat", "unknown", "unsupported"]

OUT_OF_RESOURCES = "z3 limit"
GLANCE_WORK = 1_200
INTEGER_SEARCH_WORK = 600
"""Small, because z3 settles most integer queries in about a millisecond."""
DIVISIONS = ("mod", "floordiv", "rem", "quot")
EASY_DIVISIONS = 4
SEARCH_WORK = 6_000
TIDYING_WORK = 4_000
ENUMERATION_TERMS = 1_200
"""Evaluating this many terms costs about as much as one call to z3."""
SAMPLING_WORK = 25_000
Z3_RESOURCES = 40_000
"""In z3's own count, a unit of which takes about a microsecond."""
Z3_CALL_WORK = 1_500
EFFORT_FACTOR = 5
MAX_EFFORT = 4
MOST_MISSES = 4
MOST_SPLICES = 9
LONGEST_GROWN = 24
NUMBERS_IN_TEXT = ("code", "parse_int", "parse_float")
TEXT_SOLUTIONS = 3
"""Texts that meet a query in different ways tend to go different ways after it."""


@dataclass
class Outcome:
    status: Status
    tier: str
    points: list[Point] = field(default_factory=list)


def glance(start: Point, query: Query) -> Outcome:
    """The most direct moves only. A replay is the cheapest way to learn if a near miss will do."""
    found = search(start, query, GLANCE_WORK * (1 if start.graph.has_text(query) else 3))
    if found.solutions:
        return Outcome("sat", "glance", found.solutions)
    if not found.misses and (longer := _grown(start, query)):
        return Outcome("unknown", "growth", longer)
    return Outcome("unknown", "glance", found.nearest[:MOST_MISSES] or _spliced(start, query))


def _grown(start: Point, query: Query) -> list[Point]:
    """A target that its items cannot meet, such as a large sum, may be met by twice as many."""
    graph = start.graph
    involved = [graph.domains[index] for index in graph.variables(graph.supports[query.target[0]])]
    last = max((each.variable.position for each in involved if each.kind == "integer"), default=-1)
    for index, domain in enumerate(graph.domains):
        items, end = domain.variable.items, domain.variable.position
        if 0 < len(items) < LONGEST_GROWN and items[0] < last < end and len(items) < domain.high:
            return [Point(graph, start.budget, {index: domain.nearest(2 * len(items))})]
    return []


def _spliced(start: Point, query: Query) -> list[Point]:
    """Changes to the length of a text that are aimed at the target, but miss it in this trace.

    No term says so, but a scanner that cut a piece out would follow it to its new end.
    """
    points: list[Point] = []
    with allowance(start.budget, GLANCE_WORK):
        for point in islice(reach(start, *query.target), MOST_SPLICES):
            texts = [(index, new) for index, new in point.changes.items() if isinstance(new, str)]
            if any(len(new) != len(start.variable(index)) for index, new in texts):
                points.append(point)
    return points


class Attempt:
    def __init__(self, start: Point, query: Query, effort: int, z3: Z3Process, seed: int) -> None:
        self.start, self.query, self.effort, self.z3, self.seed = start, query, effort, z3, seed
        self.scale: int = EFFORT_FACTOR ** min(effort, MAX_EFFORT)
        self.near: list[Point] = []
        """Points that may meet the target but leave the path."""
        graph = start.graph
        cone = graph.cone(term for term, _ in query.constraints)
        start.budget.work += len(cone)
        symbolic = [term for term in cone if graph.supports[term]]
        self.size = max(len(symbolic), 1)
        self.has_guesses = any(graph.operators[t] == "guess" for t in symbolic)
        sorts = {type(graph.values[term]) for term in symbolic}
        self.has_floats, self.has_text = float in sorts, str in sorts
        self.is_plain_text = not any(
            graph.operators[t] in NUMBERS_IN_TEXT for t in symbolic
        ) and all(graph.domains[index].is_text for index in graph.variables(query.path.support))
        self.has_dates = any(graph.operators[term] == "ordinal" for term in symbolic)
        self.divisions = sum(graph.operators[term] in DIVISIONS for term in symbolic)
        self.needs_bits = any(self._mixes_bits(term) for term in symbolic)

    def _mixes_bits(self, term: int) -> bool:
        graph = self.start.graph
        name, arguments = graph.operators[term], graph.arguments[term]
        if name in ("and", "or"):
            return all(graph.supports[argument] for argument in arguments)
        if name in ("shl", "shr"):
            return bool(graph.supports[arguments[1]])
        if name == "signed":
            return graph.operators[arguments[0]] in ("mul", "shl")
        return name in ("xor", "bit_count", "rotate")

    def run(self) -> Outcome:
        outcome = Outcome("unknown", "timeout")
        with suppress(Exhausted):
            outcome = self._solve()
        if outcome.status == "unknown" and self.start.budget.seconds <= 0:
            outcome.tier = "timeout"
        if outcome.status != "sat":
            outcome.points = [point for point in self.near if point.meets([self.query.target])][-2:]
        if outcome.status == "unknown" and self.has_text and not outcome.points:
            outcome.points = _spliced(self.start, self.query)
        return outcome

    def _solve(self) -> Outcome:
        if (
            points := every_point(self.start, self.query, ENUMERATION_TERMS // self.size)
        ) is not None:
            solution = next(
                (point for point in points if point.meets(self.query.constraints)), None
            )
            if solution:
                return Outcome("sat", "enumeration", [solution])
            return Outcome("unknown" if self.has_guesses else "unsat", "enumeration")
        slow_in_z3 = self.has_floats or self.has_text or self.has_dates or self.needs_bits
        work = SEARCH_WORK if slow_in_z3 or self.divisions > EASY_DIVISIONS else INTEGER_SEARCH_WORK
        found = search(
            self.start, self.query, work * self.scale, TEXT_SOLUTIONS if self.has_text else 1
        )
        if self.has_text and not found.solutions:
            found = search_by_rules(self.start, self.query, work * self.scale) or found
        if found.solutions:
            return Outcome("sat", "local", found.solutions)
        starts = [self.start]
        for near in found.nearest[:1]:
            self.near.append(near)
            if self.has_text and self._shape(near) != self._shape(self.start):
                starts.insert(0, near)
        if self.needs_bits and (point := by_parities(self.start, self.query)):
            if point.meets(self.query.constraints):
                return Outcome("sat", "parities", [point])
            self.near.append(point)
        if self.is_plain_text and not self.effort:
            return Outcome("unknown", "local")  # z3, tied to one length, seldom does better.
        if self.has_dates and (sampled := self._sample()):
            return sampled
        theories = [self.needs_bits]
        if self.effort and (self.has_floats or not self.has_text):
            theories.append(not self.needs_bits)
        outcome = Outcome("unknown", "local")
        for bits in theories:
            for start in starts:
                outcome = self._ask_z3(start, bits)
                if outcome.status in ("sat", "unsat"):
                    return outcome
        if work == INTEGER_SEARCH_WORK:
            found = search(self.start, self.query, SEARCH_WORK * self.scale)
            if found.solutions:
                return Outcome("sat", "local", found.solutions)
        if outcome.tier == OUT_OF_RESOURCES and not self.has_dates:
            return self._sample() or outcome
        return outcome

    def _sample(self) -> Outcome | None:
        random = Random(self.seed + self.effort)
        point = sample([self.start, *self.near], self.query, random, SAMPLING_WORK * self.scale)
        return Outcome("sat", "sampling", [self._tidy(self.start, point)]) if point else None

    def _shape(self, point: Point) -> list[int]:
        values = map(point.value, point.graph.cone(term for term, _ in self.query.constraints))
        return [len(value) for value in values if isinstance(value, str)]

    def _ask_z3(self, start: Point, bits: bool) -> Outcome:
        tier = "z3 bits" if bits else "z3 arithmetic"
        limit, encoding = Z3_RESOURCES * self.scale, None
        try:
            with allowance(start.budget, limit // 8):
                encoding = Encoding(start, self.query.constraints, bits)
        except Inexpressible:
            return Outcome("unsupported", tier)
        if encoding is None:
            return Outcome("unknown", OUT_OF_RESOURCES)
        if encoding.script.contradictory:
            return Outcome("unsat" if encoding.script.exact else "unknown", tier)
        preparation = encoding.script.size * encoding.script.theory.expression_work
        if preparation > limit // 2:
            return Outcome("unknown", OUT_OF_RESOURCES)
        request = {**encoding.request(), "limit": limit, "seed": self.seed}
        verdict = self.z3.ask(request, start.budget.seconds)
        resources = limit if verdict.status == "timeout" else verdict.resources
        start.budget.spend(Z3_CALL_WORK + preparation + resources)
        if verdict.status == "error":
            return Outcome("unsupported", tier)
        if verdict.status == "unsat":
            return Outcome("unsat" if encoding.script.exact else "unknown", tier)
        if verdict.status != "sat":
            return Outcome("unknown", OUT_OF_RESOURCES)
        point = encoding.decode(verdict.values)
        if point.meets(self.query.constraints):
            return Outcome("sat", tier, [self._tidy(start, point)])
        self.near.append(point)
        if self.has_floats and (found := search(point, self.query, SEARCH_WORK)).solutions:
            # A solution over the reals is often a few ULPs from one over floats.
            return Outcome("sat", tier, found.solutions)
        return Outcome("unknown", tier)

    def _tidy(self, start: Point, point: Point) -> Point:
        """Undoes the changes that the query does not need."""
        with allowance(point.budget, TIDYING_WORK):
            for index, value in list(point.changes.items()):
                old = start.variable(index)
                for place in range(len(old)) if isinstance(old, str) else (None,):
                    now = point.variable(index)
                    undone = old if place is None else now[:place] + old[place] + now[place + 1 :]
                    if value != old and undone != now:
                        trial = point.assign(index, undone)
                        point = trial if trial.meets(self.query.constraints) else point
        return point
