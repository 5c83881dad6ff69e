"""An assignment to a trace's variables, and the budget that evaluating it draws on."""

import time
from collections.abc import Iterable
from typing import Any

from edgewise.runtimes.protocol import Input
from edgewise.solver.domains import build_input
from edgewise.solver.graph import Constraint, Graph
from edgewise.solver.operators import apply

TERM_WORK = 2
POINT_WORK = 6
PATTERN_WORK = 8


class Exhausted(Exception):
    """The allowance of work, or the time, has run out."""


class Budget:
    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.work = 0
        self.limit: float = float("inf")

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.limit or time.monotonic() > self.deadline:
            raise Exhausted

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()


class Point:
    """The traced run's values, with some variables changed."""

    def __init__(self, graph: Graph, budget: Budget, changes: dict[int, Any] | None = None) -> None:
        self.graph = graph
        self.budget = budget
        self.changes = changes or {}
        self._changed = sum(1 << variable for variable in self.changes)
        self._values: dict[int, Any] = {}

    def variable(self, index: int) -> Any:
        return self.changes.get(index, self.graph.domains[index].current)

    def assign(self, index: int, value: Any) -> "Point":
        self.budget.spend(POINT_WORK)
        return Point(self.graph, self.budget, {**self.changes, index: value})

    def value(self, root: int) -> Any:
        """None where the term is undefined."""
        graph, known, changed = self.graph, self._values, self._changed
        supports = graph.supports
        if not supports[root] & changed:
            return graph.values[root]
        before = len(known)
        pending = [root]
        while pending:
            term = pending.pop()
            if term in known:
                continue
            arguments = graph.arguments[term]
            missing = [a for a in arguments if supports[a] & changed and a not in known]
            if missing:
                pending += (term, *missing)
            elif arguments:
                values = [known[a] if a in known else graph.values[a] for a in arguments]
                known[term] = apply(graph.operators[term], values)
                if graph.operators[term] == "matches":
                    self.budget.work += PATTERN_WORK + len(values[0] or "")
            else:
                known[term] = self.changes[graph.variable_of(term)]
        self.budget.work += TERM_WORK * (len(known) - before)
        return known[root]

    def operands(self, term: int) -> list[Any]:
        return [self.value(argument) for argument in self.graph.arguments[term]]

    def meets(self, constraints: Iterable[Constraint]) -> bool:
        return all(self.value(term) is wanted for term, wanted in constraints)

    def to_input(self) -> Input:
        changes = [(self.graph.domains[index], value) for index, value in self.changes.items()]
        return build_input(self.graph.trace.input, changes)
