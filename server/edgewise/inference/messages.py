"""What the core and a worker say to each other about points, values and formulas."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator

from edgewise.inference.formulas import Tree
from edgewise.runtimes.protocol import Input, Origin, Span


def _frozen(tree: Any) -> Any:
    return tuple(map(_frozen, tree)) if isinstance(tree, list | tuple) else tree


WireTree = Annotated[Tree, BeforeValidator(_frozen)]
PointKind = Literal["entry", "exit", "assertion"]
Role = Literal["result", "state", "local", "input"]
Source = Literal["check", "precondition", "domain", "hypothesis", "source"]


class Premise(NamedTuple):
    """Something known at a point without observing it."""

    source: Source
    tree: WireTree


class Variable(BaseModel):
    text: str
    """As the user's language writes it."""
    role: Role
    before: str | None = None
    """For `state`: the variable that holds its value at the function's entry."""
    nullable: bool = False
    """The source gives a reader cause to wonder whether it can be null."""
    typed: bool = True
    """Its type is declared, or is not worth stating."""


class Point(BaseModel):
    key: str
    kind: PointKind
    span: Span
    lines: tuple[int, int] | None
    """The statement's first line and the one after its last. None: every exit, or the entry."""
    variables: list[Variable]
    premises: list[Premise]
    contexts: list[list[Premise]]
    """Further premises, one list for each place where the property calls the function."""
    calls: list[list[str]] = []
    """The result and arguments of each call to a function that has points of its own."""


class Subject(BaseModel):
    """A function to observe."""

    id: int
    name: str
    line: int
    depth: int
    """How many calls lie between it and the assertions."""
    relevance: str
    points: list[Point]
    guards: list[WireTree]
    constants: list[int]


class SurveyRequest(BaseModel):
    """Choose functions to observe among those reached. Answered by a Survey."""

    op: Literal["survey"] = "survey"
    property: Span | None
    domain: dict[str, str]
    reached: list[int]
    known: list[int]
    room: int
    focused: bool


class Survey(BaseModel):
    subjects: list[Subject]
    dialect: dict[str, str]
    """For each operator, a format string over its operands."""
    traits: list[str]
    """The operators of the dialect that state a fact about one value, most telling first."""
    notes: list[str]
    work: int


class Check(BaseModel):
    id: str
    formula: str
    guard: str | None


class WatchedPoint(BaseModel):
    key: str
    function: int
    name: str
    kind: PointKind
    lines: tuple[int, int] | None
    checks: list[Check]
    variables: list[str] = []
    rows: int = 0
    """How many more rows of those variables are wanted."""


class Watch(BaseModel):
    """All that a watcher needs, so that any worker can serve it."""

    purpose: Literal["observe", "refute", "solve"]
    """`observe` picks out the first run that breaks each check. `refute` picks out every such
    run, and its row is that of the break. `solve` states the checks as goals of a trace."""
    points: list[WatchedPoint]
    samples: int = 0
    """From how many executions to take rows."""


class Cell(NamedTuple):
    """One observed value."""

    kind: Literal["null", "boolean", "integer", "float", "sized", "opaque"]
    type: str
    number: str | None
    """An encoded choice."""
    length: int | None
    """As the language counts it."""
    content: str | None
    """Equal for equal values; None where equality is the user's own code."""
    traits: dict[str, bool]
    drawn: bool
    """It is one of the property's arguments, or a part of one."""


class Row(BaseModel):
    points: list[str]
    cells: dict[str, Cell]


class Finding(BaseModel):
    """An input that was the first of its batch on which some checks held or broke."""

    input: Input
    origin: Origin
    held: list[str]
    broken: list[str]


class Watched(BaseModel):
    checks: list[str] = []
    passes: list[tuple[str, Origin, str]] = []
    """For each admitted execution: its input's ID, and a hexadecimal mask of what held."""
    findings: list[Finding] = []
    rows: list[Row] = []
    fault: str | None = None
    """The error that kept some call from being observed."""
