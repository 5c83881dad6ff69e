"""What one traced run has recorded so far, within fixed bounds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

from edgewise.choices import Choice, encode_choice
from edgewise.workers.python import probes
from edgewise.workers.python.tracing.places import Line, Place, Places

MAX_TERMS = 6000
MAX_DECISIONS = 500
MAX_DECISIONS_AT_SITE = 32
MAX_STEPS = 30_000
"""Past this many operations on shadows, the rest of the run is concrete."""
MAX_COMPARISONS = 4
MAX_LOSSES = 50
MAX_TOKENS = 200
MAX_TOKEN_SIZE = 100
IN_GENERATOR = Place("generator:0:0", ())


class Term(int):
    """The index of a term, as opposed to an integer constant."""

    __slots__ = ()


class Opaque(Exception):
    """A model does not cover these arguments. It may carry a guess at the shadowed result."""


@dataclass
class Decision:
    site: str
    kind: str
    term: Term
    taken: bool
    binding: bool
    position: int
    """How many probes the run had passed."""
    lines: tuple[Line, ...] = ()
    edge: int | None = None
    before_assertion: bool = False


@dataclass
class Loss:
    name: str
    site: str
    position: int
    lines: tuple[Line, ...]


class Recording:
    active: ClassVar[Recording | None] = None
    """Shadows made for any other recording behave as their plain values."""
    places: ClassVar[Places]

    def __init__(self) -> None:
        self.identity = object()
        self._terms: dict[tuple[Any, ...], Term] = {}
        self.definitions: list[tuple[Any, ...]] = []
        self.ropes: dict[Term, list[Any]] = {}
        self.digits: set[Term] = set()
        """Texts that the path makes sure are digits."""
        self.heads: dict[Term, str] = {}
        self.comparisons: dict[Term, list[tuple[Any, ...]]] = {}
        """For each term, the latest binding comparisons of it, with their outcomes."""
        self.variables: list[dict[str, Any]] = []
        self.domain: list[Term] = []
        self.decisions: list[Decision] = []
        self.losses: dict[tuple[str, str], Loss] = {}
        self.tokens: dict[str, None] = {}
        self.dependent_lines: set[Line] = set()
        self.notes: dict[tuple[str, int], tuple[Any, Any]] = {}
        self.truncated = False
        self.steps = 0
        self.generating = False
        self.captured: list[tuple[Term, bool]] | None = None
        """While a goal is evaluated, its comparisons go here."""
        self._constants: set[int] = set()
        self._literals: dict[tuple[object, Choice], Term] = {}
        self._decided: set[tuple[str, Term]] = set()
        self._bound: set[Term] = set()
        self._at_site: Counter[str] = Counter()

    @contextmanager
    def running(self) -> Iterator[None]:
        Recording.active = self
        try:
            yield
        finally:
            Recording.active = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        before, Recording.active = Recording.active, None
        try:
            yield
        finally:
            Recording.active = before

    def step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS or len(self.definitions) > MAX_TERMS:
            self.truncated = True
            Recording.active = None

    def _intern(self, definition: tuple[Any, ...]) -> Term:
        if definition not in self._terms:
            self._terms[definition] = Term(len(self.definitions))
            self.definitions.append(definition)
        return self._terms[definition]

    def term(self, name: str, *arguments: Term) -> Term:
        term = self._intern((name, *arguments))
        if self._constants.issuperset(arguments):
            self._constants.add(term)
        return term

    def constant(self, value: Choice) -> Term:
        # Floats that are equal can differ, as the zeros do.
        key = encode_choice(value) if isinstance(value, float) else type(value), value
        if (term := self._literals.get(key)) is None:
            term = self._literals[key] = self._intern(("const", encode_choice(value)))
            self._constants.add(term)
        return term

    def variable(self, description: dict[str, Any]) -> Term:
        self.variables.append(description)
        return self._intern(("var", len(self.variables) - 1))

    def is_constant(self, term: Term) -> bool:
        return term in self._constants

    def decide(
        self, term: Term, taken: bool, what: str, kind: str = "branch", binding: bool = True
    ) -> None:
        # An operation that the path has already shown to be safe needs no decision.
        if term in self._constants or (kind == "implicit" and term in self._bound):
            return
        if self.captured is not None:
            if kind != "implicit" and binding:
                self.captured.append((term, taken))
        elif place := self.places.here(self.generating):
            self.dependent_lines.update(place.lines)
            if kind == "branch" and (self.generating or place.in_precondition):
                kind = "precondition"
            self.add(f"{place.site} {what}", kind, term, taken, binding, place.lines)

    def add(
        self,
        site: str,
        kind: str,
        term: Term,
        taken: bool,
        binding: bool,
        lines: tuple[Line, ...] = (),
    ) -> None:
        if (site, term) in self._decided:
            return
        self._at_site[site] += 1
        # A long run must leave room for the sites after it, where the assertions are.
        crowded = len(self.decisions) >= MAX_DECISIONS
        most = 2 if crowded else MAX_DECISIONS_AT_SITE
        if self._at_site[site] > most or len(self.decisions) >= 2 * MAX_DECISIONS:
            self.truncated = True
            return
        self._decided.add((site, term))
        if binding:
            self._bound.add(term)
            if (definition := self.definitions[term])[0] in ("eq", "lt", "le"):
                for side in definition[1:]:
                    latest = self.comparisons.get(side, [])[1 - MAX_COMPARISONS :]
                    self.comparisons[side] = [*latest, (*definition, taken)]
        self.decisions.append(Decision(site, kind, term, taken, binding, len(probes.hits), lines))

    def lose(self, name: str) -> None:
        if len(self.losses) >= MAX_LOSSES:
            return
        if place := self.places.here() or (IN_GENERATOR if self.generating else None):
            loss = Loss(name, place.site, len(probes.hits), place.lines)
            self.losses.setdefault((name, place.site), loss)

    def suggest(self, value: Choice) -> None:
        if (
            len(self.tokens) < MAX_TOKENS
            and len(token := encode_choice(value)) < 2 * MAX_TOKEN_SIZE
        ):
            self.tokens[token] = None

    def note(self, topic: str, subject: object, fact: object) -> None:
        """Remembers a fact about an object that cannot carry a shadow, and keeps it alive."""
        self.notes[topic, id(subject)] = (subject, fact)

    def recall(self, topic: str, subject: object) -> Any:
        return self.notes.get((topic, id(subject)), (None, None))[1]
