"""Pins a witness into its test as `@example(...)`."""

import ast
import builtins

from edgewise.errors import UserError
from edgewise.runtimes.edits import SourceEdit
from edgewise.runtimes.found import FoundProperty
from edgewise.runtimes.protocol import Pin
from edgewise.runtimes.python.editing import Editor, parse
from edgewise.runtimes.python.names import Names
from edgewise.runtimes.python.scopes import (
    Function,
    bindings,
    enclosing_scopes,
    first_line,
    free_names,
    fresh_name,
    has_star_import,
    imported_above,
    names_used,
    own_nodes,
)


def pin_edits(text: str, found: FoundProperty, pin: Pin) -> list[SourceEdit]:
    editor = Editor(text)
    names = Names(node for node in ast.walk(editor.tree) if isinstance(node, ast.stmt))
    test = _decorated_test(editor.tree, found, names)
    call = _as_call(pin.arguments)
    meanings = [names.resolve(decorator) for decorator in test.decorator_list]
    if any(_is_same_example(decorator, call) for decorator in _examples(test, names)):
        raise UserError(f"`{found.name}` already has this example.")

    scope = _DecoratorScope(editor.tree, test)
    for statement in pin.imports:
        scope.require_import(statement)
    for name in sorted(free_names(call) - {"_"}):
        scope.require_name(name)
    decorator = f"@{scope.example_name()}({pin.arguments})"

    # Next to `@given`, no other decorator can hide the example from it.
    following = [*test.decorator_list, test]
    index = 1 + next(i for i, meaning in enumerate(meanings) if _is_given(meaning))
    while index < len(meanings) and "example()" in meanings[index]:
        index += 1
    editor.add_imports(scope.missing_imports, test)
    editor.insert_lines(following[index].lineno, editor.indentation(test.lineno), [decorator])
    return editor.finish()


class _DecoratorScope:
    """What names mean where the test's decorators are evaluated."""

    def __init__(self, tree: ast.Module, test: Function) -> None:
        self.missing_imports: list[str] = []
        self._tree = tree
        self._line = first_line(test)
        self._globals = list(bindings(tree))
        self._hidden = {
            name
            for scope in enclosing_scopes(tree, test)
            for name, line, _ in bindings(scope)
            if line < self._line or not isinstance(scope, ast.ClassDef)
        }
        self._imported = imported_above(tree, test)

    def require_import(self, statement: str) -> None:
        for name, _, line in bindings(parse(statement, "The example's import")):
            if line is None or not self._means_only(name, line):
                raise UserError(f"The example needs `{statement}`, but `{name}` is taken.")
            if line not in self._imported:
                self._imported[line] = name
                self.missing_imports.append(line)

    def require_name(self, name: str) -> None:
        if name in self._hidden:
            raise UserError(f"The example needs `{name}`, which means something else at the test.")
        lines = [line for bound, line, _ in self._globals if bound == name]
        if name in self._imported.values() or any(line < self._line for line in lines):
            return
        if lines or not (hasattr(builtins, name) or has_star_import(self._tree)):
            raise UserError(f"The example needs `{name}`, which is not defined above the test.")

    def example_name(self) -> str:
        for line, name in self._imported.items():
            if self._means_only(name, line):
                imported = line.partition(" as ")[0]
                if imported == "from hypothesis import example":
                    return name
                if imported == "import hypothesis":
                    return f"{name}.example"
        taken = {name for name, _, _ in self._globals} | self._hidden | {*self._imported.values()}
        if has_star_import(self._tree):
            taken |= names_used(self._tree)
        name = fresh_name("hypothesis_example", taken) if "example" in taken else "example"
        renaming = "" if name == "example" else f" as {name}"
        self.missing_imports.append(f"from hypothesis import example{renaming}")
        return name

    def _means_only(self, name: str, statement: str) -> bool:
        others = (line for bound, _, line in self._globals if bound == name and line != statement)
        # `import hypothesis.strategies` binds the same module as `import hypothesis`.
        return name not in self._hidden and all(
            line and line.startswith(f"{statement}.") for line in others
        )


def _decorated_test(tree: ast.Module, found: FoundProperty, names: Names) -> Function:
    if found.kind == "state-machine":
        raise UserError("A state machine takes no `@example`. Replay the witness instead.")
    tests = [n for n in ast.walk(tree) if isinstance(n, Function) and n.lineno == found.span.line]
    if found.kind == "inner":
        tests = [node for test in tests for node in own_nodes(test) if isinstance(node, Function)]
    tests = [t for t in tests if any(_is_given(names.resolve(d)) for d in t.decorator_list)]
    if len(tests) != 1:
        raise UserError(f"`{found.name}` has no single `@given` to put `@example` next to.")
    return tests[0]


def _is_given(meaning: str) -> bool:
    return meaning.rpartition(".")[2] == "given()"


def _as_call(arguments: str) -> ast.Call:
    match parse(f"_({arguments})", "The example").body:
        case [ast.Expr(ast.Call(ast.Name("_")) as call)]:
            return call
    raise UserError("The example is not a list of arguments.")


def _examples(test: Function, names: Names) -> list[ast.Call]:
    """Also those inside a chain such as `example(1).via("a report")`."""
    calls = (
        node for d in test.decorator_list for node in ast.walk(d) if isinstance(node, ast.Call)
    )
    return [call for call in calls if names.resolve(call).rpartition(".")[2] == "example()"]


def _is_same_example(present: ast.Call, new: ast.Call) -> bool:
    if present.args:
        return _shape(present.args) == _shape([keyword.value for keyword in new.keywords])
    old_values, new_values = (
        {keyword.arg: _shape(keyword.value) for keyword in call.keywords} for call in (present, new)
    )
    return old_values == new_values


def _shape(node: object) -> object:
    """A tree as a comparable value. `ast.dump` would fail on a huge integer."""
    if isinstance(node, ast.AST):
        return type(node), [_shape(field) for _, field in ast.iter_fields(node)]
    return [_shape(item) for item in node] if isinstance(node, list) else (type(node), node)
