"""Routes through hooks the operations that a shadow's own methods cannot intercept."""

from __future__ import annotations

import ast
import copy
from typing import Any, TypeVar

from edgewise.workers.python import probes
from edgewise.workers.python.tracing import hook_names as hooks

_Node = TypeVar("_Node", bound=ast.AST)

_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
}
_ORDERINGS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_COMPARISONS = _ORDERINGS | {ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"}
_EXPECTING = ("raises", "assertRaises", "assertRaisesRegex")
_UNEVALUATED = ("annotation", "returns", "type_params", "pattern")
_UNTOUCHED = {"Constant", "Name", "Load", "Store", "TypeAlias", "TemplateStr"}


def rewrite(tree: ast.Module, absolute_path: str) -> ast.Module:
    """Changes the bodies of functions. Nothing else can run while there are shadows."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            Rewriter().visit(node)
        elif not isinstance(node, ast.Constant):
            pending.extend(ast.iter_child_nodes(node))
    return tree


def _at(node: _Node, origin: ast.AST) -> _Node:
    return ast.copy_location(node, origin)


def _hook(name: str, origin: ast.AST, *arguments: Any) -> ast.Call:
    nodes = [a if isinstance(a, ast.expr) else _at(ast.Constant(a), origin) for a in arguments]
    return _at(ast.Call(_at(ast.Name(name, ast.Load()), origin), nodes, []), origin)


def _is_constant(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _is_repeatable(node: ast.AugAssign) -> bool:
    """Whether its target can be looked for twice: that runs no code, and finds the same place."""
    match node.target:
        case ast.Attribute(ast.Name()) | ast.Subscript(ast.Name(), ast.Name() | ast.Constant()):
            return not any(isinstance(each, ast.NamedExpr) for each in ast.walk(node.value))
    return isinstance(node.target, ast.Name)


class Rewriter(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        name = type(node).__name__
        if name in _UNTOUCHED:
            return node
        return getattr(self, f"visit_{name}", self.generic_visit)(node)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        for name, value in ast.iter_fields(node):
            if name in _UNEVALUATED:
                continue
            if isinstance(value, ast.AST):
                setattr(node, name, self.visit(value))
            elif isinstance(value, list):
                visited = (self.visit(v) if isinstance(v, ast.AST) else v for v in value)
                value[:] = [v for each in visited for v in (each if type(each) is list else [each])]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name == probes.END_PRECONDITION:
            return _hook(hooks.ASSUMED, node, _hook(hooks.MARK, node), node)
        if name.startswith("__edgewise_") or not (
            node.args or node.keywords or _may_give_shadows(node)
        ):
            return node
        prepared = _hook(hooks.CALL, node, node.func, *node.args)
        prepared.keywords = node.keywords
        call = _at(ast.Call(prepared, [], []), node)
        if _callee(node).startswith("assert"):
            return _hook(hooks.CHECKED, node, _hook(hooks.MARK, node), call)
        return call

    def visit_If(self, node: ast.If) -> ast.AST:
        fails = _fails_the_check(node.body[-1])
        self.generic_visit(node)
        if fails:
            node.test = _hook(hooks.GUARDED, node.test, _hook(hooks.MARK, node.test), node.test)
        return node

    def visit_With(self, node: ast.With) -> ast.AST | list[ast.AST]:
        expects = any(_callee(item.context_expr) in _EXPECTING for item in node.items)
        self.generic_visit(node)
        return [node, _at(ast.Expr(_hook(hooks.EXPECTED, node)), node)] if expects else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if type(node.op) not in _OPERATORS or _is_constant(node.right):
            return node
        return _hook(hooks.BINARY, node, _OPERATORS[type(node.op)], node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        repeatable = _is_repeatable(node)
        self.generic_visit(node)
        target = node.target
        if type(node.op) not in _OPERATORS or _is_constant(node.value) or not repeatable:
            return node
        current = copy.copy(target)
        current.ctx = ast.Load()
        value = _hook(hooks.BINARY, node, "i" + _OPERATORS[type(node.op)], current, node.value)
        return _at(ast.Assign([target], value), node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        kind, right = type(node.ops[0]), node.comparators[0]
        if len(node.ops) == 1:
            singleton = isinstance(right, ast.Constant) and type(right.value) in (bool, type(None))
            if singleton or (kind in _ORDERINGS and _is_constant(right)):
                return node
            return _hook(hooks.COMPARE, node, _COMPARISONS[kind], node.left, right)
        if all(type(operator) in _ORDERINGS for operator in node.ops):
            node.left = _hook(hooks.OPERAND, node.left, node.left)
            node.comparators = [_hook(hooks.OPERAND, each, each) for each in node.comparators]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not (_is_constant(node.slice) and isinstance(node.value, ast.Tuple | ast.BoolOp)):
            node.value = _hook(hooks.SUBSCRIPT, node.value, node.value)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        self.generic_visit(node)
        return _hook(hooks.JOIN, node, *node.values)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        conversion = chr(node.conversion) if node.conversion > 0 else None
        return _hook(hooks.FORMAT, node, node.value, conversion, node.format_spec or "")

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self.generic_visit(node)
        node.test = _hook(hooks.ASSERTED, node.test, _hook(hooks.MARK, node.test), node.test)
        return node


def _may_give_shadows(call: ast.Call) -> bool:
    """Of the calls without arguments, only those of matches, bytearrays and streams need help."""
    return _callee(call).startswith(("group", "bytearray", "read", "getvalue"))


def _callee(node: ast.expr | None) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) | ast.Name(name):
            return name
    return ""


def _fails_the_check(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise):
        return _callee(statement.exc) == "AssertionError"
    return isinstance(statement, ast.Expr) and _callee(statement.value) == "fail"
