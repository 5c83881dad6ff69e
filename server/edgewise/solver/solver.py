"""Finds inputs that take the other outcome of a traced decision."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from edgewise.digests import digest
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Trace
from edgewise.solver.bisection import crossings, order
from edgewise.solver.graph import Graph, Path, Query
from edgewise.solver.local_search import allowance
from edgewise.solver.pattern_inverses import examples
from edgewise.solver.patterns import match_edge
from edgewise.solver.points import Budget, Point
from edgewise.solver.reaching import reach
from edgewise.solver.smt.process import Z3Process
from edgewise.solver.tiers import OUT_OF_RESOURCES, SEARCH_WORK, Attempt, Outcome, Status, glance

MAX_GRAPHS = 64
MAX_REMEMBERED = 20_000
MAX_BOUNDARY_INPUTS = 8
MAX_ALTERNATIVES = 64
GRAPH_TERM_WORK = 4
QUERY_WORK = 120

Assignment = dict[tuple[str, int], Any]
"""Values by each variable's kind and position, which mean the same in any trace."""


@dataclass(frozen=True)
class Answer:
    status: Status
    """Of the whole query. `unsat` speaks only of inputs that keep this trace's path."""
    candidates: list[Input] = field(default_factory=list)
    """Worth running whatever the status: without `sat` they meet only part of the query."""
    tier: str = ""
    cached: bool = False
    work: int = 0
    query: str = ""

    @property
    def exhausted(self) -> bool:
        """The solver ran out of resources, so more effort may settle the query."""
        return self.tier in (OUT_OF_RESOURCES, "timeout")


class Solver:
    def __init__(self, seed: int) -> None:
        self._seed = seed % 2**31
        self._z3 = Z3Process()
        self._graphs: dict[int, Graph] = {}
        self._remembered: dict[str, tuple[Status, str, list[Assignment]]] = {}
        self._unbilled = 0

    def key(self, trace: Trace, index: int) -> str:
        """Equal for two decisions whose flips ask the same thing at the same site."""
        graph = self._graph(trace)
        return digest(trace.decisions[index].site, graph.identify(graph.flipped(index)))

    def flip(self, trace: Trace, index: int, effort: int = 0, *, seconds: float = 2.0) -> Answer:
        """Inputs that reach the decision and take its other outcome.

        A negative effort is a glance, which costs about as much as a few executions.
        """
        graph = self._graph(trace)
        start, query = Point(graph, Budget(seconds)), graph.flipped(index)
        term, wanted = query.target
        cached = False
        if graph.values[term] is not (not wanted):
            outcome = Outcome("unsupported", "model")
        elif (term, not wanted) in query.path.constraints:
            outcome = Outcome("unsat", "repeated")
        elif effort < 0:
            outcome = glance(start, query)
        else:
            outcome, cached = self._flip(start, query, effort)
        return self._answer(start, outcome, cached, self.key(trace, index))

    def boundaries(self, trace: Trace, index: int, *, seconds: float = 2.0) -> Answer:
        """Inputs that reach a comparison at, and on either side of, its boundary.

        For a pattern or a set of words, they are inputs that take each of its alternatives.
        """
        graph = self._graph(trace)
        start, path = Point(graph, Budget(seconds)), graph.paths[index]
        key = digest("boundaries", self.key(trace, index))
        term = trace.decisions[index].term
        while graph.operators[term] == "not":
            term = graph.arguments[term][0]
        if graph.operators[term] in ("matches", "member") and graph.values[term] is not None:
            return self._answer(start, _alternatives(start, term), False, key)
        sorts = {type(value) for value in start.operands(term)}
        if graph.operators[term] not in ("eq", "lt", "le") or not sorts <= {int, float}:
            return self._answer(start, Outcome("unsupported", "boundary"), False, key)
        left, right = graph.arguments[term]
        points, statuses = [], set()
        for offset in (0, -1, 1) if sorts == {int} else (0,):
            shifted = graph.add("add", right, graph.integer(offset)) if offset else right
            query = Query((graph.add("eq", left, shifted), True), path)
            is_hard = graph.has_text(query)
            outcome = glance(start, query) if is_hard else self._solve(start, query, 0)[0]
            points += outcome.points[:1] if outcome.status == "sat" else []
            statuses.add(outcome.status)
        # Where many inputs give the boundary's value, the outermost ones matter most.
        if sorts != {int} or graph.operators[left] not in ("var", "const", "add", "sub", "length"):
            with allowance(start.budget, SEARCH_WORK):
                for origin in points[:1] or [start]:
                    support = graph.supports[term]
                    for pair in crossings(origin, support, lambda p: order(*p.operands(term))):
                        points += [point for point in pair if point.meets(path.constraints)]
        status: Status = "sat" if points else "unsat" if statuses == {"unsat"} else "unknown"
        outcome = Outcome(status, "boundary", points[:MAX_BOUNDARY_INPUTS])
        return self._answer(start, outcome, False, key)

    def close(self) -> None:
        self._z3.close()

    def _graph(self, trace: Trace) -> Graph:
        # A graph keeps its trace alive, so the identity cannot be reused while it is here.
        graph = self._graphs.pop(id(trace), None)
        if graph is None:
            graph = Graph(trace)
            self._unbilled += GRAPH_TERM_WORK * (len(trace.terms) + len(trace.decisions))
        _keep(self._graphs, id(trace), graph, MAX_GRAPHS)
        return graph

    def _flip(self, start: Point, query: Query, effort: int) -> tuple[Outcome, bool]:
        """The target alone comes first: it is cheap, often impossible, and shared by many paths."""
        alone = Query(query.target, Path(start.graph.supports[query.target[0]]))
        if not query.path.constraints:
            return self._solve(start, alone, effort)
        hopeful, cached = self._solve(start, alone, effort)
        # A target that is too hard alone may yield once the path has narrowed the search.
        if hopeful.status != "sat" and hopeful.tier != OUT_OF_RESOURCES:
            return hopeful, cached
        if points := [point for point in hopeful.points if point.meets(query.constraints)]:
            return Outcome("sat", hopeful.tier, points), cached
        outcome, cached = self._solve(start, query, effort)
        outcome.points = outcome.points or hopeful.points[:1]
        return outcome, cached

    def _solve(self, start: Point, query: Query, effort: int) -> tuple[Outcome, bool]:
        identity = start.graph.identify(query)
        involved = start.graph.variables(query.path.support)
        names = [(domain.kind, domain.variable.position) for domain in start.graph.domains]
        # Short of a proof, a failure says nothing of other lengths or of more effort.
        sizes = [len(start.variable(i)) for i in involved if start.graph.domains[i].is_text]
        failure = f"{identity} {effort} {sizes}"
        if failure in self._remembered:
            return Outcome(*self._remembered[failure][:2]), True
        if identity in self._remembered:
            status, tier, assignments = self._remembered[identity]
            points = [_restored(start, names, assignment) for assignment in assignments]
            points = [point for point in points if point.meets(query.constraints)]
            if points or status == "unsat":
                return Outcome(status, tier, points), True
        outcome = Attempt(start, query, effort, self._z3, self._seed).run()
        if outcome.status in ("sat", "unsat"):
            solutions = outcome.points if outcome.status == "sat" else []
            assignments = [{names[i]: point.variable(i) for i in involved} for point in solutions]
            entry = (outcome.status, outcome.tier, assignments)
            _keep(self._remembered, identity, entry, MAX_REMEMBERED)
        elif not query.path.constraints and outcome.tier != "timeout":
            _keep(self._remembered, failure, (outcome.status, outcome.tier, []), MAX_REMEMBERED)
        return outcome, False

    def _answer(self, start: Point, outcome: Outcome, cached: bool, key: str) -> Answer:
        inputs = dict.fromkeys(point.to_input().choices for point in outcome.points)
        inputs.pop(start.graph.trace.input.choices, None)
        candidates = [Input(choices=choices) for choices in inputs]
        work, self._unbilled = QUERY_WORK + start.budget.work + self._unbilled, 0
        return Answer(outcome.status, candidates, outcome.tier, cached, work, key)


def _alternatives(start: Point, term: int) -> Outcome:
    subject = start.graph.arguments[term][0]
    if start.graph.operators[term] == "member":
        members = start.operands(term)[1]
        texts = [each for each in members if isinstance(each, str) and len(each) > 1]
    else:
        text, pattern, offset = start.operands(term)
        low, high = (match_edge(text, pattern, offset, mark) for mark in (0, 1))
        head, tail = (text[:low], text[high:]) if low >= 0 else (text[:offset], "")
        texts = [head + example + tail for example in examples(pattern)]
    points: list[Point] = []
    with allowance(start.budget, SEARCH_WORK):
        for wanted in texts[:MAX_ALTERNATIVES]:
            points += islice(reach(start, subject, wanted), 1)
    return Outcome("sat" if points else "unknown", "boundary", points)


def _restored(start: Point, names: list[tuple[Any, int]], assignment: Assignment) -> Point:
    changes = {}
    for index, name in enumerate(names):
        if name in assignment:
            value = start.graph.domains[index].nearest(assignment[name])
            if value is not None:
                changes[index] = value
    return Point(start.graph, start.budget, changes)


def _keep(cache: dict[Any, Any], key: Any, value: Any, most: int) -> None:
    cache[key] = value
    if len(cache) > most:
        del cache[next(iter(cache))]
