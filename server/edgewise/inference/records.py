"""One hypothesis, with its evidence and its history."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from edgewise.campaign.report import Hypothesis
from edgewise.inference.messages import Check, Point, Subject
from edgewise.inference.selection import Candidate
from edgewise.runtimes.protocol import Input, Origin

Stock = Literal["failing", "pioneer", "novel"]
"""Counterexamples; the first input of each edge; the others that did something new."""

MIN_RANDOM_SUPPORT = 60
"""With this many random inputs, a formula that fails on one in twenty would have shown it."""
MAX_SUPPORT = 20_000
"""Inputs remembered for each origin. Past it the count stands still."""
_EVIDENCE_SHOWN, _SEEDS_KEPT = 5, 12
_DEPTH_WEIGHT = 0.9


@dataclass(eq=False)
class Record:
    subject: Subject
    point: Point
    candidate: Candidate
    check: Check
    revision: int
    pioneers_at_birth: int
    tried: Counter[Stock] = field(default_factory=Counter)
    """How far into each stock of earlier inputs it has been checked."""
    support: dict[Origin, dict[str, None]] = field(default_factory=dict)
    """The IDs of distinct inputs on which it held, after it was proposed."""
    seeds: list[Input] = field(default_factory=list)
    selected: bool = True
    fate: str | None = None
    """How it fell."""
    witness: str | None = None
    representable: bool | None = None
    challenges: int = 0

    @property
    def id(self) -> str:
        return self.check.id

    @property
    def rank(self) -> float:
        return self.candidate.score * _DEPTH_WEIGHT**self.subject.depth

    @property
    def random_support(self) -> int:
        return len(self.support.get("random", ()))

    @property
    def confidence(self) -> float:
        """A 95% lower bound on the share of random inputs reaching it on which it holds."""
        count = self.random_support
        return float(0.05 ** (1 / count)) if count and not self.fate else 0.0

    @property
    def is_active(self) -> bool:
        return self.selected and not self.fate

    @property
    def is_established(self) -> bool:
        vetted = self.tried["pioneer"] >= self.pioneers_at_birth
        return self.is_active and vetted and self.random_support >= MIN_RANDOM_SUPPORT

    @property
    def text(self) -> str:
        guard = f" when `{self.check.guard}`" if self.check.guard else ""
        return f"`{self.check.formula}`{guard}"

    def add_support(self, input_id: str, origin: Origin) -> None:
        inputs = self.support.setdefault(origin, {})
        if len(inputs) < MAX_SUPPORT:
            inputs[input_id] = None

    def add_seed(self, seed: Input) -> None:
        if seed not in self.seeds:
            self.seeds = [*self.seeds[1 - _SEEDS_KEPT :], seed]

    def as_hypothesis(self) -> Hypothesis:
        span = self.point.span
        inputs = (name for names in self.support.values() for name in names)
        evidence = list(dict.fromkeys(islice(inputs, _EVIDENCE_SHOWN)))
        return Hypothesis(
            id=self.id,
            formula=self.check.formula,
            guard=self.check.guard,
            path=span.path,
            line=span.line,
            span=span,
            status="refuted" if self.witness else "supported",
            point=self.point.kind,
            function=self.subject.name,
            function_line=self.subject.line,
            relevance=self.subject.relevance,
            evidence=evidence,
            support={origin: len(names) for origin, names in self.support.items()},
            confidence=self.confidence,
            contradictions=[self.witness] if self.witness else [],
            derivation=self._derivation(),
            representable=self.representable,
            challenges=self.challenges,
            revision=self.revision,
        )

    def _derivation(self) -> str:
        family, rows = self.candidate.family, self.candidate.rows
        if not rows:
            return "Taken from the templates without looking at any value."
        return f"Fitted as {family} to {rows} distinct observations, then checked on later runs."
