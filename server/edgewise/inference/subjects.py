"""One function's points, their variables, and what is no news there."""

from collections.abc import Callable, Iterator

from edgewise.inference import formulas
from edgewise.inference.formulas import Tree, var
from edgewise.inference.messages import Point, PointKind, Premise, Role, Variable
from edgewise.inference.outlines import Outline, Statement, step, stored_names, walk
from edgewise.inference.premises import CallSite, Reading, State
from edgewise.runtimes.protocol import Span

_MAX_INPUTS, _MAX_LOCALS, _MAX_POINTS, _MAX_CALL_SITES, _MAX_RESULTS = 8, 4, 8, 3, 4
_RESERVED = {"result", "old", "_"}


class Property:
    """What a property's own source says of the calls that it makes."""

    def __init__(self, function: Outline) -> None:
        self.reading = Reading(function, "@")
        domain = [self.reading.truth(fact, State()) for fact in function.domain]
        self.known = [Premise("domain", fact) for fact in domain] + self.reading.claims

    def context(self, site: CallSite, callee: Outline) -> list[Premise]:
        named: dict[int | str, str] = dict(enumerate(callee.positional))
        links = [
            (text, var(site.result[1] + text.removeprefix("result")))
            for text in ("result", *_results(callee))
        ]
        links += [(f"old({named.get(key, key)})", term) for key, term in site.before.items()]
        links += [(str(named.get(key, key)), term) for key, term in site.after.items()]
        return self.known + [_link(*link) for link in dict.fromkeys(links)]


class Description:
    def __init__(
        self, function: Outline, name: Span, names: set[str] | None, own: Property | None
    ) -> None:
        """`names` are the variables to observe, or None for all. `own`: it is the property."""
        self._function = function
        self._name = name
        self._own = own
        self._reading = own.reading if own else Reading(function)
        self._returns = [each for each in function.statements if each.kind == "return"]
        wanted = [n for n in function.parameters + function.bound if names is None or n in names]
        wanted = [name for name in dict.fromkeys(wanted) if not name.startswith("__")]
        parameters = [name for name in wanted if name in function.parameters]
        scalars = [name for name in parameters if name not in (function.receiver, *_RESERVED)]
        self._inputs = (scalars + self._fields(parameters))[:_MAX_INPUTS]
        # A property's loops go over test data, so their variables are worth seeing.
        hidden = {"old", "_"} if own else _RESERVED | self._loop_variables()
        others = [name for name in wanted if name not in parameters and name not in hidden]
        self._locals = (others + self._fields(others))[: _MAX_INPUTS if own else _MAX_LOCALS]

    def points(
        self, contexts: list[list[Premise]], is_followed: Callable[[str], bool]
    ) -> list[Point]:
        """`contexts` holds what the property says at each place where it calls the function."""
        contexts = contexts[:_MAX_CALL_SITES] or [[]]
        found = list(self._assertions())[:_MAX_POINTS]
        calls = list(self._calls(is_followed))
        for point in found:
            point.calls = calls
        if not self._own:
            if self._inputs:
                variables = [self._variable(text, "input") for text in self._inputs]
                links = [_link(text, var(f"old({text})")) for text in self._inputs]
                found.append(self._point("entry", None, variables, links, contexts))
            if not self._function.is_generator:
                found += self._exits(contexts)
        return found

    def guards(self) -> list[Tree]:
        """The function's own conditions that speak only of its inputs."""
        names = {self._initial(text)[1]: f"old({text})" for text in self._inputs}
        guards = []
        for condition in self._reading.conditions:
            while condition[0] == "not":
                condition = condition[1]
            if all(each in names for each in formulas.variables(condition)):
                guards.append(formulas.renamed(condition, names))
        return guards

    def _exits(self, contexts: list[list[Premise]]) -> list[Point]:
        kept = [text for text in self._inputs if text.split(".")[0] not in self._function.bound]
        results = _results(self._function)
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
        returns = [each for each in self._returns if each in reading.returned]
        lines = [
            self._point(
                "exit",
                each,
                variables,
                known(reading.before[each], reading.returned[each]),
                contexts,
            )
            for each in returns[:_MAX_POINTS]
        ]
        if len(returns) == 1 and returns[0] is self._function.body[-1]:
            return [lines[0].model_copy(update={"lines": None})]
        premises = known(reading.end, None) if reading.end and not returns else []
        outcomes = [reading.returned[each] for each in returns]
        if outcomes and all(outcome[0] == "num" for outcome in outcomes):
            premises = [Premise("source", ("or", *(("eq", var("result"), o) for o in outcomes)))]
        return [self._point("exit", None, variables, premises, contexts), *lines]

    def _assertions(self) -> Iterator[Point]:
        variables = [self._variable(text, "input") for text in self._inputs]
        variables += [self._variable(text, "local") for text in self._locals]
        fixed = [text for text in self._inputs if text not in self._function.bound]
        for statement, state in self._reading.before.items():
            if statement.kind == "assert" and statement.span and self._locals:
                premises = self._known(state, self._inputs + self._locals)
                premises += [_link(text, self._initial(text)) for text in fixed]
                contexts = [self._own.known if self._own else []]
                yield self._point("assertion", statement, variables, premises, contexts)

    def _calls(self, is_followed: Callable[[str], bool]) -> Iterator[list[str]]:
        for statement in self._function.statements:
            if statement.kind == "assign" and is_followed(statement.values[0].callee):
                arguments = (argument.path for argument in statement.values[0].parts[1:])
                yield [*stored_names(walk(statement.targets)), *filter(None, arguments)]

    def _point(
        self,
        kind: PointKind,
        statement: Statement | None,
        variables: list[Variable],
        premises: list[Premise],
        contexts: list[list[Premise]],
    ) -> Point:
        span = statement.span if statement and statement.span else self._name
        # The trees are made here, and checking them all would cost more than making them.
        return Point.model_construct(
            key=f"{span.path}:{span.line}:{span.column}:{kind}",
            kind=kind,
            span=span,
            lines=(span.line, statement.last_line + 1) if statement else None,
            variables=variables,
            premises=premises,
            contexts=contexts,
        )

    def _known(self, state: State, texts: list[str]) -> list[Premise]:
        return state.facts + [_link(text, self._reading.value(text, state)) for text in texts]

    def _initial(self, text: str) -> Tree:
        return self._reading.value(text, State())

    def _variable(self, text: str, role: Role, before: str | None = None) -> Variable:
        return Variable(
            text=text,
            role=role,
            before=before,
            nullable=text == "result" and self._may_return_null(),
            typed=text != "result" or self._function.declares_result,
        )

    def _may_return_null(self) -> bool:
        """Whether a reader has cause to wonder."""
        nulled = [
            name
            for each in self._function.statements
            if each.kind == "assign" and each.values[0].op == "nothing"
            for name in stored_names(each.targets)
        ]
        values = (value for statement in self._returns for value in statement.values)
        return any(value.path in nulled or value.effect == "may-give-null" for value in values)

    def _fields(self, owners: list[str]) -> list[str]:
        """The attributes of these variables that the function reads or writes."""
        nodes = self._function.expressions
        methods = {node.parts[0] for node in nodes if node.op == "call"}
        fields = (node for node in nodes if node.op == "member" and node not in methods)
        texts = (
            f"{node.base}.{node.mention}"
            for node in fields
            if node.mention and not node.mention.startswith("__") and node.parts[0].path in owners
        )
        return list(dict.fromkeys(texts))

    def _loop_variables(self) -> set[str]:
        """Names first bound inside a loop: after it they hold only the last round's leftovers."""
        function = self._function
        loops = (each for each in function.statements if each.kind == "loop")
        inside = {node for loop in loops for node in loop.all_expressions()}
        inside.update(walk(node for node in function.expressions if node.op == "loop"))
        outside = stored_names(node for node in function.expressions if node not in inside)
        return set(function.bound) - set(outside)


def _results(function: Outline) -> list[str]:
    """The result or, if every return builds the same small record, its parts."""
    values = [v for each in function.statements if each.kind == "return" for v in each.values]
    shapes = {frozenset(value.keys if value.op == "record" else ()) for value in values}
    if len(shapes) == 1 and 0 < len(shapes.pop()) <= _MAX_RESULTS:
        return [f"result{step(key)}" for key in values[0].keys]
    return ["result"] if values else []


def _link(text: str, term: Tree) -> Premise:
    return Premise("source", ("eq", var(text), term))
