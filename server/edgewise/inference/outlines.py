"""A function in outline: as much of its source as inference reads, in no particular language.

A worker makes it from its own syntax tree. Whatever has no operator here is `other`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from edgewise.runtimes.protocol import Span

Key = str | int


@dataclass(eq=False)
class Expression:
    op: Literal[
        "name",  # The variable `key`.
        "member",  # The attribute or fixed index `key` of its part.
        "item",  # Its first part, at an index that is computed.
        "call",  # The callee, then the arguments, whose positions or names are `keys`.
        "num",
        "nothing",  # The null value.
        "sized",  # A literal of length `number`.
        "record",  # A literal whose parts are found under `keys`.
        "literal",
        "arithmetic",  # The operator `key` of formulas, such as `add` or `len`.
        "compare",  # Each part with the next, by the operators `keys`.
        "and",
        "or",
        "not",
        "test",  # `key` is `null`, `not-null` or a trait.
        "type",  # Its part has the type `key`.
        "loop",  # Its parts run many times.
        "other",
    ]
    parts: list[Expression] = field(default_factory=list)
    key: Key = ""
    keys: list[Key] = field(default_factory=list)
    number: int | float = 0
    line: int = 0
    stored: bool = False
    """It is written to, not read."""
    effect: Literal["unknown", "reads", "keeps-length", "keeps-value", "may-give-null"] = "unknown"
    """What is known of a call. The `reads` and `keeps` ones change no argument."""

    @property
    def path(self) -> str | None:
        """Such as `self.size` or `pair[0]`."""
        if self.op == "name":
            return str(self.key)
        owner = self.parts[0].path if self.op == "member" else None
        return owner and owner + step(self.key)

    @property
    def base(self) -> str | None:
        """The variable at the start of a chain of members and items."""
        if self.op in ("member", "item"):
            return self.parts[0].base
        return str(self.key) if self.op == "name" else None

    @property
    def mention(self) -> str:
        """The name under which it may stand for a function."""
        return self.key if self.op in ("name", "member") and isinstance(self.key, str) else ""

    @property
    def callee(self) -> str:
        return self.parts[0].mention if self.op == "call" else ""

    @property
    def receivers(self) -> list[Expression]:
        """Of a call: the object whose method it is, if any."""
        return self.parts[0].parts if self.parts[0].op == "member" else []


@dataclass(eq=False)
class Statement:
    kind: Literal[
        "return",
        "raise",
        "jump",
        "if",  # Its blocks are the two arms.
        "assert",
        "assume",
        "evaluate",
        "assign",
        "define",  # A nested function or class. Its values are what that mentions.
        "loop",
        "compound",  # Any of its blocks may run, in any order.
    ]
    values: list[Expression] = field(default_factory=list)
    """The first is what is returned, tested or assigned."""
    targets: list[Expression] = field(default_factory=list)
    blocks: list[list[Statement]] = field(default_factory=list)
    span: Span | None = None
    """Where the worker can observe it: its first line."""
    last_line: int = 0
    is_outcome: bool = False
    """It checks or yields something, with all that is in it, although it claims nothing."""
    is_aside: bool = False
    """It only reports or rejects, so no assertion depends on it."""
    ends_when_false: bool = False
    """A loop that is left only by its test."""

    @cached_property
    def expressions(self) -> list[Expression]:
        """Its own, at every depth, without those of its blocks."""
        return list(walk([*self.targets, *self.values]))

    def with_inner(self) -> Iterator[Statement]:
        yield self
        for block in self.blocks:
            for statement in block:
                yield from statement.with_inner()

    def all_expressions(self) -> list[Expression]:
        return [node for statement in self.with_inner() for node in statement.expressions]


@dataclass(eq=False)
class Outline:
    parameters: list[str]
    positional: list[str]
    """The parameters that a call's arguments go to, in order."""
    body: list[Statement]
    receiver: str | None = None
    """The parameter that holds a method's object."""
    domain: list[Expression] = field(default_factory=list)
    """For a property: what its generators say of its parameters."""
    aliases: dict[str, str] = field(default_factory=dict)
    """For functions that it knows under another name, their own."""
    constants: list[int] = field(default_factory=list)
    is_generator: bool = False
    declares_result: bool = False
    writes_outside: bool = False
    """It changes something that its caller can see, other than through a member or a call."""

    @cached_property
    def statements(self) -> list[Statement]:
        return [each for statement in self.body for each in statement.with_inner()]

    @cached_property
    def expressions(self) -> list[Expression]:
        own = (each for each in self.statements if each.kind != "define")
        return [node for statement in own for node in statement.expressions]

    @cached_property
    def bound(self) -> list[str]:
        """The names that the body assigns, in source order."""
        return stored_names(self.expressions)

    @cached_property
    def is_trivial(self) -> bool:
        """It only moves values about, as accessors and many constructors do."""
        values = ("name", "member", "num", "nothing", "sized", "record", "literal")
        return all(
            each.kind in ("return", "assign", "evaluate") for each in self.statements
        ) and all(node.op in values for node in self.expressions)


def step(key: Key) -> str:
    return f"[{key}]" if isinstance(key, int) else f".{key}"


def walk(roots: Iterable[Expression]) -> Iterator[Expression]:
    for root in roots:
        yield root
        yield from walk(root.parts)


def stored_names(nodes: Iterable[Expression]) -> list[str]:
    return list(dict.fromkeys(str(n.key) for n in nodes if n.op == "name" and n.stored))
