"""What a campaign tells its views, the command line and the language server."""

from typing import Literal

from pydantic import BaseModel, Field

from edgewise.runtimes.protocol import Failure, Input, Narration, Origin, Pin, Span, Status

Verdict = Literal[
    "counterexample",
    "no-counterexample",
    "definition-error",
    "flaky",
    "inconclusive",
    "skipped",
    "tool-error",
]
Ending = Literal["deadline", "executions", "plateau", "first-failure", "stopped"]
Objective = Literal["violation", "edge", "hypothesis"]
EdgeEvidence = Literal["partial", "full", "absent", "stale", "unsupported"]
HYPOTHESES_ON_A_LINE, HYPOTHESES_IN_A_FUNCTION = 3, 5
"""The most that are shown."""


class Witness(BaseModel):
    """An input that the real runtime confirmed."""

    id: str
    """Stays the same when the witness is shrunk."""
    kind: Literal["counterexample", "edge", "refutation"]
    origin: Origin
    arguments: str | None
    """Source for the framework's explicit examples, where there is any."""
    shown: str
    found_after: float
    input: Input
    about: str
    """What it shows, in a few words."""
    shrunk: bool = False
    edge: int | None = None
    hypothesis: str | None = None
    failure: Failure | None = None
    traceback: str = ""
    notes: list[str] = Field(default_factory=list)  # A plain default is copied slowly.
    pin: Pin | None = None
    pin_refusal: str | None = None
    """With neither this nor `pin`, shrinking the witness settles whether it can be pinned."""
    saved: bool = False
    save_note: str | None = None


class DefinitionError(BaseModel):
    """A fault of the property itself, not of the code under test."""

    message: str
    arguments: str | None = None
    failure: Failure | None = None


class Incident(BaseModel):
    kind: Literal["timeout", "crash", "blocked", "flaky"]
    arguments: str | None
    detail: str
    count: int = 1
    repeatable: bool = False
    """It happened again on uninstrumented code in a fresh process."""


class Edge(Span, frozen=True):
    id: int
    decision: int
    function: str
    function_line: int = 0
    parents: list[int] = Field(default=[])
    """The edges, any one of which leads to its decision. None where the function's entry does."""
    ignored: bool = False
    text: str
    outcome: str
    status: Literal["covered", "uncovered", "unknown"]
    count: int
    """Admitted executions that took it."""
    frontier: bool
    """Uncovered, not ignored, and not behind another uncovered edge: the ones to mark."""
    witness: str | None = None
    origin: Origin | None = None
    """Of the first input that took it."""
    covered_after: float | None = None
    """Seconds from the campaign's start."""
    never: str | None = None
    """What never happened, as a sentence with the source in backticks."""
    reason: (
        Literal["untried", "gave-up", "infeasible", "opaque", "discarded", "constant", "behind"]
        | None
    ) = None
    why: str | None = None
    """The reason as a sentence."""


class Hypothesis(BaseModel):
    """A formula that has held on every observed execution at a point, or did until refuted."""

    id: str
    formula: str
    """An expression of the user's language, without its guard."""
    path: str
    line: int
    status: Literal["supported", "refuted"]
    point: Literal["entry", "exit", "assertion"]
    function: str
    function_line: int
    span: Span
    """Where to mark it."""
    guard: str | None = None
    relevance: str
    """Why it bears on the property's assertion."""
    evidence: list[str]
    """IDs of some inputs that support it."""
    support: dict[Origin, int]
    """Distinct inputs, by origin."""
    confidence: float
    contradictions: list[str] = []
    """IDs of the witnesses that refute it."""
    derivation: str
    representable: bool | None
    """Whether the solver can state it; None until it has tried."""
    challenges: int = 0
    revision: int
    notes: list[str] = []


class ArgumentModel(BaseModel):
    """How well the solver's picture of an argument matches its generator."""

    name: str
    fit: Literal["exact", "wider", "narrower", "unsupported"]
    note: str = ""


class TargetRecord(BaseModel):
    key: str
    objective: Objective
    kind: str
    label: str
    origin: str
    priority: float
    attempts: int
    cost: int
    replays: int
    gains: int
    fruitless: int = 0
    """Attempts since the last gain."""
    state: str


class Step(BaseModel):
    """One decision of the scheduler. Holds no clock time, so that it repeats exactly."""

    number: int
    objective: Objective
    target: str
    label: str
    why: str
    revision: int
    """Of the evidence when the choice was made."""
    pending: dict[Objective, int]
    cost: int
    result: str
    queries: list[str] = []
    reused: int = 0
    added: list[str] = []
    """Confirmed additions: edges, counterexamples and refutations."""
    hint: str | None = None
    """Set where the step searched less than the whole domain."""


class DecisionTrace(BaseModel):
    policy: str = ""
    seed: int = 0
    first_edges: list[str] = []
    """The uncovered edges after the first step."""
    steps: list[Step] = []
    targets: list[TargetRecord] = []
    left: list[str] = []
    candidates: dict[str, list[dict[str, object]]] = {}
    """For each point, every formula that inference considered and what became of it."""


class Report(BaseModel):
    property: str
    verdict: Verdict
    message: str = ""
    """Why it was skipped, inconclusive or could not run."""
    ended: Ending | None = None
    location: Span | None = None
    executions: int = 0
    statuses: dict[Status, int] = {}
    untried: int = 0
    """Examples and saved failures that it ended too soon to run."""
    untried_troubles: int = 0
    """The same for inputs that crashed, hung or were a definition error in an earlier campaign."""
    seconds: float = 0.0
    startup_seconds: float = 0.0
    seed: int = 0
    witnesses: list[Witness] = []
    definition_errors: list[DefinitionError] = []
    incidents: list[Incident] = []
    evidence: EdgeEvidence = "absent"
    scope: str = ""
    """A sentence on what the edge evidence covers, or why there is none."""
    runtime: str = ""
    domain: dict[str, str] = {}
    """With `sources` and `runtime`, what the evidence holds for."""
    edges: list[Edge] = []
    hypotheses: list[Hypothesis] = []
    models: list[ArgumentModel] = []
    notes: list[str] = []
    """Limits met on the way: calls that ran concretely, values with no model, divergence."""
    storage_problem: str | None = None
    """Why stored evidence could not be read, or this campaign's could not be saved."""
    faults: list[str] = []
    """Errors of Edgewise's own that the campaign went on without."""
    phases: dict[str, float] = {}
    """Seconds spent in each phase."""
    sources: dict[str, str] = {}
    """For each file, the `source_digest` of the text that positions refer to."""


class Progress(BaseModel):
    property: str
    activity: str
    seconds: float
    budget: float
    executions: int
    covered: int
    edges: int
    counterexamples: int
    revision: int
    """Changes whenever a fresh Report would differ in more than its counts."""


class Replayed(BaseModel):
    witness: Witness
    reproduced: bool
    """Whether it still shows what it showed."""
    status: Status
    message: str
    output: str = ""
    narration: Narration | None = None
