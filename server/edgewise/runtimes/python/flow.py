"""What can be told of a function's control flow from its text. In doubt, the answers claim less."""

import ast

from edgewise.runtimes.python.scopes import bindings


def can_finish(block: list[ast.stmt]) -> bool:
    """Whether control may run off the end of the block."""
    match block[-1:]:
        case [ast.Return() | ast.Raise() | ast.Break() | ast.Continue()]:
            return False
        case [ast.While(ast.Constant(True)) as loop]:
            return any(isinstance(node, ast.Break) for node in ast.walk(loop))
        case [last] if branches := _branches(last):
            return any(map(can_finish, branches))
    return True


def surely_bound(block: list[ast.stmt], before: ast.stmt | None = None) -> set[str]:
    """The names that the block has bound on every way to a statement in it, or to its end."""
    names: set[str] = set()
    for statement in block:
        if statement is before:
            break
        if before and before in ast.walk(statement):
            return names | _bound_within(statement, before)
        if branches := [*filter(can_finish, _branches(statement))]:
            names |= set.intersection(*map(surely_bound, branches))
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            names |= {name for name, _, _ in bindings(statement)}
    return names


def _bound_within(statement: ast.stmt, before: ast.stmt) -> set[str]:
    for owner in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(owner, field, [])
            if any(before in ast.walk(each) for each in block):
                names = surely_bound(block, before)
                if isinstance(owner, ast.For) and field == "body":
                    names |= {name for name, _, _ in bindings(ast.Expr(owner.target))}
                return names
    return set()


def _branches(statement: ast.stmt) -> list[list[ast.stmt]]:
    """Blocks of which one is sure to run."""
    match statement:
        case ast.If(_, body, otherwise):
            return [body, otherwise]
        case ast.Try(body, handlers, otherwise):
            return [body + otherwise, *(handler.body for handler in handlers)]
        case ast.Match(_, [*_, ast.match_case(ast.MatchAs(None), None)] as cases):
            return [case.body for case in cases]
    return []
