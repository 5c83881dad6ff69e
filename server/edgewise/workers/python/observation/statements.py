"""Python's statements as those of the core's outlines."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from edgewise.workers.python.observation.expressions import Outlined, inside, make, outline
from edgewise.workers.python.observation.syntax import Function, callee_name, is_assertion, walk

_ASIDES = {"note", "event", "target", "print"}
_COMPARING = {
    **{"assertEqual": "eq", "assertNotEqual": "ne", "assertLess": "lt", "assertGreater": "gt"},
    **{"assertLessEqual": "le", "assertGreaterEqual": "ge"},
}
_TESTING = {"assertIsNone": "null", "assertIsNotNone": "not-null"}


def outline_block(body: Iterable[ast.AST], function: Function) -> list[Outlined]:
    return [_statement(node, function) for node in body if not _does_nothing(node)]


def _does_nothing(node: ast.AST) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.AnnAssign) and not node.value)


def _make(kind: str, values: Iterable[ast.AST | None] = (), **fields: Any) -> Outlined:
    return {"kind": kind, "values": [outline(value) for value in values if value], **fields}


def _statement(node: ast.AST, function: Function) -> Outlined:
    if isinstance(node, ast.stmt) and (found := _observable(node)):
        return {**found, "span": function.span(node), "last_line": node.end_lineno}
    match node:
        case ast.Raise():
            return _make("raise", inside(node))
        case ast.Break() | ast.Continue():
            return _make("jump")
        case ast.If(test, body, orelse):
            arms = [outline_block(arm, function) for arm in (body, orelse)]
            return _make("if", [test], blocks=arms)
        case ast.Expr(ast.Call(args=[test]) as call) if callee_name(call) == "assume":
            return _make("assume", [test], is_aside=True)
        case ast.Expr(value):
            is_aside = isinstance(value, ast.Call) and callee_name(value) in _ASIDES
            is_outcome = is_assertion(node) or isinstance(value, ast.Yield | ast.YieldFrom)
            return _make("evaluate", [value], is_aside=is_aside, is_outcome=is_outcome)
        case ast.Assign(targets, value):
            return _make("assign", [value], targets=list(map(outline, targets)))
        case ast.AnnAssign(target, _, value):
            return _make("assign", [value], targets=[outline(target)])
        case ast.AugAssign(target, operator, value):
            return _make("assign", [ast.BinOp(target, operator, value)], targets=[outline(target)])
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            mentions = [
                _mention(n) for n in ast.walk(node) if isinstance(n, ast.Name | ast.Attribute)
            ]
            defined = make("name", key=name, stored=True, line=node.lineno)
            return {"kind": "define", "values": mentions, "targets": [defined]}
    return _compound(node, function)


def _mention(node: ast.Name | ast.Attribute) -> Outlined:
    if isinstance(node, ast.Name):
        return make("name", key=node.id, line=node.lineno)
    return {"op": "member", "parts": [make("other")], "key": node.attr, "line": node.lineno}


def _observable(node: ast.stmt) -> Outlined | None:
    match node:
        case ast.Return(value):
            return _make("return", [value])
        case ast.Assert(test, message):
            return _make("assert", [test, message])
        case ast.Expr(ast.Call(ast.Attribute(attr="assertTrue"), [test])):
            return _make("assert", [test])
        case ast.Expr(ast.Call(ast.Attribute(attr=name), [a, b, *_])) if name in _COMPARING:
            return {"kind": "assert", "values": [make("compare", [a, b], keys=[_COMPARING[name]])]}
        case ast.Expr(ast.Call(ast.Attribute(attr=name), [operand, *_])) if name in _TESTING:
            return {"kind": "assert", "values": [make("test", [operand], key=_TESTING[name])]}
    return None


def _compound(node: ast.AST, function: Function) -> Outlined:
    clauses = [[clause] for name in ("handlers", "cases") for clause in getattr(node, name, ())]
    blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")] + clauses
    values = inside(node)
    calls = (each for value in values for each in walk(value) if isinstance(each, ast.Call))
    return _make(
        "loop" if isinstance(node, ast.For | ast.AsyncFor | ast.While) else "compound",
        values,
        blocks=[outline_block(block, function) for block in blocks if block],
        is_outcome=any(callee_name(call).lower().endswith("raises") for call in calls),
        ends_when_false=isinstance(node, ast.While)
        and not any(isinstance(each, ast.Break) for each in walk(node)),
    )
