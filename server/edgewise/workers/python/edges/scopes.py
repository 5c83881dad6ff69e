"""Find the functions in a module, name them, and have each one rewritten."""

from __future__ import annotations

import ast

from edgewise.workers.python.edges import nodes
from edgewise.workers.python.edges.constants import function_constants
from edgewise.workers.python.edges.expressions import Expressions
from edgewise.workers.python.edges.function import Function
from edgewise.workers.python.edges.module import Module
from edgewise.workers.python.edges.statements import Statements


class Scope:
    def __init__(self, module: Module, prefix: str = "") -> None:
        self._module = module
        self._prefix = prefix

    def find_functions(self, root: ast.AST) -> None:
        """Rewrite the functions in code that gets no probes itself, such as a module's body."""
        pending = [root]
        while pending:
            node = pending.pop()
            children = list(nodes.evaluated_children(node))
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
                body = node.body if isinstance(node.body, list) else [node.body]
                inner = set(body)
                children = [child for child in children if child not in inner]
                self.define(node)
            if not isinstance(node, ast.expr):
                # Looking at the text first spares a walk through every table of data.
                children = [child for child in children if self._may_hold_function(child)]
            pending.extend(reversed(children))

    def define(self, node: nodes.Definition) -> None:
        """Rewrite a definition's body. Its decorators and defaults belong to the code round it."""
        if isinstance(node, ast.ClassDef):
            scope = Scope(self._module, f"{self._prefix}{node.name}.")
            for statement in node.body:
                scope.find_functions(statement)
        elif isinstance(node, ast.Lambda):
            if node not in self._module.strategy_lambdas:
                self._lambda(node)
        else:
            self._def(node)

    def _may_hold_function(self, node: ast.AST) -> bool:
        return not isinstance(node, ast.expr) or self._module.source.mentions("lambda", node)

    def _def(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        name = self._prefix + node.name
        span, constants = self._module.source.name(node), function_constants(node)
        function = Function(self._module)
        start = 0 if ast.get_docstring(node, clean=False) is None else 1
        entry = nodes.hit_statement(function.entry, node.body[min(start, len(node.body) - 1)])
        scope = Scope(self._module, f"{name}.<locals>.")
        Statements(self._module, function, scope).block(node.body, (function.entry,))
        node.body.insert(start, entry)
        function.register(node, name, span, constants)

    def _lambda(self, node: ast.Lambda) -> None:
        name = f"{self._prefix}<lambda>"
        constants = function_constants(node)
        function = Function(self._module)
        scope = Scope(self._module, f"{name}.<locals>.")
        node.body = Expressions(self._module, function, scope).value(node.body, (function.entry,))
        if function.edges:
            node.body = nodes.hit_then(function.entry, node.body)
            function.register(node, name, self._module.source.keyword(node, "lambda"), constants)
