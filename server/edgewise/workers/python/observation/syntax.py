"""The syntax tree of one function, and the access paths such as `self.size` in it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property

from edgewise.workers.python.edges.sites import FunctionSite, Span
from edgewise.workers.python.observation.values import Path

Definition = ast.FunctionDef | ast.AsyncFunctionDef
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Function:
    def __init__(self, site: FunctionSite, lines: list[str], namespace: dict[str, object]) -> None:
        """Parses only the function's own lines. Raises SyntaxError if they do not stand alone."""
        self.site = site
        self.namespace = namespace
        self._lines = lines
        own = lines[site["line"] - 1 : site["last_line"]]
        indented = own[0][:1].isspace()
        header = "\n" * (site["line"] - 1 - indented) + "if True:\n" * indented
        node = ast.parse(header + "\n".join(own)).body[0]
        node = node.body[0] if isinstance(node, ast.If) else node
        if not isinstance(node, Definition):
            raise SyntaxError("not a function definition")
        self.node = node
        arguments = node.args
        self.positional = [item.arg for item in (*arguments.posonlyargs, *arguments.args)]
        rest = (arguments.vararg, *arguments.kwonlyargs, arguments.kwarg)
        self.parameters = self.positional + [item.arg for item in rest if item]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.node.body for node in walk(statement)]

    def span(self, statement: ast.stmt) -> Span:
        """A statement's first line."""
        line = statement.lineno
        text = self._lines[line - 1].rstrip().encode()
        stop = statement.end_col_offset if statement.end_lineno == line else None
        column, end = (len(text[:at].decode()) + 1 for at in (statement.col_offset, stop))
        return Span(path=self.site["path"], line=line, column=column, end_line=line, end_column=end)


def walk(root: ast.AST) -> Iterator[ast.AST]:
    """In source order, without the insides of nested functions and classes."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _SCOPES):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))


def path_of(node: ast.AST) -> Path | None:
    match node:
        case ast.Name(name):
            return (name,)
        case ast.Attribute(owner, step) | ast.Subscript(owner, ast.Constant(int() as step)):
            start = path_of(owner)
            return start and (*start, step)
    return None


def base_name(node: ast.AST) -> str | None:
    """The name at the start of a chain of attributes and subscripts."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def callee_name(call: ast.Call) -> str:
    match call.func:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def is_assertion(node: ast.AST) -> bool:
    match node:
        case ast.Assert():
            return True
        case ast.Expr(ast.Call() as call):
            return callee_name(call).startswith("assert")
    return False
