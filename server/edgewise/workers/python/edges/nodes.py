"""Small questions about syntax trees, and the pieces of syntax that probes are made of.

Each new node takes the position of the user's node `at`, so tracebacks keep their lines.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any, TypeVar

from edgewise.workers.python import probes

_Node = TypeVar("_Node", bound=ast.AST)

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda

_UNTOUCHED_FIELDS = {"annotation", "returns", "type_params", "ctx"}


def evaluated_fields(node: ast.AST) -> Iterator[tuple[str, Any]]:
    """The node's fields, less those that describe types: programs read these back as written."""
    if type(node).__name__ != "TypeAlias":
        for name in node._fields:
            if name not in _UNTOUCHED_FIELDS:
                yield name, getattr(node, name, None)


def evaluated_children(node: ast.AST) -> Iterator[ast.AST]:
    for _, field in evaluated_fields(node):
        for child in field if isinstance(field, list) else [field]:
            if isinstance(child, ast.AST):
                yield child


def constant_truth(node: ast.expr) -> bool | None:
    """The truth of a condition that cannot vary, or None."""
    match node:
        case ast.Constant(value):
            return bool(value)
        case ast.Name("__debug__"):
            return __debug__
        case ast.Name("TYPE_CHECKING") | ast.Attribute(ast.Name(), "TYPE_CHECKING"):
            return False
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
            return bool(value)
        case ast.UnaryOp(ast.Not(), operand):
            truth = constant_truth(operand)
            return None if truth is None else not truth
    return None


def is_leaf(condition: ast.expr) -> bool:
    """Whether a condition is one decision, not a combination of several."""
    while isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not):
        condition = condition.operand
    return not isinstance(condition, ast.BoolOp | ast.IfExp)


def quantified(
    condition: ast.expr, outcome: bool
) -> tuple[ast.GeneratorExp | ast.ListComp, bool] | None:
    """The elements of an `all` or `any`, if one can force the outcome, and by which truth."""
    match condition:
        case ast.UnaryOp(ast.Not(), operand):
            return quantified(operand, not outcome)
        case ast.Call(ast.Name(name), [ast.GeneratorExp() | ast.ListComp() as elements], []):
            if name == ("any" if outcome else "all"):
                return elements, outcome
    return None


def is_irrefutable(pattern: ast.pattern) -> bool:
    if isinstance(pattern, ast.MatchOr):
        return any(map(is_irrefutable, pattern.patterns))
    return isinstance(pattern, ast.MatchAs) and (
        pattern.pattern is None or is_irrefutable(pattern.pattern)
    )


def placed(node: _Node, at: ast.AST) -> _Node:
    return ast.copy_location(node, at)


def call(helper: str, *arguments: ast.expr | int, at: ast.AST) -> ast.expr:
    nodes = [placed(ast.Constant(a), at) if isinstance(a, int) else a for a in arguments]
    return placed(ast.Call(placed(ast.Name(helper, ast.Load()), at), nodes, []), at)


def hit(probe: int, at: ast.AST) -> ast.expr:
    """An expression that records the probe and is None."""
    return call(probes.HIT, probe, at=at)


def hit_statement(probe: int, at: ast.AST) -> ast.stmt:
    return placed(ast.Expr(hit(probe, at)), at)


def hit_then(probe: int, value: ast.expr) -> ast.expr:
    return placed(ast.BoolOp(ast.Or(), [hit(probe, value), value]), value)


def negation(value: ast.expr) -> ast.expr:
    return placed(ast.UnaryOp(ast.Not(), value), value)


def box(value: ast.expr) -> ast.expr:
    return placed(ast.Tuple([value], ast.Load()), value)


def unbox(boxed: ast.expr) -> ast.expr:
    return placed(ast.Subscript(boxed, placed(ast.Constant(0), boxed), ast.Load()), boxed)
