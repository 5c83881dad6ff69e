"""What the user can choose about a campaign."""

from typing import Literal

from pydantic import BaseModel

PolicyName = Literal[
    "combined",
    "coverage",
    "hypotheses",
    "random-order",
    "no-feedback",
    "blind-templates",
    "unfocused",
    "adaptive",
    "no-solver",
]


class Options(BaseModel):
    seed: int = 0
    policy: PolicyName = "combined"
    max_executions: int | None = None
    exit_first: bool = False
    fresh: bool = False
    """Ignore stored evidence."""
    stop_at_plateau: bool = False
