"""Python's expressions as those of the core's outlines."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from edgewise.workers.python.observation.spelling import TRAITS
from edgewise.workers.python.observation.syntax import callee_name

Outlined = dict[str, Any]

_ARITHMETIC: dict[type, str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Mod: "mod"}
_COMPARISONS: dict[type, str] = {
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
}
_READERS = {"len", "abs", "min", "max", "sum", "set", "type", "isinstance", "assume"}
_CONVERSIONS = {"list", "tuple", "sorted", "bytes", "bytearray"}
_LARGEST = 10**100


def make(op: str, parts: Iterable[ast.AST] = (), **fields: Any) -> Outlined:
    return {"op": op, "parts": [outline(part) for part in parts], **fields}


def outline(node: ast.AST) -> Outlined:
    return _test(node) or _place(node) or _value(node)


def inside(node: ast.AST) -> list[ast.AST]:
    """The nearest nodes in it that hold a value."""
    found: list[ast.AST] = []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr | ast.comprehension):
            found.append(child)
        elif not isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            found += inside(child)
    return found


def _place(node: ast.AST) -> Outlined | None:
    match node:
        case ast.Name(name, context):
            found = make("name", key=name)
        case ast.Attribute(owner, key, context) | ast.Subscript(
            owner, ast.Constant(int() as key), context
        ):
            found = make("member", [owner], key=key if isinstance(key, str) else int(key))
        case ast.Subscript(owner, index, context):
            found = make("item", [owner, index])
        case _:
            return None
    return {**found, "line": node.lineno, "stored": not isinstance(context, ast.Load)}


def _test(node: ast.AST) -> Outlined | None:
    if trait := _trait(node):
        return trait
    match node:
        case ast.BoolOp(operator, operands):
            return make("and" if isinstance(operator, ast.And) else "or", operands)
        case ast.UnaryOp(ast.Not(), operand):
            return make("not", [operand])
        case ast.Compare(operand, [ast.Is() | ast.IsNot() as identity], [ast.Constant(None)]):
            return make("test", [operand], key="null" if type(identity) is ast.Is else "not-null")
        case ast.Compare(ast.Call(ast.Name("type"), [operand]), [_], [ast.Name(kind)]) | ast.Call(
            ast.Name("isinstance"), [operand, ast.Name(kind)]
        ):
            return make("type", [operand, ast.Name(kind, ast.Load(), lineno=node.lineno)], key=kind)
        case ast.Compare(first, operators, rest) if all(type(o) in _COMPARISONS for o in operators):
            return make("compare", [first, *rest], keys=[_COMPARISONS[type(o)] for o in operators])
    return None


def _trait(node: ast.AST) -> Outlined | None:
    match node:
        case (
            ast.Compare(ast.Call(ast.Name("len"), [ast.Call(ast.Name("set"), [subject])]))
            | ast.Compare(subject, [ast.Eq()], [ast.Call()])
            | ast.Call(ast.Attribute(subject), [])
        ):
            text, inner = ast.unparse(node), ast.unparse(subject)
            for name, trait in TRAITS.items():
                if text == trait.spelling.format(inner):
                    return make("test", [subject], key=name)
        case ast.Call(ast.Name("isfinite") | ast.Attribute(attr="isfinite"), [subject]):
            return make("test", [subject], key="finite")
    return None


def _value(node: ast.AST) -> Outlined:
    match node:
        case ast.Constant(int() | float() as number) if abs(number) < _LARGEST:
            return make("num", number=number + 0)
        case ast.Constant(None):
            return make("nothing")
        case ast.Constant(str() | bytes() as text):
            return make("sized", number=len(text))
        case ast.List(items) if not any(isinstance(item, ast.Starred) for item in items):
            return make("sized", items, number=len(items))
        case ast.Constant() | ast.Dict():
            return make("literal", inside(node))
        case ast.Tuple(items):
            return make("record", items, keys=list(range(len(items))))
        case ast.UnaryOp(ast.USub(), operand):
            return make("arithmetic", [operand], key="neg")
        case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
            return make("arithmetic", [left, right], key=_ARITHMETIC[type(operator)])
        case ast.Call(ast.Name("len"), [operand]):
            return make("arithmetic", [operand], key="len")
        case ast.Call(callee, arguments, keywords):
            keys = [*range(len(arguments)), *(keyword.arg or "" for keyword in keywords)]
            parts = [callee, *arguments, *(keyword.value for keyword in keywords)]
            return make("call", parts, keys=keys, effect=_effect(node))
        case ast.Await(operand):
            return outline(operand)
    return make("loop" if isinstance(node, ast.comprehension) else "other", inside(node))


def _effect(call: ast.Call) -> str:
    match call:
        case ast.Call(ast.Name("int" | "str"), [_], []):
            return "keeps-value"
        case ast.Call(ast.Name(name), [_]) if name in _CONVERSIONS:
            return "keeps-length"
        case ast.Call(ast.Attribute(attr="get"), [_]):
            return "may-give-null"
    return "reads" if callee_name(call) in _READERS | _CONVERSIONS else "unknown"
