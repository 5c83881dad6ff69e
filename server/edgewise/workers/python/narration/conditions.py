"""Which variables each decision reads, and their values in a frame."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import TYPE_CHECKING, Any

from edgewise.workers.python.narration.values import UNREADABLE, describe, is_data, read

if TYPE_CHECKING:
    from edgewise.workers.python.channel import Message
    from edgewise.workers.python.edges.sites import EdgeSite
    from edgewise.workers.python.loader import Loader

MOST_VALUES = 6
_TOLD = ("path", "line", "column", "end_line", "end_column", "text", "outcome")


class Conditions:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._sites: dict[int, tuple[str, EdgeSite] | None] = {}
        self._expressions: dict[int, list[ast.AST]] = {}
        self._headers: dict[str, dict[tuple[str, int], ast.expr]] = {}
        self._names: dict[ast.AST, str] = {}

    def is_edge(self, probe: int) -> bool:
        if probe not in self._sites:
            function = self._loader.functions[self._loader.owner[probe]]
            edges = (edge for edge in function["edges"] if edge["id"] == probe)
            self._sites[probe] = next(((function["name"], edge) for edge in edges), None)
        return self._sites[probe] is not None

    def step(self, probe: int) -> Message:
        function, site = self._site(probe)
        told = {key: value for key, value in site.items() if key in _TOLD}
        return {**told, "edge": int(probe), "function": function}

    def values(self, probe: int, frame: FrameType) -> dict[str, str]:
        """As they are once the decision is made."""
        if probe not in self._expressions:
            self._expressions[probe] = self._read_by(self._site(probe)[1], frame.f_code.co_filename)
        scope: Mapping[str, Any] = ChainMap(frame.f_locals, frame.f_globals)
        values: dict[str, str] = {}
        for expression in self._expressions[probe]:
            for node, value in _readable(expression, scope):
                if node not in self._names:
                    self._names[node] = ast.unparse(node)
                if len(values) < MOST_VALUES:
                    values[self._names[node]] = describe(value)
        return values

    def _site(self, probe: int) -> tuple[str, EdgeSite]:
        site = self._sites[probe]
        assert site
        return site

    def _read_by(self, site: EdgeSite, path: str) -> list[ast.AST]:
        """The condition itself, after the subject of a `match` or the target of a `for`."""
        found: list[ast.AST] = []
        if site["kind"] != "condition" and site["outcome"] != "left":
            if path not in self._headers:
                self._headers[path] = dict(_headers(ast.parse(self._loader.source(path))))
            found += filter(None, [self._headers[path].get((site["kind"], site["line"]))])
        if site["kind"] in ("condition", "loop") or site["outcome"] == "no match":
            try:
                found.append(ast.parse(f"({site['text']})", mode="eval"))
            except SyntaxError:  # It was cut for its length.
                return found
        return found


def _headers(tree: ast.Module) -> Iterator[tuple[tuple[str, int], ast.expr]]:
    for node in ast.walk(tree):
        match node:
            case ast.For() | ast.AsyncFor():
                yield ("loop", node.iter.lineno), node.target
            case ast.Match():
                yield from ((("case", case.pattern.lineno), node.subject) for case in node.cases)
            case ast.ExceptHandler(type=ast.expr(lineno=line), name=str(name)):
                yield ("handler", line), ast.Name(name, ast.Load())


def _readable(node: ast.AST, scope: Mapping[str, Any]) -> Iterator[tuple[ast.AST, object]]:
    """The largest pieces of an expression that can be read without running anything."""
    if not isinstance(node, ast.Constant | ast.UnaryOp):
        value = read(node, scope)
        if value is not UNREADABLE and is_data(value):
            yield node, value
            if isinstance(node, ast.Subscript):
                yield from _readable(node.slice, scope)
            return
    if isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
        # Its own variables are gone by now, and others may have their names.
        yield from _readable(node.generators[0].iter, scope)
    elif not isinstance(node, ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _readable(child, scope)
