"""Find a module's calls of Hypothesis's `assume`."""

from __future__ import annotations

import ast
from collections.abc import Iterator

_ASSUME = {"hypothesis.assume", "hypothesis.control.assume"}


def assume_calls(tree: ast.AST) -> list[ast.Call]:
    """In source order, under whatever name the module imports or assigns the function."""
    names = _names_of_assume(tree)
    if not names:
        return []
    calls = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and _dotted(node.func) in names
    ]
    return sorted(calls, key=lambda call: (call.lineno, call.col_offset))


def _names_of_assume(tree: ast.AST) -> set[str]:
    statements = list(_statements(tree))
    # A module of the project's that hands out `given` is taken to pass on `assume` too.
    decorators = {
        _dotted(getattr(decorator, "func", decorator))
        for statement in statements
        for decorator in getattr(statement, "decorator_list", ())
    }
    origins = _ASSUME | {
        origin.removesuffix("given") + "assume"
        for statement in statements
        for local, origin in _imports(statement)
        if origin.endswith(".given") and local in decorators
    }
    names: set[str] = set()
    for statement in statements:
        for local, origin in _imports(statement):
            names.update(
                local + full.removeprefix(origin)
                for full in origins
                if f"{full}.".startswith(f"{origin}.")
            )
        if isinstance(statement, ast.Assign) and _dotted(statement.value) in names:
            names.update(filter(None, map(_dotted, statement.targets)))
    return names


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Imports are statements, so a module's data need not be walked to find them."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        children = reversed(list(ast.iter_child_nodes(node)))
        pending.extend(child for child in children if not isinstance(child, ast.expr))


def _imports(statement: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that the statement binds, with the full name of what it stands for."""
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            package = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (package, package)
    elif isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        for alias in statement.names:
            for name in ("assume", "given") if alias.name == "*" else (alias.name,):
                yield alias.asname or name, f"{module}.{name}"
    match statement:
        case ast.Assign([ast.Name(local)], ast.Call(function, [ast.Constant(str(module)), *_])):
            if (_dotted(function) or "").endswith("importorskip"):
                yield local, module


def _dotted(node: ast.expr) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None
