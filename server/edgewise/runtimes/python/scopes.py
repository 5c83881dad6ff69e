"""Which names the scopes of a syntax tree bind and use."""

import ast
from collections.abc import Container, Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


def first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a module, class or function, without the insides of those within it."""
    pending = list(ast.iter_child_nodes(scope))[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, Definition | ast.Lambda | ast.comprehension):
            pending.extend(list(ast.iter_child_nodes(node))[::-1])


def bindings(scope: ast.AST) -> Iterator[tuple[str, int, str | None]]:
    """Each name that a scope binds, with the line, and the import statement if it is one."""
    for node in own_nodes(scope):
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    name = alias.asname or alias.name.partition(".")[0]
                    yield name, node.lineno, f"import {ast.unparse(alias)}"
            case ast.ImportFrom(module, aliases, level):
                for alias in aliases:
                    line = f"from {'.' * level}{module or ''} import {ast.unparse(alias)}"
                    yield alias.asname or alias.name, node.lineno, line
            case ast.Name(name, ast.Store()) | ast.arg(name):
                yield name, node.lineno, None
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name, node.lineno, None
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                yield name, node.lineno, None


def imported_above(tree: ast.Module, user: ast.stmt) -> dict[str, str]:
    """The name bound by each import that has surely run, unlike one under `if TYPE_CHECKING`."""
    imports = ast.Module([*imports_above(tree, user)], [])
    return {statement: name for name, _, statement in bindings(imports) if statement}


def imports_above(tree: ast.Module, user: ast.stmt) -> list[ast.Import | ast.ImportFrom]:
    imports = (node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom))
    return [node for node in imports if node.lineno < user.lineno]


def enclosing_scopes(tree: ast.Module, node: ast.stmt) -> list[Definition]:
    return [
        scope
        for scope in ast.walk(tree)
        if isinstance(scope, Definition) and scope.lineno < node.lineno <= (scope.end_lineno or 0)
    ]


def has_star_import(tree: ast.Module) -> bool:
    return any(name == "*" for name, _, _ in bindings(tree))


def names_used(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}


def free_names(expression: ast.AST) -> set[str]:
    """The names that an expression takes from its surroundings."""
    nodes = list(ast.walk(expression))
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return names_used(expression) - own


def fresh_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate
