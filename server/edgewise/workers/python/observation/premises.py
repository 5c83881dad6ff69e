"""What can be read straight off the source, as trees in the core's language of formulas.

A hypothesis that follows from these premises is no news. They only ever drop hypotheses, so
they may be rough: whatever is not understood becomes a variable of its own.
"""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from edgewise.workers.python.observation.spelling import TRAITS
from edgewise.workers.python.observation.syntax import (
    Function,
    base_name,
    callee_name,
    path_of,
    path_text,
    walk,
)

Tree = tuple[Any, ...]
Premise = tuple[str, Tree]
"""Where it comes from (`domain`, `precondition`, `check` or `source`), and what it says."""

_OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Mod: "mod"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}
_UNITTEST = {
    **{"assertEqual": "eq", "assertNotEqual": "ne", "assertLess": "lt", "assertGreater": "gt"},
    **{"assertLessEqual": "le", "assertGreaterEqual": "ge"},
    **{"assertIsNone": "null", "assertIsNotNone": "not-null"},
}
_READERS = {"len", "abs", "min", "max", "sum", "set", "type", "isinstance", "assume"}
_CONVERSIONS = {"list", "tuple", "sorted", "bytes", "bytearray"}
_LARGEST = 10**100
_MAX_TREE_TEXT = 400


@dataclass
class State:
    """What is known on the way to one statement."""

    facts: list[Premise] = field(default_factory=list)
    values: dict[str, Tree] = field(default_factory=dict)

    def copy(self) -> State:
        return State(list(self.facts), dict(self.values))


@dataclass
class CallSite:
    node: ast.Call
    before: dict[int | str, Tree]
    """The arguments, by position or keyword."""
    after: dict[int | str, Tree]
    result: Tree


class Reading:
    """One pass over a function, following its straight-line code and forgetting at each join."""

    def __init__(self, function: Function, prefix: str = "") -> None:
        self._prefix = prefix
        self._parameters = function.parameters
        self._commands = {node.value for node in function.nodes if isinstance(node, ast.Expr)}
        self._serials = itertools.count(1)
        self.before: dict[ast.stmt, State] = {}
        """At each assertion and return."""
        self.returned: dict[ast.stmt, Tree] = {}
        self.claims: list[Premise] = []
        """Every assertion and precondition, wherever it stands."""
        self.conditions: list[Tree] = []
        self.calls: list[CallSite] = []
        self.end = self._block(function.node.body, State())

    def value(self, text: str, state: State) -> Tree:
        if text in state.values:
            return state.values[text]
        base = re.split(r"[.\[]", text)[0]
        owner = state.values.get(base, ("",))
        if owner[0] == "var":
            return ("var", owner[1] + text.removeprefix(base))
        return ("var", f"{self._prefix}{text}#0")

    def truth(self, node: ast.expr, state: State) -> Tree:
        if trait := self._trait(node, state):
            return trait
        match node:
            case ast.BoolOp(operator, operands):
                name = "and" if isinstance(operator, ast.And) else "or"
                return (name, *(self.truth(operand, state) for operand in operands))
            case ast.UnaryOp(ast.Not(), operand):
                return ("not", self.truth(operand, state))
            case ast.Compare(operand, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
                name = "null" if isinstance(operator, ast.Is) else "not-null"
                return (name, self._term(operand, state))
            case ast.Compare(ast.Call(ast.Name("type"), [operand]), [_], [ast.Name(kind)]) | (
                ast.Call(ast.Name("isinstance"), [operand, ast.Name(kind)])
            ):
                return ("type", self._term(operand, state), ("name", kind))
            case ast.Compare(first, operators, rest) if all(
                type(operator) in _OPERATORS for operator in operators
            ):
                terms = [self._term(operand, state) for operand in (first, *rest)]
                links = [(_OPERATORS[type(o)], *terms[i : i + 2]) for i, o in enumerate(operators)]
                return links[0] if len(links) == 1 else ("and", *links)
        return ("truthy", self._term(node, state))

    def _trait(self, node: ast.expr, state: State) -> Tree | None:
        match node:
            case (
                ast.Compare(ast.Call(ast.Name("len"), [ast.Call(ast.Name("set"), [subject])]))
                | ast.Compare(subject, [ast.Eq()], [ast.Call()])
                | ast.Call(ast.Attribute(subject), [])
            ):
                text, inner = ast.unparse(node), ast.unparse(subject)
                for name, trait in TRAITS.items():
                    if text == trait.spelling.format(inner):
                        return (name, self._term(subject, state))
            case ast.Call(ast.Name("isfinite") | ast.Attribute(attr="isfinite"), [subject]):
                return ("finite", self._term(subject, state))
        return None

    def _term(self, node: ast.expr, state: State) -> Tree:
        if path := path_of(node):
            return self.value(path_text(path), state)
        match node:
            case ast.Constant(int() | float() as number) if abs(number) < _LARGEST:
                return ("num", number + 0)
            case ast.UnaryOp(ast.USub(), operand):
                inner = self._term(operand, state)
                return ("num", -inner[1]) if inner[0] == "num" else ("neg", inner)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                operands = self._term(left, state), self._term(right, state)
                return (_OPERATORS[type(operator)], *operands)
            case ast.Call(ast.Name("len"), [operand]):
                return ("len", self._term(operand, state))
            case ast.Await(operand):
                return self._term(operand, state)
            case ast.Tuple(items):
                whole = self._fresh()
                for index, item in enumerate(items):
                    part = ("var", f"{whole[1]}[{index}]")
                    state.facts.append(("source", ("eq", part, self._term(item, state))))
                return whole
            case ast.Call():
                return self._call(node, state)
        self._forget([node], state)
        return self._literal(node, state)

    def _literal(self, node: ast.expr, state: State) -> Tree:
        term = self._fresh()
        match node:
            case ast.Constant(None):
                state.facts.append(("source", ("null", term)))
            case ast.Constant(str() | bytes() as text):
                state.facts.append(("source", ("eq", ("len", term), ("num", len(text)))))
            case ast.List(items) if not any(isinstance(item, ast.Starred) for item in items):
                state.facts.append(("source", ("eq", ("len", term), ("num", len(items)))))
        return term

    def _call(self, node: ast.Call, state: State) -> Tree:
        given: dict[int | str, ast.expr] = dict(enumerate(node.args))
        given.update({keyword.arg or "": keyword.value for keyword in node.keywords})
        before = {key: self._term(operand, state) for key, operand in given.items()}
        if isinstance(node.func, ast.Attribute) and not path_of(node.func):
            self._term(node.func.value, state)
        self._forget_touched(node, state)
        paths = {key: path for key, operand in given.items() if (path := path_of(operand))}
        after = {key: self.value(path_text(path), state) for key, path in paths.items()}
        result = self._fresh()
        match node:
            case ast.Call(ast.Name("int" | "str"), [_], []):
                state.facts.append(("source", ("eq", result, before[0])))
            case ast.Call(ast.Name(name), [_]) if name in _CONVERSIONS:
                state.facts.append(("source", ("eq", ("len", result), ("len", before[0]))))
        self.calls.append(CallSite(node, before, after, result))
        return result

    def _block(self, body: list[ast.stmt], state: State) -> State | None:
        """The state at its end, or None if it never gets there."""
        for statement in body:
            match statement:
                case ast.Return(value):
                    self.returned[statement] = self._term(value or ast.Constant(None), state)
                    self.before[statement] = state
                    return None
                case ast.Raise() | ast.Continue() | ast.Break():
                    return None
                case ast.If():
                    following = self._branch(statement, state)
                    if following is None:
                        return None
                    state = following
                case _:
                    self._statement(statement, state)
        return state

    def _branch(self, statement: ast.If, state: State) -> State | None:
        condition = self.truth(statement.test, state)
        self.conditions.append(condition)
        ends = []
        for body, fact in ((statement.body, condition), (statement.orelse, ("not", condition))):
            inner = state.copy()
            inner.facts.append(("source", fact))
            if end := self._block(body, inner):
                ends.append(end)
        if len(ends) < 2:
            return ends[0] if ends else None
        self._forget([*statement.body, *statement.orelse], state)
        return state

    def _statement(self, statement: ast.stmt, state: State) -> None:
        match statement:
            case ast.Assert(test) | ast.Expr(ast.Call(ast.Attribute(attr="assertTrue"), [test])):
                self._claim("check", statement, state.copy(), self.truth(test, state), state)
            case ast.Expr(ast.Call(args=[test]) as call) if callee_name(call) == "assume":
                self._claim("precondition", statement, state, self.truth(test, state), state)
            case ast.Expr(ast.Call(ast.Attribute(attr=name), operands)) if name in _UNITTEST:
                before, arity = state.copy(), 1 if "None" in name else 2
                terms = [self._term(operand, state) for operand in operands[:arity]]
                if len(terms) == arity:
                    self._claim("check", statement, before, (_UNITTEST[name], *terms), state)
            case ast.Expr(value):
                self._term(value, state)
            case ast.Assign(targets, value):
                term = self._term(value, state)
                for target in targets:
                    self._assign(target, term, state)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._term(value, state), state)
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._term(ast.BinOp(target, operator, value), state), state)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                pass
            case _:
                self._compound(statement, state)

    def _compound(self, statement: ast.stmt, state: State) -> None:
        """A loop, `try`, `with` or `match`: any of its parts may have run before any other."""
        self._forget([statement], state)
        for part in (
            statement,
            *getattr(statement, "handlers", ()),
            *getattr(statement, "cases", ()),
        ):
            for name in ("body", "orelse", "finalbody"):
                self._block(getattr(part, name, []), state.copy())
        if isinstance(statement, ast.While) and not any(
            isinstance(node, ast.Break) for node in walk(statement)
        ):
            state.facts.append(("source", ("not", self.truth(statement.test, state))))

    def _claim(
        self, kind: str, statement: ast.stmt, before: State, fact: Tree, after: State
    ) -> None:
        if kind == "check":
            before.facts.append((kind, fact))
            self.before[statement] = before
        after.facts.append((kind, fact))
        self.claims.append((kind, fact))

    def _assign(self, target: ast.expr, term: Tree, state: State) -> None:
        if isinstance(target, ast.Tuple) and term[0] == "var":
            for index, item in enumerate(target.elts):
                self._assign(item, ("var", f"{term[1]}[{index}]"), state)
        elif isinstance(target, ast.Name | ast.Attribute) and (path := path_of(target)):
            self._drop(path_text(path), state)
            small = len(repr(term)) < _MAX_TREE_TEXT
            state.values[path_text(path)] = term if small else self._fresh()
        else:
            self._forget([target], state)

    def _forget(self, roots: Iterable[ast.AST], state: State) -> None:
        for node in (node for root in roots for node in walk(root)):
            if isinstance(node, ast.Call):
                self._forget_touched(node, state)
            elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                changed = node.value if isinstance(node, ast.Subscript) else node
                if path := path_of(changed):
                    self._drop(path_text(path), state)

    def _forget_touched(self, call: ast.Call, state: State) -> None:
        if callee_name(call) not in _READERS | _CONVERSIONS:
            touched = [call.func.value] if isinstance(call.func, ast.Attribute) else []
            # A call that is made for its result seldom changes a local that it is given.
            touched += [
                argument
                for argument in call.args
                if call in self._commands or base_name(argument) in self._parameters
            ]
            for path in filter(None, map(path_of, touched)):
                if state.values.get(path_text(path), ("var",))[0] == "var":
                    self._drop(path_text(path), state)

    def _drop(self, text: str, state: State) -> None:
        for known in [key for key in state.values if key.startswith((f"{text}.", f"{text}["))]:
            del state.values[known]
        state.values[text] = self._fresh()

    def _fresh(self) -> Tree:
        return ("var", f"{self._prefix}#{next(self._serials)}")
