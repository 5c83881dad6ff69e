"""What the trace build records of one execution: how its decisions depend on its choices."""

from typing import Any, Literal

from pydantic import BaseModel

from edgewise.campaign.report import ArgumentModel
from edgewise.runtimes.protocol import Input, Status

Term = tuple[str | int, ...]
"""An operator of `edgewise.solver.operators`, then the indexes of earlier terms.

The leaves are `("const", encoded choice)` and `("var", index of a variable)`.
"""

DecisionKind = Literal["branch", "assertion", "implicit", "precondition", "goal"]


class TraceRequest(BaseModel):
    """Run one input with shadows. Answered by a Trace."""

    op: Literal["trace"] = "trace"
    input: Input
    seconds: float
    watch: Any = None


class Variable(BaseModel, frozen=True):
    """One choice, or the length of a collection of choices, with the limits of its draw."""

    kind: Literal["boolean", "integer", "float", "string", "bytes", "length"]
    position: int
    """The index of the choice. For a length, of the choice that ends the collection."""
    low: str | None = None
    high: str | None = None
    """Encoded, inclusive bounds on a number, or on the size of anything else."""
    allow_nan: bool = False
    smallest: str | None = None
    """The encoded least magnitude of a float that is not zero."""
    alphabet: tuple[tuple[int, int], ...] = ()
    """The inclusive ranges of a string's code points."""
    items: tuple[int, ...] = ()
    """For a length: the index at which each item's choices start."""
    spares: tuple[tuple[str, ...], ...] = ()
    """For a length: the choices of some more items to grow by."""


class Decision(BaseModel, frozen=True):
    site: str
    """`path:line:column` and what is tested there. For a goal, its label."""
    kind: DecisionKind = "branch"
    """What the other outcome does: fail an `assertion`, raise (`implicit`), fail a
    `precondition`, falsify a `goal`, or merely take another `branch`."""
    term: int
    taken: bool
    edge: int | None = None
    """The edge that the execution took because of this decision."""
    binding: bool = True
    """Queries about later decisions keep its outcome. Goals and loop counts do not bind."""


class Loss(BaseModel, frozen=True):
    """A call that took a value derived from the input and ran concretely."""

    name: str
    site: str


class Trace(BaseModel):
    input: Input
    """The choices that were really drawn."""
    status: Status
    probes: frozenset[int] = frozenset()
    work: int = 0
    terms: list[Term] = []
    variables: list[Variable] = []
    domain: list[int] = []
    """Terms that hold for every input, such as that a day is within its month."""
    decisions: list[Decision] = []
    losses: list[Loss] = []
    concrete: dict[int, str | None] = {}
    """Edges taken with no decision behind them: the opaque call that most likely swallowed the
    input, or None if the edge does not depend on it. Left out where neither can be told."""
    tokens: list[str] = []
    """Encoded choices that values derived from the input were compared with or searched for."""
    models: list[ArgumentModel] = []
    truncated: bool = False
    unsupported: str | None = None
    """Why this property cannot be traced at all."""
    watched: Any = None
