"""What, inside one function, can bear on its assertions or on what its caller sees.

The analysis ignores the order of statements, so it errs towards including too much.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from edgewise.workers.python.observation.syntax import (
    Function,
    base_name,
    callee_name,
    is_assertion,
    stored_names,
    walk,
)

_ASIDES = {"assume", "note", "event", "target", "print"}


@dataclass
class Slice:
    names: set[str] = field(default_factory=set)
    """The variables in it."""
    mentions: dict[str, int] = field(default_factory=dict)
    """Each name or attribute that may stand for a function, with a line that mentions it."""


@dataclass
class _Step:
    statement: ast.AST
    nodes: list[ast.AST]
    """Its own expressions, and the conditions that it runs under."""
    changes: set[str]


def slice_of(function: Function, is_property: bool, acts: Callable[[str], bool | None]) -> Slice:
    """`acts` says whether calling a name can change an argument or fail; None if unknown."""
    steps = list(_steps(function.node.body, [], acts))
    seen_outside = set() if is_property else set(function.parameters) - set(function.bound)
    chosen = [s for s in steps if _is_outcome(s.statement, acts) or s.changes & seen_outside]
    if is_property and not any(is_assertion(step.statement) for step in steps):
        chosen = steps  # The check is that nothing raises.
    found = Slice()
    while chosen:
        for node in (node for step in chosen for node in step.nodes):
            if isinstance(node, ast.Name):
                found.names.add(node.id)
                found.mentions.setdefault(node.id, node.lineno)
            elif isinstance(node, ast.Attribute):
                found.mentions.setdefault(node.attr, node.lineno)
        done = set(map(id, chosen))
        steps = [step for step in steps if id(step) not in done]
        chosen = [step for step in steps if step.changes & found.names]
    return found


def has_effects(function: Function) -> bool:
    """Whether a call whose result is thrown away can still matter to its caller."""
    for node in function.nodes:
        match node:
            case ast.Assert() | ast.Raise() | ast.Global() | ast.Nonlocal():
                return True
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                return True
            case ast.AugAssign(target) if base_name(target) in function.parameters:
                return True
            case ast.Expr(ast.Call() as call) if _touched(call) & set(function.parameters):
                return True
    return False


def _is_outcome(statement: ast.AST, acts: Callable[[str], bool | None]) -> bool:
    match statement:
        case ast.Return() | ast.Raise() | ast.Expr(ast.Yield() | ast.YieldFrom()):
            return True
        case ast.Expr(ast.Call() as call) if acts(callee_name(call)):
            return True
    return is_assertion(statement)


def _steps(
    body: list[ast.AST] | list[ast.stmt], context: list[ast.AST], acts: Callable[[str], bool | None]
) -> Iterator[_Step]:
    for statement in body:
        match statement:
            case ast.Expr(ast.Call() as call) if callee_name(call) in _ASIDES:
                continue
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield _Step(statement, [*context, *ast.walk(statement)], {name})
                continue
        blocks = (ast.stmt, ast.ExceptHandler, ast.match_case)
        children = list(ast.iter_child_nodes(statement))
        own = [node for child in children if not isinstance(child, blocks) for node in walk(child)]
        yield _Step(statement, context + own, _changes(statement, own, acts))
        inner: list[ast.AST] = [child for child in children if isinstance(child, blocks)]
        if _expects_failure(own):
            nodes = [node for child in inner for node in walk(child)]
            yield _Step(ast.Assert(ast.Constant(True)), context + nodes, set())
        yield from _steps(inner, context + own, acts)


def _expects_failure(nodes: list[ast.AST]) -> bool:
    calls = (callee_name(node) for node in nodes if isinstance(node, ast.Call))
    return any(name.lower().endswith("raises") for name in calls)


def _changes(
    statement: ast.AST, nodes: list[ast.AST], acts: Callable[[str], bool | None]
) -> set[str]:
    changed = set(stored_names(nodes))
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            changed.add(base_name(node) or "")
        elif isinstance(node, ast.Call):
            acting = acts(callee_name(node))
            if acting or (acting is None and isinstance(statement, ast.Expr)):
                changed |= _touched(node)
    return changed


def _touched(call: ast.Call) -> set[str]:
    receiver = [call.func] if isinstance(call.func, ast.Attribute) else []
    return set(filter(None, map(base_name, [*receiver, *call.args])))
