"""What the core and a worker say to each other about points, values and formulas."""

import functools
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError

from edgewise.inference.formulas import Tree
from edgewise.inference.outlines import Outline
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
    """Name the functions that were reached. Answered by a Survey."""

    op: Literal["survey"] = "survey"
    property: Span | None
    reached: list[int]


class Survey(BaseModel):
    names: dict[int, str]
    """For each of them that can be observed, the name by which it is called."""
    constructors: set[int]
    roots: list[int]
    """The property's check; or, where that is not one function, those that stand for it."""
    dialect: dict[str, str]
    """For each operator, a format string over its operands. `type:T` is for the type `T` alone,
    and `num:T` writes a number that meets values of that type."""
    traits: list[str]
    """The operators of the dialect that state a fact about one value, most telling first."""
    work: int


class OutlineRequest(BaseModel):
    """Outline one function. Answered by Outlined."""

    op: Literal["outline"] = "outline"
    function: int
    domain: dict[str, str]


class Outlined(BaseModel):
    text: str | None
    """An `Outline` as JSON, if the function can be read."""
    work: int

    def outline(self) -> Outline | None:
        try:
            return _outlines().validate_json(self.text) if self.text else None
        except ValidationError as error:
            if error.errors()[0]["type"] in ("json_invalid", "recursion_loop"):
                return None  # It is nested more deeply than the parser allows.
            raise


@functools.cache
def _outlines() -> TypeAdapter[Outline]:
    return TypeAdapter(Outline)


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
    column: int = 0
    """Where the statement starts on its first line."""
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

    kind: Literal["null", "boolean", "integer", "float", "sized", "record", "opaque"]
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
    truthy: bool | None = None
    """Where the language does not go by whether it is zero or empty."""
    by_identity: bool = False
    """The language's own equality asks whether it is the same object, not what it holds."""
    has_fixed_length: bool = False
    """Values of its type are used as records, so their length is no news."""

    @property
    def value(self) -> tuple[object, ...]:
        """Equal for two cells that hold the same."""
        return self.kind, self.type, self.number, self.length, self.content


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
