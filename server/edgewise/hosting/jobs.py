"""What the language server and its campaign process say to each other, a JSON line at a time."""

import json
from typing import Literal

from pydantic import BaseModel

from edgewise.campaign.options import Options
from edgewise.campaign.report import Progress, Replayed, Report, Witness
from edgewise.project import Project
from edgewise.runtimes.protocol import Collected

STOP = b"stop\n"
"""Sent in place of a job: end the present one early."""


class Setup(BaseModel):
    """Campaigns are kept from job to job for as long as this stays equal."""

    project: Project
    options: Options
    generation: int
    """Changes when files do, since live workers hold the old code."""
    installation: str
    """Changes when the project's manifest or its installed packages may have."""

    def shares_runtime_with(self, other: "Setup") -> bool:
        mine, theirs = (each.project.model_dump(exclude={"buffers"}) for each in (self, other))
        return mine == theirs and self.installation == other.installation


class Job(BaseModel):
    op: Literal["launch", "collect", "run", "replay", "shrink"]
    setup: Setup
    seconds: float
    property: str = ""
    """A property's ID or, to collect, a selector."""
    witness: str = ""
    edge: int | None = None
    hypothesis: str | None = None


class Event(BaseModel):
    """News of the present job. The last one is `done`."""

    done: bool = False
    error: str | None = None
    collected: Collected | None = None
    progress: Progress | None = None
    report: Report | None = None
    trace: str | None = None
    """The DecisionTrace as JSON. It is large and seldom wanted, so the server does not read it."""
    replayed: Replayed | None = None
    shrunk: Witness | None = None


def encode(message: Job | Event) -> bytes:
    # Pydantic's own encoder refuses the lone surrogates that users' text may hold.
    return json.dumps(message.model_dump(), default=str).encode() + b"\n"
