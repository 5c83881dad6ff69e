"""What the core and a worker say to each other, one JSON line for each message.

Paths are relative to the project's root, with `/`. Lines and columns count from 1, columns in
code points, and a span's end column is exclusive. *Work* is a count that repeats exactly and
approximates microseconds; scheduling uses it in place of the clock.
"""

from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel

from edgewise.digests import input_id

Build = Literal["probe", "trace", "plain", "narrated"]
Origin = Literal["random", "mutation", "solver", "example", "stored", "replay", "shrink"]
Status = Literal[
    "passed", "failed", "discarded", "skipped", "definition-error", "blocked", "timeout", "crash"
]
"""How one execution ended. Only `passed` and `failed` are admitted."""


class Span(BaseModel, frozen=True):
    path: str
    line: int
    column: int
    end_line: int
    end_column: int


class Input(BaseModel, frozen=True):
    choices: tuple[str, ...] = ()
    """Encoded by `edgewise.choices`."""
    example: int | None = None
    """Instead of choices: which of the test's own explicit examples."""
    shrinks: tuple[int, ...] = ()
    """Where the framework shrinks values and not choices: which offer to take at each step."""

    @cached_property
    def id(self) -> str:
        return input_id((*self.choices, *map(str, self.shrinks)), self.example)

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.choices))


class EdgeSite(Span, frozen=True):
    """One outcome of one decision. The span is the decision's condition."""

    id: int
    """The same in every build and process, for as long as the file's text is."""
    decision: int
    """Shared by the outcomes of one decision."""
    kind: Literal["condition", "loop", "case", "handler"]
    outcome: str
    text: str
    """The condition's source, on one line."""
    parents: tuple[int, ...]
    """The probes, any one of which leads to this decision: edges, markers or the entry."""
    ignored: bool = False
    """The source asks coverage tools to leave it out."""


class FunctionSite(Span, frozen=True):
    """A function of the code under test. The span is its name."""

    id: int
    """The probe at its entry."""
    name: str
    last_line: int
    edges: tuple[EdgeSite, ...]
    markers: dict[int, tuple[int, ...]] = {}
    """Probes that are not edges, such as the start of a `try`, each with its parents."""


class Frame(BaseModel, frozen=True):
    path: str
    line: int
    function: str
    text: str


class Failure(BaseModel, frozen=True):
    key: str
    """Equal for two failures that are the same one."""
    exception: str
    message: str
    frames: tuple[Frame, ...] = ()
    """Outermost first, without the frames of Edgewise and the test framework."""
    overflow: bool = False
    """The stack ran out, which it may do sooner under probes."""


class Pin(BaseModel, frozen=True):
    """Source that was run and rebuilt the input."""

    arguments: str
    imports: tuple[str, ...] = ()
    """Whole import statements that the arguments need and the test file lacks."""


class Run(BaseModel):
    """One execution that is worth telling the core about."""

    input: Input
    origin: Origin
    status: Status
    probes: frozenset[int] = frozenset()
    """Every probe that the check passed."""
    novel: bool = False
    """It did something that no earlier execution of this worker did."""
    flagged: bool = False
    """The request's watcher found in it what it was looking for."""
    failure: Failure | None = None
    detail: str = ""
    """What was blocked, or why the execution was skipped, stopped or died."""
    shown: str = ""
    """The arguments as they were before the call, for people to read."""
    source: str | None = None
    """The arguments as source, if evaluating it rebuilt them."""
    at: float = 0.0
    """`time.monotonic()` when it ended."""


class Batch(BaseModel):
    """What a slice of executions in the probe build showed."""

    statuses: dict[Status, int] = {}
    work: int = 0
    began: float | None = None
    """`time.monotonic()` when this worker first called the check."""
    runs: list[Run] = []
    counts: dict[int, int] = {}
    """For each probe, how many more admitted executions passed it."""
    discarded: list[int] = []
    """Probes newly passed by the check of a discarded input."""
    apart: list[int] = []
    """Probes newly passed in preconditions, generators, fixtures or at import."""
    functions: list[FunctionSite] = []
    """Functions that admitted executions newly reached."""
    sources: dict[str, str] = {}
    """The digest of each newly loaded file of the code under test."""
    unsupported: dict[str, str] = {}
    """Files of the code under test that run without probes, with the reason."""
    watched: Any = None
    """The watcher's report, if the request had a `watch`."""
    oversized: int = 0
    """Discarded executions whose input grew past the limit on size."""
    worn_out: bool = False
    """Executions have left so much memory behind that the worker should be replaced."""


class Search(BaseModel):
    """Generate, mutate and run until a bound is met. Answered by a Batch."""

    op: Literal["search"] = "search"
    work: int
    executions: int
    seconds: float
    mode: Literal["guided", "random", "focused"] = "guided"
    """`random` draws independent samples; `focused` mutates only `seeds`."""
    seeds: list[Input] = []
    near: int | None = None
    """The function whose literals to lean on."""
    tokens: list[str] = []
    """Encoded choices to add to the dictionary."""
    watch: Any = None


class Replay(BaseModel):
    """Run these inputs. Answered by a Batch with one Run for each that there was time for."""

    op: Literal["replay"] = "replay"
    inputs: list[Input]
    origin: Origin
    seconds: float
    keep: bool = False
    """Keep them as seeds for mutation even if they show nothing new."""
    watch: Any = None


class Shrink(BaseModel):
    """Find a simpler input that shows the same thing. Answered by Shrunk.

    The thing is a probe, a watcher's finding, or else the input's own failure or definition error.
    """

    op: Literal["shrink"] = "shrink"
    input: Input
    seconds: float
    calls: int
    probe: int | None = None
    watch: Any = None


class Shrunk(BaseModel):
    input: Input
    finished: bool
    work: int


class Examine(BaseModel):
    """Run one input as the framework would for its final report. Answered by Examined."""

    op: Literal["examine"] = "examine"
    input: Input
    save: bool = False
    """If it fails, store it where the framework's next run will replay it."""


class Examined(BaseModel):
    run: Run
    traceback: str = ""
    notes: list[str] = []
    output: str = ""
    pin: Pin | None = None
    pin_refusal: str | None = None
    saved: bool = False
    save_note: str | None = None


class Show(BaseModel):
    """Describe an input without running the check on it. Answered by Shown."""

    op: Literal["show"] = "show"
    input: Input


class Shown(BaseModel):
    text: str


class Narrate(BaseModel):
    """Run one input in the narrated build. Answered by a Narration."""

    op: Literal["narrate"] = "narrate"
    input: Input
    most_steps: int


class NarratedStep(Span, frozen=True):
    """One decision that the check made. The span is its condition."""

    edge: int
    function: str
    text: str
    outcome: str
    values: dict[str, str] = {}
    """The condition's variables at that moment, as short text. Reading them runs no user code."""


class Narration(BaseModel):
    steps: list[NarratedStep] = []
    left_out: int = 0
    """Steps past the most wanted. They are cut from the middle, so the last ones remain."""
    sources: dict[str, str] = {}


class Collected(BaseModel):
    """A worker's first message."""

    properties: list[str] = []
    skipped: dict[str, str] = {}
    """Properties or files that the runner leaves out, with the reason."""
    errors: dict[str, str] = {}
    """Files that could not be loaded, with the reason."""
    ignored: list[str] = []
    """Files that the runner collects only when they are named."""


class Open(BaseModel):
    """Set up one collected property. Answered by Opened."""

    op: Literal["open"] = "open"
    property: str
    seed: int
    patience: float
    """Seconds that one execution may take, until the usual time is known."""
    lines: tuple[int, int] | None = None
    """The property's first and last line, for a worker that cannot tell."""


class Opened(BaseModel):
    status: Literal["ready", "skipped", "definition-error", "blocked", "stale", "tool-error"]
    message: str = ""
    location: Span | None = None
    """The property's name in the source."""
    runtime: str = ""
    """The versions that evidence is bound to."""
    domain: dict[str, str] = {}
    """Each argument's generator, as text."""
    examples: int = 0
    stored: list[Input] = []
    """Inputs that the framework itself has stored for this property."""
    asynchronous: bool = False
    start_work: int = 0
    """What it takes to import the project in a new worker."""
    sources: dict[str, str] = {}
    blocks: list[str] = []
    """Side effects that were blocked, and caught, at import or in fixtures."""
    notes: list[str] = []
    """What the user should know about how the property was loaded."""
