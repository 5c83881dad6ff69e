"""Describes one function to the core: its points, their variables, and what is no news there."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from typing import Any

from edgewise.workers.python.observation.domain import domain_facts
from edgewise.workers.python.observation.premises import CallSite, Premise, Reading, State, Tree
from edgewise.workers.python.observation.syntax import (
    Function,
    callee_name,
    is_assertion,
    path_of,
    path_text,
    stored_names,
    walk,
)

_MAX_INPUTS, _MAX_LOCALS, _MAX_POINTS, _MAX_CALL_SITES = 8, 4, 8, 3
_RESERVED = {"result", "old", "_"}


class Property:
    """What a property's own source says of the calls that it makes."""

    def __init__(self, function: Function, domain: dict[str, str]) -> None:
        self.reading = Reading(function, "@")
        self.domain: list[Premise] = [
            ("domain", fact)
            for name, strategy in domain.items()
            if name in function.parameters
            for fact in domain_facts(name, strategy, self.reading)
        ]

    def context(self, site: CallSite, callee: Function) -> list[Premise]:
        parameters = callee.positional
        if parameters[:1] in (["self"], ["cls"]):
            parameters = parameters[1:]
        named: dict[int | str, str] = dict(enumerate(parameters))
        links = [("result", site.result)]
        links += [(f"result[{i}]", ("var", f"{site.result[1]}[{i}]")) for i in range(4)]
        links += [(f"old({named.get(key, key)})", term) for key, term in site.before.items()]
        links += [(str(named.get(key, key)), term) for key, term in site.after.items()]
        return self.domain + self.reading.claims + [_link(*link) for link in links]


class Description:
    def __init__(
        self, function: Function, names: set[str] | None, own: Property | None = None
    ) -> None:
        """`names` are the variables to observe, or None for all. `own`: it is the property."""
        self._function = function
        self._own = own
        self._reading = own.reading if own else Reading(function)
        self._returns = [node for node in function.nodes if isinstance(node, ast.Return)]
        wanted = [n for n in function.parameters + function.bound if names is None or n in names]
        wanted = [name for name in dict.fromkeys(wanted) if not name.startswith("__")]
        parameters = [name for name in wanted if name in function.parameters]
        scalars = [name for name in parameters if name not in ("self", "cls", *_RESERVED)]
        self._inputs = (scalars + self._fields(parameters))[:_MAX_INPUTS]
        looped = self._loop_variables()
        others = [n for n in wanted if n not in parameters and n not in _RESERVED | looped]
        self._locals = (others + self._fields(others))[:_MAX_LOCALS]
        if own:
            # A property's loops go over test data, so their variables are worth seeing.
            others = [
                name for name in wanted if name not in parameters and name not in ("old", "_")
            ]
            self._locals = (others + self._fields(others))[:_MAX_INPUTS]

    def points(
        self, contexts: list[list[Premise]], is_followed: Callable[[str], bool]
    ) -> list[dict[str, Any]]:
        """`contexts` holds what the property says at each place where it calls the function."""
        contexts = contexts[:_MAX_CALL_SITES] or [[]]
        calls = list(self._calls(is_followed))
        found = [{**point, "calls": calls} for point in self._assertions()][:_MAX_POINTS]
        if not self._own:
            if self._inputs:
                variables = [self._variable(text, "input") for text in self._inputs]
                links = [_link(text, ("var", f"old({text})")) for text in self._inputs]
                found.append(self._point("entry", None, variables, links, contexts))
            if not self._function.is_generator:
                found += self._exits(contexts)
        return found

    def guards(self) -> list[Tree]:
        """The function's own conditions that speak only of its inputs."""
        inputs = {self._initial(text): ("var", f"old({text})") for text in self._inputs}

        def renamed(tree: Tree) -> Tree:
            if tree[0] == "var":
                return inputs[tree]
            return tree if tree[0] in ("num", "name") else (tree[0], *map(renamed, tree[1:]))

        guards = []
        for condition in self._reading.conditions:
            while condition[0] == "not":
                condition = condition[1]
            try:
                guards.append(renamed(condition))
            except KeyError:
                continue
        return guards

    def _exits(self, contexts: list[list[Premise]]) -> list[dict[str, Any]]:
        kept = [text for text in self._inputs if text.split(".")[0] not in self._function.bound]
        results = self._results()
        variables = [
            *(self._variable(text, "result") for text in results),
            *(self._variable(text, "state", before=f"old({text})") for text in kept),
            *(self._variable(f"old({text})", "input") for text in self._inputs),
            *(self._variable(text, "local") for text in self._locals),
        ]

        def known(state: State, result: Tree | None) -> list[Premise]:
            state = state.copy()
            if result:
                state.values["result"] = result
            links = [_link(f"old({text})", self._initial(text)) for text in self._inputs]
            return self._known(state, results + kept + self._locals) + links

        reading = self._reading
        returns = [node for node in self._returns if node in reading.returned]
        lines = [
            self._point(
                "exit",
                node,
                variables,
                known(reading.before[node], reading.returned[node]),
                contexts,
            )
            for node in returns[:_MAX_POINTS]
        ]
        if len(returns) == 1 and returns[0] is self._function.node.body[-1]:
            return [{**lines[0], "lines": None}]
        premises = known(reading.end, None) if reading.end and not returns else []
        outcomes = [reading.returned[node] for node in returns]
        if outcomes and all(outcome[0] == "num" for outcome in outcomes):
            premises = [("source", ("or", *(("eq", ("var", "result"), o) for o in outcomes)))]
        return [self._point("exit", None, variables, premises, contexts), *lines]

    def _assertions(self) -> Iterator[dict[str, Any]]:
        variables = [self._variable(text, "input") for text in self._inputs]
        variables += [self._variable(text, "local") for text in self._locals]
        fixed = [text for text in self._inputs if text not in self._function.bound]
        for node, state in self._reading.before.items():
            if is_assertion(node) and self._locals:
                premises = self._known(state, self._inputs + self._locals)
                premises += [_link(text, self._initial(text)) for text in fixed]
                contexts = [self._own.domain + self._own.reading.claims if self._own else []]
                yield self._point("assertion", node, variables, premises, contexts)

    def _calls(self, is_followed: Callable[[str], bool]) -> Iterator[list[str]]:
        for node in self._function.nodes:
            match node:
                case ast.Assign(targets, ast.Call() as call) if is_followed(callee_name(call)):
                    results = stored_names([part for each in targets for part in walk(each)])
                    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
                    yield results + [path_text(path) for path in map(path_of, arguments) if path]

    def _point(
        self,
        kind: str,
        statement: ast.stmt | None,
        variables: list[dict[str, Any]],
        premises: list[Premise],
        contexts: list[list[Premise]],
    ) -> dict[str, Any]:
        span = self._function.span(statement)
        place = f"{span['line']}:{span['column']}"
        return {
            "key": f"{span['path']}:{place}:{kind}",
            "kind": kind,
            "span": span,
            "lines": statement and (statement.lineno, (statement.end_lineno or 0) + 1),
            "variables": variables,
            "premises": premises,
            "contexts": contexts,
        }

    def _known(self, state: State, texts: list[str]) -> list[Premise]:
        return state.facts + [_link(text, self._reading.value(text, state)) for text in texts]

    def _initial(self, text: str) -> Tree:
        return self._reading.value(text, State())

    def _variable(self, text: str, role: str, before: str | None = None) -> dict[str, Any]:
        open_result = text == "result" and self._function.node.returns is None
        return {
            "text": text,
            "role": role,
            "before": before,
            "nullable": text == "result" and self._may_return_none(),
            "typed": not open_result,
        }

    def _results(self) -> list[str]:
        values = [node.value for node in self._returns if node.value]
        widths = {len(value.elts) if isinstance(value, ast.Tuple) else 0 for value in values}
        if len(widths) == 1 and 0 < (width := widths.pop()) <= 4:
            return [f"result[{index}]" for index in range(width)]
        return ["result"] if values else []

    def _may_return_none(self) -> bool:
        """Whether a reader has cause to wonder."""
        none = [
            target
            for node in self._function.nodes
            if isinstance(node, ast.Assign) and getattr(node.value, "value", 0) is None
            for target in stored_names(list(node.targets))
        ]
        for statement in self._returns:
            match statement.value:
                case ast.Name(name) if name in none:
                    return True
                case ast.Call(ast.Attribute(attr="get"), [_]):
                    return True
        return False

    def _fields(self, owners: list[str]) -> list[str]:
        """The attributes of these variables that the function reads or writes."""
        nodes = self._function.nodes
        methods = {node.func for node in nodes if isinstance(node, ast.Call)}
        paths = (path_of(n) for n in nodes if isinstance(n, ast.Attribute) and n not in methods)
        texts = (
            path_text(path)
            for path in paths
            if path and len(path) == 2 and path[0] in owners and not str(path[1]).startswith("__")
        )
        return list(dict.fromkeys(texts))

    def _loop_variables(self) -> set[str]:
        """Names first bound inside a loop: after it they hold only the last round's leftovers."""
        loops = (ast.For, ast.AsyncFor, ast.While, ast.comprehension)
        inside = {n for node in self._function.nodes if isinstance(node, loops) for n in walk(node)}
        outside = stored_names([node for node in self._function.nodes if node not in inside])
        return set(self._function.bound) - set(outside)


def _link(text: str, term: Tree) -> Premise:
    return ("source", ("eq", ("var", text), term))
