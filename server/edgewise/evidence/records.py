"""What a store keeps of a property, besides its last report."""

from typing import Any

from pydantic import BaseModel, Field

from edgewise.campaign.report import Hypothesis, TargetRecord, Witness
from edgewise.runtimes.protocol import Input


class StoredWitness(BaseModel):
    property: str
    witness: Witness
    cover: list[str] = Field(default_factory=list)
    sources: dict[str, str] = Field(default_factory=dict)
    """The digests of the files whose positions it refers to."""
    watch: Any = None
    """For a refutation: what tells a worker to look for it."""


class StoredSearch(BaseModel):
    """Inputs. They are run again before they count, so no edit makes them stale."""

    campaigns: int = 0
    """How many random sequences have been used up."""
    seeds: list[Input] = []
    troubles: list[Input] = []
    """Those that crashed, hung or were a definition error."""


class StoredAnswer(BaseModel):
    status: str
    tier: str
    candidates: list[Input]


class StoredAnswers(BaseModel):
    """A query's key is a digest of what it asks, so these outlast edits too."""

    solver: str = ""
    """The release that gave them. Another may do better."""
    answers: dict[str, StoredAnswer] = {}


class EdgeAttempts(BaseModel):
    answers: dict[str, int]
    strays: int
    undecided: bool
    mutations: int


class Findings(BaseModel):
    """What holds only for one text of the code and one runtime."""

    sources: dict[str, str] = {}
    targets: list[TargetRecord] = []
    edges: dict[int, EdgeAttempts] = {}
    hypotheses: list[Hypothesis] = []


def stored_size(stored: Input) -> int:
    """About how many bytes it takes."""
    return 50 + stored.size + 3 * (len(stored.choices) + len(stored.shrinks))
