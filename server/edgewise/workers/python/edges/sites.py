"""The plain dicts that describe a module's probes: the protocol's shapes, without pydantic."""

from __future__ import annotations

from typing import TypedDict

Scalar = int | float | str | bytes

Flow = tuple[int, ...]
"""The probes, any one of which leads to a point in a function. Empty where nothing does."""


class Span(TypedDict):
    path: str
    line: int
    column: int
    end_line: int
    end_column: int


class Excerpt(Span):
    text: str


class EdgeSite(Excerpt):
    id: int
    decision: int
    kind: str
    outcome: str
    parents: Flow
    ignored: bool


class FunctionSite(Span):
    id: int
    name: str
    last_line: int
    edges: list[EdgeSite]
    markers: dict[int, Flow]


class Tables(TypedDict):
    functions: dict[int, FunctionSite]
    """By entry probe."""
    owner: dict[int, int]
    """For each probe, its function's entry probe."""
    constants: dict[int, list[Scalar]]
    """By entry probe."""
    module_constants: list[Scalar]
