"""Writes a hypothesis into the source as an `assert` at its point."""

import ast

from edgewise.campaign.report import Hypothesis
from edgewise.errors import UserError
from edgewise.runtimes.edits import SourceEdit
from edgewise.runtimes.python.editing import Editor, parse
from edgewise.runtimes.python.flow import can_finish, surely_bound
from edgewise.runtimes.python.scopes import (
    Function,
    bindings,
    enclosing_scopes,
    first_line,
    free_names,
    fresh_name,
    imported_above,
    names_used,
    own_nodes,
)


def assertion_edits(text: str, hypothesis: Hypothesis) -> list[SourceEdit]:
    editor = Editor(text)
    function = _function(editor.tree, hypothesis)
    body = function.body[ast.get_docstring(function) is not None :]
    if not body:
        raise UserError(f"`{hypothesis.function}` has no statement to put an assertion next to.")
    claim = _Claim(editor.tree, function, hypothesis)
    editor.add_imports(claim.imports, function)
    if claim.snapshots:
        editor.insert_before(body[0], claim.snapshots)

    if hypothesis.point == "entry":
        editor.insert_before(body[0], [claim.assertion(body[0])])
    elif hypothesis.point == "assertion":
        statement = _statement(function, (ast.Assert, ast.Expr), hypothesis)
        editor.insert_before(statement, [claim.assertion(statement)])
    elif hypothesis.line != function.lineno:
        _assert_on_return(editor, _statement(function, (ast.Return,), hypothesis), claim)
    else:  # Marked on the function's name, it holds at every exit.
        for node in own_nodes(function):
            if isinstance(node, ast.Return):
                _assert_on_return(editor, node, claim)
        if can_finish(body):
            editor.insert_after(body[-1], claim.on_returning_none(None))
    return editor.finish()


def _assert_on_return(editor: Editor, statement: ast.stmt, claim: "_Claim") -> None:
    match statement:
        case ast.Return(None):
            editor.insert_before(statement, claim.on_returning_none(statement))
        case ast.Return(ast.Name(name)):
            editor.insert_before(statement, [claim.assertion(statement, name)])
        case _:
            # The returned expression may change what the formula reads, so it is evaluated first.
            line, column = editor.start(statement)
            editor.replace((line, column), (line, column + len("return")), f"{claim.result} =")
            editor.insert_after(statement, [claim.assertion(statement), f"return {claim.result}"])


class _Claim(ast.NodeTransformer):
    """A hypothesis in names that the function really has, or that clobber none of them."""

    def __init__(self, tree: ast.Module, function: Function, hypothesis: Hypothesis) -> None:
        self.imports: list[str] = []
        self._tree = tree
        self._function = function
        self._snapshots: dict[str, str] = {}
        self._results: list[ast.Name] = []
        self._at_exit = hypothesis.point == "exit"
        returns = [node for node in own_nodes(function) if isinstance(node, ast.Return)]
        # Otherwise a value may have a length only on the way to this point.
        self._is_unconditional = not hypothesis.guard and all(r in function.body for r in returns)
        self._locals = {name for name, _, _ in bindings(function)}

        self._parts = [_expression(hypothesis.formula)]
        if hypothesis.guard:
            self._parts.insert(0, ast.UnaryOp(ast.Not(), _expression(hypothesis.guard)))
        self._taken = self._locals | names_used(function)
        self.result = self._fresh("result")
        self._parts = [self.visit(part) for part in self._parts]
        self._reads = set().union(*map(free_names, self._parts)) & self._locals
        self._reads -= {name for name, _, _ in bindings(function.args)}

    @property
    def snapshots(self) -> list[str]:
        return [f"{name} = {value}" for value, name in self._snapshots.items()]

    def assertion(self, before: ast.stmt | None, result: str | None = None) -> str:
        """For the place before a statement, or at the function's end."""
        for node in self._results:
            node.id = result or self.result
        # A hypothesis says nothing of a call in which one of its variables has no value.
        unsure = sorted(self._reads - surely_bound(self._function.body, before))
        parts = [*(_expression(f"{name!r} not in locals()") for name in unsure), *self._parts]
        return f"assert {ast.unparse(ast.BoolOp(ast.Or(), parts) if parts[1:] else parts[0])}"

    def on_returning_none(self, before: ast.stmt | None) -> list[str]:
        binding = [f"{self.result} = None"] if self._results else []
        return [*binding, self.assertion(before)]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id == "result" and self._at_exit:
            node.id = self.result
            self._results.append(node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        match node:
            case ast.Compare(ast.Call(ast.Name("old"), [value]), [ast.Is() | ast.IsNot()]):
                node.left = self._snapshot(value, "original", ast.unparse(value))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("len" | "type" as name), [ast.Call(ast.Name("old"), [value])]):
                if name == "type" or self._is_unconditional:
                    return self._snapshot(value, f"old_{name}", f"{name}({ast.unparse(value)})")
            case ast.Call(ast.Name("old"), [value]):
                return self._snapshot(value, "old", f"{self._copier()}({ast.unparse(value)})")
        match node.func:
            case ast.Name(called) if called in self._locals:
                raise UserError(f"The assertion needs `{called}`, which the function redefines.")
        return self.generic_visit(node)

    def _snapshot(self, value: ast.expr, prefix: str, source: str) -> ast.Name:
        if source not in self._snapshots:
            label = getattr(value, "id", None) or getattr(value, "attr", "value")
            self._snapshots[source] = self._fresh(f"{prefix}_{label}")
        return ast.Name(self._snapshots[source], ast.Load())

    def _copier(self) -> str:
        statement = "from copy import deepcopy"
        scopes = (self._tree, *enclosing_scopes(self._tree, self._function), self._function)
        taken = {name for scope in scopes for name, _, line in bindings(scope) if line != statement}
        name = fresh_name("deepcopy", taken | self._locals)
        statement += "" if name == "deepcopy" else f" as {name}"
        if statement not in imported_above(self._tree, self._function):
            self.imports.append(statement)
        return name

    def _fresh(self, name: str) -> str:
        name = fresh_name(name, self._taken)
        self._taken.add(name)
        return name


def _expression(source: str) -> ast.expr:
    match parse(source, f"`{source}`").body:
        case [ast.Expr(value)]:
            return value
    raise UserError(f"`{source}` is not an expression.")


def _function(tree: ast.Module, hypothesis: Hypothesis) -> Function:
    for node in ast.walk(tree):
        if (
            isinstance(node, Function)
            and node.name == hypothesis.function.rpartition(".")[2]
            and first_line(node) <= hypothesis.function_line <= node.lineno
        ):
            return node
    raise _moved(hypothesis)


def _statement(
    function: Function, kinds: tuple[type[ast.stmt], ...], hypothesis: Hypothesis
) -> ast.stmt:
    for kind in kinds:
        for node in own_nodes(function):
            if isinstance(node, kind) and node.lineno == hypothesis.line:
                return node
    raise _moved(hypothesis)


def _moved(hypothesis: Hypothesis) -> UserError:
    return UserError(
        f"Line {hypothesis.line} is not the {hypothesis.point} of `{hypothesis.function}` any more."
    )
