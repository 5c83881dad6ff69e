"""Probe the decisions that statements make, following the flow through a function's body."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, NamedTuple, cast

from edgewise.workers.python.edges import nodes
from edgewise.workers.python.edges.expressions import Expressions
from edgewise.workers.python.edges.function import Function
from edgewise.workers.python.edges.module import Module
from edgewise.workers.python.edges.sites import Flow

if TYPE_CHECKING:
    from edgewise.workers.python.edges.scopes import Scope


class _Jumps(NamedTuple):
    breaks: list[Flow]
    continues: list[Flow]


class Statements:
    """Each method takes the flow that reaches a statement, and returns the flow that leaves it."""

    def __init__(self, module: Module, function: Function, scope: Scope) -> None:
        self._source = module.source
        self._pragmas = module.pragmas
        self._function = function
        self._scope = scope
        self._expressions = Expressions(module, function, scope)
        self._jumps = _Jumps([], [])

    def block(self, body: list[ast.stmt], flow: Flow) -> Flow:
        for statement in body:
            if flow:
                flow = self._statement(statement, flow)
            else:
                self._scope.find_functions(statement)
        return flow

    def _statement(self, node: ast.stmt, flow: Flow) -> Flow:
        match node:
            case ast.If():
                return self._function.rejoin(flow, self._if(node, flow), [])
            case ast.While() | ast.For() | ast.AsyncFor():
                return self._loop(node, flow)
            case ast.Match():
                return self._match(node, flow)
            case ast.stmt(handlers=_):  # type: ignore[misc]
                # Both `try` and, where the interpreter has it, `try` with `except*`.
                return self._try(cast(ast.Try, node), flow)
            case ast.With() | ast.AsyncWith():
                return self._with(node, flow)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._expressions.fields(node, flow)
                self._scope.define(node)
            case ast.Assert():
                node.test = self._expressions.condition(node.test, flow, fatal=False).node
            case ast.Break():
                self._jumps.breaks.append(flow)
            case ast.Continue():
                self._jumps.continues.append(flow)
            case _:
                self._expressions.fields(node, flow)
        return () if isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue) else flow

    def _if(self, node: ast.If, flow: Flow) -> list[Flow]:
        true, false, probed = self._header(node, flow)
        return [
            self._arm(node.body, true, node.test, probed),
            self._arm(node.orelse, false, node.test, probed),
        ]

    def _loop(self, node: ast.While | ast.For | ast.AsyncFor, flow: Flow) -> Flow:
        entered, left, probed = self._header(node, flow)
        header = node.test if isinstance(node, ast.While) else node.iter
        outer, self._jumps = self._jumps, _Jumps([], [])
        repeated = self._arm(node.body, entered, header, probed)
        jumps, self._jumps = self._jumps, outer
        finished = self._arm(node.orelse, left, header, probed)
        return self._function.rejoin(flow, [finished, *jumps.breaks], [repeated, *jumps.continues])

    def _header(
        self, node: ast.If | ast.While | ast.For | ast.AsyncFor, flow: Flow
    ) -> tuple[Flow, Flow, bool]:
        """The flows into the body and into `else`, and whether the header holds their probes."""
        into: Flow
        past: Flow
        probed = False
        if isinstance(node, ast.For | ast.AsyncFor):
            excerpt = self._source.excerpt(node.iter)
            node.iter = self._expressions.value(node.iter, flow)
            both = self._function.decision("loop", {"entered": excerpt, "left": excerpt}, flow)
            into, past = both[:1], both[1:]
            node.target = self._expressions.value(node.target, into)
        elif nodes.is_leaf(node.test) and nodes.constant_truth(node.test) is None:
            node.test, true, false = self._expressions.leaf(node.test, flow)
            into, past = (true,), (false,)
        else:
            node.test, into, past = self._expressions.condition(node.test, flow)
            probed = True
        if node.lineno in self._pragmas.openings and node.lineno not in self._pragmas.no_branch:
            self._keep_way_past(past, flow)
        for arm, way in ((node.body, into), (node.orelse, past)):
            self._ignore_if_excluded(arm, way, flow)
        return into, past, probed

    def _keep_way_past(self, past: Flow, before: Flow) -> None:
        """A pragma on a header leaves out its clause, but not the direct way round the clause."""
        for probe in past:
            edge = self._function.edges.get(probe)
            if edge and edge["parents"] == before:
                edge["ignored"] = False

    def _ignore_if_excluded(self, arm: list[ast.stmt], way: Flow, before: Flow) -> None:
        if arm and arm[0].lineno in self._pragmas.no_cover:
            self._function.ignore(way, before)

    def _arm(self, body: list[ast.stmt], flow: Flow, header: ast.AST, probed: bool = False) -> Flow:
        """Rewrite an arm, and start it with the probe that is its flow unless that is placed."""
        after = self.block(body, flow)
        if not probed:
            body.insert(0, nodes.hit_statement(flow[0], body[0] if body else header))
        return after

    def _match(self, node: ast.Match, flow: Flow) -> Flow:
        outcomes = {
            f"case {number}": self._source.excerpt(case.pattern)
            for number, case in enumerate(node.cases, 1)
        }
        last = node.cases[-1]
        guarded = last.guard is not None and not nodes.constant_truth(last.guard)
        if guarded or not nodes.is_irrefutable(last.pattern):
            outcomes["no match"] = self._source.excerpt(node.subject)
        node.subject = self._expressions.value(node.subject, flow)
        probes = self._function.decision("case", outcomes, flow)
        arms = [self._case(case, way, flow) for case, way in zip(node.cases, probes, strict=False)]
        unmatched = probes[len(node.cases) :]
        if unmatched:
            anything = nodes.placed(ast.MatchAs(), last.pattern)
            probe = nodes.hit_statement(unmatched[0], last.pattern)
            node.cases.append(ast.match_case(anything, None, [probe]))
            if last.pattern.lineno in self._pragmas.no_branch:
                self._function.ignore(unmatched, flow)
        exits = [unmatched, *(after for after, _ in arms)]
        return self._function.rejoin(flow, exits, [refused for _, refused in arms])

    def _case(self, case: ast.match_case, probe: int, before: Flow) -> tuple[Flow, Flow]:
        """The flow out of an arm, and the flow on which its guard refused it."""
        matched = (probe,)
        if case.guard is None:
            self._ignore_if_excluded(case.body, matched, before)
            return self._arm(case.body, matched, case.pattern), ()
        guard, true, false = self._expressions.condition(case.guard, matched)
        case.guard = nodes.hit_then(probe, guard)
        self._ignore_if_excluded(case.body, true, before)
        return self.block(case.body, true), false

    def _with(self, node: ast.With | ast.AsyncWith, flow: Flow) -> Flow:
        self._expressions.fields(node, flow)
        completed = self.block(node.body, flow)
        # Any context manager may swallow an exception, so what follows is never dead.
        return flow if not completed or any(map(_is_meant_to_swallow, node.items)) else completed

    def _try(self, node: ast.Try, flow: Flow) -> Flow:
        start = self._function.marker(flow) if node.handlers else None
        completed = self.block(node.body, flow)
        exits = []
        if start is not None:
            node.body.insert(0, nodes.hit_statement(start, node.body[0]))
            exits = [self._handler(handler, (start,)) for handler in node.handlers]
        after = self._function.rejoin(flow, [self.block(node.orelse, completed), *exits], [])
        final = self.block(node.finalbody, flow)
        return final if after and final != flow else after

    def _handler(self, node: ast.ExceptHandler, start: Flow) -> Flow:
        if node.type is None:
            excerpt = self._source.keyword(node, "except")
        else:
            excerpt = self._source.excerpt(node.type)
            node.type = self._expressions.value(node.type, start)
        caught = self._function.decision("handler", {"caught": excerpt}, start)
        self._ignore_if_excluded(node.body, caught, start)
        return self._arm(node.body, caught, node)


def _is_meant_to_swallow(item: ast.withitem) -> bool:
    match item.context_expr:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in ("suppress", "raises", "assertRaises", "assertRaisesRegex")
    return False
