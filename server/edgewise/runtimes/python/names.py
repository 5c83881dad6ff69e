"""Resolves the names in a module to what they were imported or assigned from."""

import ast
from collections.abc import Iterable


class Names:
    def __init__(self, statements: Iterable[ast.stmt]) -> None:
        self._meanings: dict[str, str] = {}
        for statement in statements:
            self._bind(statement)

    def resolve(self, node: ast.expr) -> str:
        """The dotted name behind an expression, with `()` for each call; empty if there is none."""
        match node:
            case ast.Name(name):
                return self._meanings.get(name, name)
            case ast.Attribute(value, attribute):
                return f"{self.resolve(value)}.{attribute}"
            case ast.Call(function):
                return f"{self.resolve(function)}()"
            case ast.Subscript(value):
                return self.resolve(value)
        return ""

    def _bind(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Import(aliases):
                for alias in aliases:
                    if alias.asname:
                        self._meanings[alias.asname] = alias.name
            case ast.ImportFrom("hypothesis", [ast.alias("*")]):
                self._meanings["given"] = "hypothesis.given"
            case ast.ImportFrom(module, aliases):
                for alias in aliases:
                    self._meanings[alias.asname or alias.name] = f"{module or ''}.{alias.name}"
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value and (meaning := self.resolve(value)):
                    self._meanings[name] = meaning
