"""Writes a hypothesis into the source as an `assert` at its point."""

import ast
import sys

from edgewise.campaign.report import Hypothesis
from edgewise.errors import UserError
from edgewise.runtimes.python.editing import (
    Editor,
    Function,
    SourceEdit,
    bindings,
    enclosing_scopes,
    first_line,
    free_names,
    fresh_name,
    imported_above,
    names_used,
    own_nodes,
    parse,
)


def assertion_edits(text: str, hypothesis: Hypothesis) -> list[SourceEdit]:
    editor = Editor(text)
    function = _function(editor.tree, hypothesis)
    body = function.body[ast.get_docstring(function) is not None :]
    if not body:
        raise UserError(f"`{hypothesis.function}` has no statement to put an assertion next to.")
    exit_ = _on_line(function, ast.Return, hypothesis.line) if hypothesis.point == "exit" else None
    formula = _Formula(editor.tree, function, hypothesis, exit_)
    editor.add_imports(formula.imports, function)
    if formula.snapshots:
        editor.insert_before(body[0], formula.snapshots)

    if hypothesis.point == "entry":
        editor.insert_before(body[0], [formula.assertion])
    elif hypothesis.point == "assertion":
        statement = _on_line(function, ast.Assert, hypothesis.line)
        statement = statement or _on_line(function, ast.stmt, hypothesis.line)
        if statement is None:
            raise _moved(hypothesis)
        editor.insert_before(statement, [formula.assertion])
    elif isinstance(exit_, ast.Return):
        _assert_on_return(editor, exit_, formula)
    elif isinstance(body[-1], ast.Return | ast.Raise):
        raise _moved(hypothesis)
    else:
        editor.insert_after(body[-1], [*formula.binding("None"), formula.assertion])
    return editor.finish()


def _assert_on_return(editor: Editor, statement: ast.Return, formula: "_Formula") -> None:
    if statement.value is None:
        editor.insert_before(statement, [*formula.binding("None"), formula.assertion])
    elif isinstance(statement.value, ast.Name):
        editor.insert_before(statement, [formula.assertion])
    else:
        # The returned expression may change what the formula reads, so it is evaluated first.
        line, column = editor.start(statement)
        editor.replace((line, column), (line, column + len("return")), f"{formula.result} =")
        editor.insert_after(statement, [formula.assertion, f"return {formula.result}"])


class _Formula(ast.NodeTransformer):
    """A hypothesis in names that the function really has, or that clobber none of them."""

    def __init__(
        self, tree: ast.Module, function: Function, hypothesis: Hypothesis, exit_: ast.stmt | None
    ) -> None:
        self.imports: list[str] = []
        self._snapshots: dict[str, str] = {}
        self._at_exit = hypothesis.point == "exit"
        self._uses_result = False
        outer = [s for s in enclosing_scopes(tree, function) if not isinstance(s, ast.ClassDef)]
        self._locals = {name for scope in (*outer, function) for name, _, _ in bindings(scope)}
        self._globals = list(bindings(tree))
        self._imported = imported_above(tree, function)
        claim = _expression(hypothesis.formula)
        if hypothesis.guard:
            claim = ast.BoolOp(
                ast.Or(), [ast.UnaryOp(ast.Not(), _expression(hypothesis.guard)), claim]
            )
        self._taken = self._locals | names_used(function) | (names_used(claim) - {"result"})
        match exit_:
            case ast.Return(ast.Name(name)):
                self.result = name
            case _:
                self.result = self._fresh("result")
        bound = self._locals | {name for name, _, _ in self._globals}
        modules = (free_names(claim) & sys.stdlib_module_names) - bound
        self.imports += [f"import {module}" for module in modules]
        self.assertion = f"assert {ast.unparse(self.visit(claim))}"

    @property
    def snapshots(self) -> list[str]:
        return [f"{name} = {value}" for value, name in self._snapshots.items()]

    def binding(self, value: str) -> list[str]:
        return [f"{self.result} = {value}"] if self._uses_result else []

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id == "result" and self._at_exit:
            self._uses_result = True
            return ast.Name(self.result)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("len"), [ast.Call(ast.Name("old"), [value])]) | ast.Call(
                ast.Name("old"), [ast.Call(ast.Name("len"), [value])]
            ):
                return self._snapshot(value, "old_len", f"len({ast.unparse(value)})")
            case ast.Call(ast.Name("old"), [value]):
                return self._snapshot(value, "old", f"{self._copier()}({ast.unparse(value)})")
        return self.generic_visit(node)

    def _snapshot(self, value: ast.expr, prefix: str, source: str) -> ast.Name:
        if source not in self._snapshots:
            label = getattr(value, "id", None) or getattr(value, "attr", "value")
            self._snapshots[source] = self._fresh(f"{prefix}_{label}")
        return ast.Name(self._snapshots[source])

    def _copier(self) -> str:
        statement = "from copy import deepcopy"
        taken = self._locals | {name for name, _, line in self._globals if line != statement}
        name = fresh_name("deepcopy", taken)
        statement += "" if name == "deepcopy" else f" as {name}"
        if statement not in self._imported:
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


def _on_line(function: Function, kind: type[ast.stmt], line: int) -> ast.stmt | None:
    return next((n for n in own_nodes(function) if isinstance(n, kind) and n.lineno == line), None)


def _moved(hypothesis: Hypothesis) -> UserError:
    return UserError(
        f"Line {hypothesis.line} is not the {hypothesis.point} of `{hypothesis.function}` any more."
    )
