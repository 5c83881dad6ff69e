"""Things to search for, and what an objective must offer the scheduler."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from edgewise.campaign.report import Objective

MESSAGE_COST = 200
LOST_WORKER_COST = 200_000
"""In work, as a target's cost is."""


@dataclass
class Target:
    key: str
    """Identical goals have the same key."""
    objective: Objective
    kind: str
    """Targets of one kind share their record of paying off."""
    label: str
    origin: str
    """The evidence that raised it."""
    priority: float = 1.0
    reason: str = ""
    """Why it has that priority."""
    attempts: int = 0
    cost: int = 0
    replays: int = 0
    gains: int = 0
    fruitless: int = 0
    """Attempts since the last gain; the scheduler backs off with it."""
    state: Literal["pending", "reached", "infeasible", "unsupported", "gave-up"] = "pending"
    """All but `reached` can still be chosen, after a longer back-off."""


@dataclass
class Advance:
    """What came of one attempt at a target. The scheduler measures its cost and its gains."""

    result: str
    queries: list[str] = field(default_factory=list)
    reused: int = 0
    hint: str | None = None


class Queue(Protocol):
    def targets(self) -> Iterable[Target]:
        """The open targets, with priorities that follow the present evidence."""

    def advance(self, target: Target) -> Advance:
        """Do one bounded piece of work: some tens of milliseconds."""
