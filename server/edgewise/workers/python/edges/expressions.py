"""Probe the decisions inside expressions."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from edgewise.workers.python import probes
from edgewise.workers.python.edges import nodes
from edgewise.workers.python.edges.function import Function
from edgewise.workers.python.edges.module import Module
from edgewise.workers.python.edges.sites import Flow

if TYPE_CHECKING:
    from edgewise.workers.python.edges.scopes import Scope

_Node = TypeVar("_Node", bound=ast.AST)
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Condition(NamedTuple):
    """A rewritten expression, and the flows on which the original was true and false."""

    node: ast.expr
    true: Flow
    false: Flow


class Expressions:
    def __init__(self, module: Module, function: Function, scope: Scope) -> None:
        self._module = module
        self._function = function
        self._scope = scope
        self._f_string: ast.JoinedStr | None = None

    def value(self, node: _Node, flow: Flow) -> _Node:
        """Rewrite an expression whose value is used, or any node that holds no statements."""
        if isinstance(node, ast.Name | ast.Constant):
            return node
        if not flow:
            self._scope.find_functions(node)
            return node
        match node:
            case ast.BoolOp():
                return cast(_Node, self._short_circuit(node, flow))
            case ast.IfExp():
                node.test, true, false = self.condition(node.test, flow)
                node.body, node.orelse = self.value(node.body, true), self.value(node.orelse, false)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._comprehension(node, flow)
            case ast.Lambda():
                self.fields(node, flow)
                self._scope.define(node)
            case ast.Call() if node in self._module.preconditions:
                _bracket_arguments(node)
            case ast.JoinedStr() if self._f_string is None:
                self._f_string = node
                self.fields(node, flow)
                self._f_string = None
            case _:
                self.fields(node, flow)
        return node

    def condition(self, node: ast.expr, flow: Flow, fatal: bool | None = None) -> Condition:
        """Rewrite an expression of which only the truth is used.

        `fatal` is the outcome that fails an `assert`: that is a bug to find, not an edge to cover.
        """
        if nodes.is_leaf(node):
            return self._leaf_condition(node, flow, fatal)
        if isinstance(node, ast.UnaryOp):
            opposite = None if fatal is None else not fatal
            node.operand, true, false = self.condition(node.operand, flow, opposite)
            return Condition(node, false, true)
        if isinstance(node, ast.IfExp):
            return self._choice(node, flow, lambda arm, at: self.condition(arm, at, fatal))
        assert isinstance(node, ast.BoolOp)
        early = fatal if fatal == isinstance(node.op, ast.Or) else None
        return self._chain(
            node, flow, lambda part, at, last: self.condition(part, at, fatal if last else early)
        )

    def leaf(self, node: ast.expr, flow: Flow) -> tuple[ast.expr, int, int]:
        """Add a true-or-false decision. The caller places its two probes."""
        excerpt = self._module.source.excerpt(node, self._f_string)
        node = self.value(node, flow)
        true, false = self._function.decision(
            "condition", {"true": excerpt, "false": excerpt}, flow
        )
        return node, true, false

    def _leaf_condition(self, node: ast.expr, flow: Flow, fatal: bool | None) -> Condition:
        truth = nodes.constant_truth(node)
        if truth is not None:
            return Condition(node, flow if truth else (), () if truth else flow)
        if flow and fatal is not None and (found := nodes.quantified(node, fatal)):
            elements, fatal = found
            # In `assert all(a and b for ...)`, a false `a` fails the assertion just as directly.
            passed = self._clauses(elements.generators, flow)
            elements.elt = self.condition(elements.elt, passed, fatal).node
            return Condition(node, flow, flow)
        if fatal is not None or not flow:
            return Condition(self.value(node, flow), flow, flow)
        node, true, false = self.leaf(node, flow)
        probed = ast.IfExp(node, nodes.negation(nodes.hit(true, node)), nodes.hit(false, node))
        return Condition(nodes.placed(probed, node), (true,), (false,))

    def _choice(
        self, node: ast.IfExp, flow: Flow, rewrite: Callable[[ast.expr, Flow], Condition]
    ) -> Condition:
        """Rewrite a conditional expression whose own truth is asked, arm by arm."""
        node.test, true, false = self.condition(node.test, flow)
        body, orelse = rewrite(node.body, true), rewrite(node.orelse, false)
        node.body, node.orelse = body.node, orelse.node
        return Condition(node, _union(body.true, orelse.true), _union(body.false, orelse.false))

    def _chain(
        self, node: ast.BoolOp, flow: Flow, rewrite: Callable[[ast.expr, Flow, bool], Condition]
    ) -> Condition:
        """Rewrite each operand with the flow on which it is evaluated."""
        is_or = isinstance(node.op, ast.Or)
        stopped: Flow = ()
        for index, operand in enumerate(node.values):
            node.values[index], true, false = rewrite(operand, flow, index == len(node.values) - 1)
            stopped = _union(stopped, true if is_or else false)
            flow = false if is_or else true
        return Condition(node, stopped, flow) if is_or else Condition(node, flow, stopped)

    def _short_circuit(self, node: ast.BoolOp, flow: Flow) -> ast.expr:
        """`a or b` becomes `(take_true(a) or (b,))[0]`, which needs no temporary variable."""
        is_or = isinstance(node.op, ast.Or)

        def rewrite(operand: ast.expr, at: Flow, last: bool) -> Condition:
            if last:
                return Condition(nodes.box(self.value(operand, at)), at, at)
            return self._boxed(operand, at, is_or)

        self._chain(node, flow, rewrite)
        node.op = ast.Or()
        return nodes.unbox(node)

    def _boxed(self, node: ast.expr, flow: Flow, wanted: bool) -> Condition:
        """Rewrite to a 1-tuple of the value if its truth is `wanted`, and else to a false value."""
        if isinstance(node, ast.BoolOp):
            return self._boxed_chain(node, flow, wanted)
        if isinstance(node, ast.IfExp):
            return self._choice(node, flow, lambda arm, at: self._boxed(arm, at, wanted))
        if nodes.constant_truth(node) is not None:
            return self._box_if(self.condition(node, flow), wanted, copy.deepcopy(node))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            result = nodes.placed(ast.Constant(wanted), node)
            return self._box_if(self.condition(node, flow), wanted, result)
        if not flow:
            # A constant operand before this one ends the chain, so this is never evaluated.
            return Condition(nodes.box(self.value(node, flow)), (), ())
        node, true, false = self.leaf(node, flow)
        take = probes.TAKE_TRUE if wanted else probes.TAKE_FALSE
        return Condition(nodes.call(take, node, true, false, at=node), (true,), (false,))

    def _boxed_chain(self, node: ast.BoolOp, flow: Flow, wanted: bool) -> Condition:
        any_operand_may_be_wanted = isinstance(node.op, ast.Or) == wanted

        def rewrite(operand: ast.expr, at: Flow, last: bool) -> Condition:
            if last or any_operand_may_be_wanted:
                return self._boxed(operand, at, wanted)
            test = self.condition(operand, at)
            return test if wanted else test._replace(node=nodes.negation(test.node))

        result = self._chain(node, flow, rewrite)
        node.op = ast.Or() if any_operand_may_be_wanted else ast.And()
        return result

    @staticmethod
    def _box_if(test: Condition, wanted: bool, result: ast.expr) -> Condition:
        check = test.node if wanted else nodes.negation(test.node)
        boxed = ast.BoolOp(ast.And(), [check, nodes.box(result)])
        return test._replace(node=nodes.placed(boxed, result))

    def _clauses(self, clauses: list[ast.comprehension], flow: Flow) -> Flow:
        """Rewrite a comprehension's clauses, and return the flow past all its filters."""
        for clause in clauses:
            clause.iter = self.value(clause.iter, flow)
            clause.target = self.value(clause.target, flow)
            for index, test in enumerate(clause.ifs):
                clause.ifs[index], flow, _ = self.condition(test, flow)
        return flow

    def _comprehension(self, node: _Comprehension, flow: Flow) -> None:
        flow = self._clauses(node.generators, flow)
        if isinstance(node, ast.DictComp):
            node.key, node.value = self.value(node.key, flow), self.value(node.value, flow)
        else:
            node.elt = self.value(node.elt, flow)

    def fields(self, node: ast.AST, flow: Flow) -> None:
        """Rewrite the values that a node holds, apart from its body."""
        for name, field in nodes.evaluated_fields(node):
            if name == "body":
                continue
            if isinstance(field, ast.AST):
                setattr(node, name, self.value(field, flow))
            elif isinstance(field, list):
                for index, item in enumerate(field):
                    if isinstance(item, ast.AST):
                        field[index] = self.value(item, flow)


def _union(first: Flow, second: Flow) -> Flow:
    return tuple(dict.fromkeys(first + second))


def _bracket_arguments(call: ast.Call) -> None:
    """Set apart the probes that a precondition passes. Its own decisions get none."""

    def bracket(value: ast.expr) -> ast.expr:
        begin = nodes.call(probes.BEGIN_PRECONDITION, at=value)
        return nodes.call(probes.END_PRECONDITION, begin, value, at=value)

    for index, argument in enumerate(call.args):
        if isinstance(argument, ast.Starred):
            argument.value = bracket(argument.value)
        else:
            call.args[index] = bracket(argument)
    for keyword in call.keywords:
        keyword.value = bracket(keyword.value)
