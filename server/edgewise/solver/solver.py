"""Finds inputs that take the other outcome of a traced decision."""

from dataclasses import dataclass, field
from typing import Literal

from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Trace


@dataclass(frozen=True)
class Answer:
    status: Literal["sat", "unsat", "unknown", "unsupported"]
    """Of the whole query. `unsat` speaks only of inputs that keep this trace's path."""
    candidates: list[Input] = field(default_factory=list)
    """Worth running whatever the status: without `sat` they meet only part of the query."""
    tier: str = ""
    cached: bool = False
    work: int = 0
    query: str = ""


class Solver:
    def __init__(self, seed: int) -> None:
        raise NotImplementedError

    def key(self, trace: Trace, index: int) -> str:
        """Equal for two decisions whose flips ask the same thing at the same site."""
        raise NotImplementedError

    def flip(self, trace: Trace, index: int, effort: int = 0, *, seconds: float = 2.0) -> Answer:
        """Inputs that reach the decision and take its other outcome."""
        raise NotImplementedError

    def boundaries(self, trace: Trace, index: int, *, seconds: float = 2.0) -> Answer:
        """Inputs that reach a comparison at, and on either side of, its boundary."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError
