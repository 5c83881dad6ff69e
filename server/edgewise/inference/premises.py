"""What can be read straight off the source, as formulas.

A hypothesis that follows from these premises is no news. They only ever drop hypotheses, so
they may be rough: whatever is not understood becomes a variable of its own.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from edgewise.inference.formulas import Tree, num, var
from edgewise.inference.messages import Premise, Source
from edgewise.inference.outlines import Expression, Key, Outline, Statement, step, walk

_MAX_TREE_TEXT = 400


@dataclass
class State:
    """What is known on the way to one statement."""

    facts: list[Premise] = field(default_factory=list)
    values: dict[str, Tree] = field(default_factory=dict)

    def copy(self) -> State:
        return State(list(self.facts), dict(self.values))

    def learn(self, fact: Tree) -> None:
        self.facts.append(Premise("source", fact))


@dataclass
class CallSite:
    callee: str
    before: dict[Key, Tree]
    """The arguments, by position or keyword."""
    after: dict[Key, Tree]
    result: Tree


class Reading:
    """One pass over a function, following its straight-line code and forgetting at each join."""

    def __init__(self, function: Outline, prefix: str = "") -> None:
        self._prefix = prefix
        self._parameters = function.parameters
        self._commands = {s.values[0] for s in function.statements if s.kind == "evaluate"}
        self._serials = itertools.count(1)
        self.before: dict[Statement, State] = {}
        """At each assertion and return."""
        self.returned: dict[Statement, Tree] = {}
        self.claims: list[Premise] = []
        """Every assertion and precondition, wherever it stands."""
        self.conditions: list[Tree] = []
        self.calls: list[CallSite] = []
        self.end = self._block(function.body, State())

    def value(self, text: str, state: State) -> Tree:
        if text in state.values:
            return state.values[text]
        base = re.split(r"[.\[]", text)[0]
        owner = state.values.get(base, ("",))
        if owner[0] == "var":
            return var(owner[1] + text.removeprefix(base))
        return var(f"{self._prefix}{text}#0")

    def truth(self, node: Expression, state: State) -> Tree:
        match node.op:
            case "and" | "or" | "not":
                return (node.op, *(self.truth(part, state) for part in node.parts))
            case "test":
                return (node.key, self._term(node.parts[0], state))
            case "type":
                return ("type", self._term(node.parts[0], state), ("name", node.key))
            case "compare":
                terms = [self._term(part, state) for part in node.parts]
                links = [(name, *terms[i : i + 2]) for i, name in enumerate(node.keys)]
                return links[0] if len(links) == 1 else ("and", *links)
        return ("truthy", self._term(node, state))

    def _term(self, node: Expression, state: State) -> Tree:
        if path := node.path:
            return self.value(path, state)
        match node.op:
            case "num":
                return num(node.number)
            case "arithmetic":
                operands = [self._term(part, state) for part in node.parts]
                is_negative_number = node.key == "neg" and operands[0][0] == "num"
                return num(-operands[0][1]) if is_negative_number else (node.key, *operands)
            case "call":
                return self._call(node, state)
        term = self._fresh()
        if node.op == "record":
            for key, part in zip(node.keys, node.parts, strict=True):
                state.learn(("eq", var(term[1] + step(key)), self._term(part, state)))
        else:
            self._forget(walk([node]), state)
        if node.op == "nothing":
            state.learn(("null", term))
        elif node.op == "sized" or (node.op == "record" and node.number):
            state.learn(("eq", ("len", term), num(node.number)))
        return term

    def _call(self, node: Expression, state: State) -> Tree:
        given = dict(zip(node.keys, node.parts[1:], strict=True))
        before = {key: self._term(operand, state) for key, operand in given.items()}
        receivers = [self._term(each, state) for each in node.receivers]
        self._forget_touched(node, state)
        after = {key: self.value(path, state) for key, part in given.items() if (path := part.path)}
        result = self._fresh()
        operands = [*receivers, *before.values()]
        if operands and node.effect == "keeps-value":
            state.learn(("eq", result, operands[0]))
        elif operands and node.effect == "keeps-length":
            state.learn(("eq", ("len", result), ("len", operands[0])))
        self.calls.append(CallSite(node.callee, before, after, result))
        return result

    def _block(self, body: list[Statement], state: State) -> State | None:
        """The state at its end, or None if it never gets there."""
        for statement in body:
            match statement.kind:
                case "return":
                    value = statement.values[0] if statement.values else Expression("nothing")
                    self.returned[statement] = self._term(value, state)
                    self.before[statement] = state
                    return None
                case "raise" | "jump":
                    return None
                case "if":
                    following = self._branch(statement, state)
                    if following is None:
                        return None
                    state = following
                case _:
                    self._statement(statement, state)
        return state

    def _branch(self, statement: Statement, state: State) -> State | None:
        condition = self.truth(statement.values[0], state)
        self.conditions.append(condition)
        ends = []
        for body, fact in zip(statement.blocks, (condition, ("not", condition)), strict=True):
            inner = state.copy()
            inner.learn(fact)
            if end := self._block(body, inner):
                ends.append(end)
        if len(ends) < 2:
            return ends[0] if ends else None
        self._forget(statement.all_expressions()[len(statement.expressions) :], state)
        return state

    def _statement(self, statement: Statement, state: State) -> None:
        match statement.kind:
            case "assert":
                before = self.before[statement] = state.copy()
                before.facts.append(self._claim("check", statement, state))
            case "assume":
                self._claim("precondition", statement, state)
            case "evaluate":
                self._term(statement.values[0], state)
            case "assign":
                term = self._term(statement.values[0], state)
                for target in statement.targets:
                    self._assign(target, term, state)
            case "loop" | "compound":
                self._forget(statement.all_expressions(), state)
                for block in statement.blocks:
                    self._block(block, state.copy())
                if statement.ends_when_false:
                    state.learn(("not", self.truth(statement.values[0], state)))

    def _claim(self, source: Source, statement: Statement, state: State) -> Premise:
        claim = Premise(source, self.truth(statement.values[0], state))
        state.facts.append(claim)
        self.claims.append(claim)
        return claim

    def _assign(self, target: Expression, term: Tree, state: State) -> None:
        if target.op == "record" and term[0] == "var":
            for key, part in zip(target.keys, target.parts, strict=True):
                self._assign(part, var(term[1] + step(key)), state)
        elif target.mention and (path := target.path):
            self._drop(path, state)
            state.values[path] = term if len(repr(term)) < _MAX_TREE_TEXT else self._fresh()
        else:
            self._forget(walk([target]), state)

    def _forget(self, nodes: Iterable[Expression], state: State) -> None:
        for node in nodes:
            if node.op == "call":
                self._forget_touched(node, state)
            elif node.stored and (path := (node if node.mention else node.parts[0]).path):
                self._drop(path, state)

    def _forget_touched(self, call: Expression, state: State) -> None:
        if call.effect in ("unknown", "may-give-null"):
            # A call that is made for its result seldom changes a local that it is given.
            arguments = [
                argument
                for argument in call.parts[1:]
                if call in self._commands or argument.base in self._parameters
            ]
            for touched in (*call.receivers, *arguments):
                if (path := touched.path) and state.values.get(path, ("var",))[0] == "var":
                    self._drop(path, state)

    def _drop(self, text: str, state: State) -> None:
        for known in [key for key in state.values if key.startswith((f"{text}.", f"{text}["))]:
            del state.values[known]
        state.values[text] = self._fresh()

    def _fresh(self) -> Tree:
        return var(f"{self._prefix}#{next(self._serials)}")
