"""A trace's terms, ready to be evaluated, and the query that each decision poses."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from edgewise.choices import decode_choice
from edgewise.digests import digest
from edgewise.runtimes.traces import Trace
from edgewise.solver.domains import Domain
from edgewise.solver.operators import apply

Constraint = tuple[int, bool]
"""A term and the truth value that it must have."""


@dataclass(frozen=True)
class Path:
    """Constraints that are linked by the variables that they share."""

    support: int = 0
    constraints: tuple[Constraint, ...] = ()
    fingerprint: int = 0


@dataclass(frozen=True)
class Query:
    target: Constraint
    path: Path

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return (self.target, *self.path.constraints)


def _fingerprint(text: str) -> int:
    return int(digest(text), 16)


_operator_fingerprint = cache(_fingerprint)


class Graph:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.domains = [Domain(variable, trace.input.choices) for variable in trace.variables]
        self.operators: list[str] = []
        self.arguments: list[tuple[int, ...]] = []
        self.values: list[Any] = []
        """Each term's value in the traced run."""
        self.supports: list[int] = []
        """For each term, a bit for each variable that it depends on."""
        self.depths: list[int] = []
        self.fingerprints: list[int] = []
        """Equal for equal terms, in any trace and process."""
        for name, *arguments in trace.terms:
            if name == "const":
                self._constant(str(arguments[0]))
            elif name == "var":
                self._variable(int(arguments[0]))
            else:
                self.add(str(name), *map(int, arguments))
        self.paths = self._slice_paths()

    def _append(
        self, name: str, arguments: tuple[int, ...], value: Any, support: int, fingerprint: int
    ) -> int:
        self.operators.append(name)
        self.arguments.append(arguments)
        self.values.append(value)
        self.supports.append(support)
        self.depths.append(1 + max(map(self.depths.__getitem__, arguments), default=0))
        self.fingerprints.append(fingerprint)
        return len(self.values) - 1

    def _constant(self, token: str) -> int:
        return self._append("const", (), decode_choice(token), 0, _fingerprint(token))

    def _variable(self, index: int) -> int:
        domain = self.domains[index]
        limits = domain.variable.model_dump_json(exclude={"items", "spares"})
        return self._append("var", (), domain.current, 1 << index, _fingerprint(limits))

    def integer(self, value: int) -> int:
        return self._constant(f"i{value:x}")

    def add(self, name: str, *arguments: int) -> int:
        support = 0
        for argument in arguments:
            support |= self.supports[argument]
        value = apply(name, [self.values[argument] for argument in arguments])
        fingerprint = hash(
            (_operator_fingerprint(name), *(self.fingerprints[a] for a in arguments))
        )
        return self._append(name, arguments, value, support, fingerprint)

    def variable_of(self, leaf: int) -> int:
        return self.supports[leaf].bit_length() - 1

    def variables(self, support: int) -> list[int]:
        return [index for index in range(support.bit_length()) if support >> index & 1]

    def has_text(self, query: Query) -> bool:
        return any(self.domains[index].is_text for index in self.variables(query.path.support))

    def cone(self, roots: Iterable[int]) -> list[int]:
        """These terms and all that they are made of, arguments first."""
        seen = set(roots)
        pending = list(seen)
        while pending:
            for argument in self.arguments[pending.pop()]:
                if argument not in seen:
                    seen.add(argument)
                    pending.append(argument)
        return sorted(seen)

    def _slice_paths(self) -> list[Path]:
        """For each decision, the earlier constraints that its variables are tied to."""
        groups: list[Path] = []
        known: set[int] = set()

        def related(term: int) -> Path:
            support = self.supports[term]
            constraints: tuple[Constraint, ...] = ()
            fingerprint = 0
            for group in groups:
                if group.support & support:
                    support |= group.support
                    constraints += group.constraints
                    fingerprint += group.fingerprint
            return Path(support, constraints, fingerprint)

        def bind(term: int, outcome: bool, path: Path) -> None:
            # A term that disagrees with the real run is a faulty model, and must not bind.
            if term in known or self.values[term] is not outcome:
                return
            known.add(term)
            groups[:] = [group for group in groups if not group.support & path.support]
            fingerprint = path.fingerprint + hash((self.fingerprints[term], outcome))
            groups.append(Path(path.support, (*path.constraints, (term, outcome)), fingerprint))

        for term in self.trace.domain:
            bind(term, True, related(term))
        paths = []
        for decision in self.trace.decisions:
            paths.append(related(decision.term))
            if decision.binding and decision.kind != "goal":
                bind(decision.term, decision.taken, paths[-1])
        return paths

    def flipped(self, index: int) -> Query:
        decision = self.trace.decisions[index]
        return Query((decision.term, not decision.taken), self.paths[index])

    def identify(self, query: Query) -> str:
        term, wanted = query.target
        return f"{self.fingerprints[term]:x} {wanted} {query.path.fingerprint:x}"
