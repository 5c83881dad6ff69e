"""What, inside one function, can bear on its assertions or on what its caller sees.

The analysis ignores the order of statements, so it errs towards including too much.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from edgewise.inference.outlines import Expression, Outline, Statement, stored_names

Acts = Callable[[str], bool | None]
"""Whether calling a name can change an argument or fail; None if unknown."""


@dataclass
class Slice:
    names: set[str] = field(default_factory=set)
    """The variables in it."""
    mentions: dict[str, int] = field(default_factory=dict)
    """Each name or attribute that may stand for a function, with a line that mentions it."""


@dataclass(eq=False)
class _Step:
    statement: Statement
    nodes: list[Expression]
    """Its own expressions, and the conditions that it runs under."""
    changes: set[str]


def slice_of(function: Outline, is_property: bool, acts: Acts) -> Slice:
    steps = list(_steps(function.body, [], acts))
    seen_outside = set() if is_property else set(function.parameters) - set(function.bound)
    chosen = [s for s in steps if _is_outcome(s.statement, acts) or s.changes & seen_outside]
    if is_property and not any(map(asserts, function.statements)):
        chosen = steps  # The check is that nothing raises.
    found = Slice()
    while chosen:
        for node in (node for step in chosen for node in step.nodes):
            if node.mention:
                found.mentions.setdefault(node.mention, node.line)
            if node.op == "name":
                found.names.add(node.mention)
        done = set(chosen)
        steps = [step for step in steps if step not in done]
        chosen = [step for step in steps if step.changes & found.names]
    return found


def asserts(statement: Statement) -> bool:
    return statement.kind == "assert" or statement.is_outcome


def has_effects(function: Outline) -> bool:
    """Whether a call whose result is thrown away can still matter to its caller."""
    commands = filter(None, map(_command, function.statements))
    return (
        function.writes_outside
        or any(each.kind == "raise" or asserts(each) for each in function.statements)
        or any(node.stored and node.op != "name" for node in function.expressions)
        or any(_touched(call) & set(function.parameters) for call in commands)
    )


def _command(statement: Statement) -> Expression | None:
    """The call that is all of a statement."""
    is_call = statement.kind == "evaluate" and statement.values[0].op == "call"
    return statement.values[0] if is_call else None


def _is_outcome(statement: Statement, acts: Acts) -> bool:
    call = _command(statement)
    ends = statement.kind in ("return", "raise")
    return ends or asserts(statement) or bool(call and acts(call.callee))


def _steps(body: list[Statement], context: list[Expression], acts: Acts) -> Iterator[_Step]:
    for statement in body:
        if statement.is_aside:
            continue
        own = statement.expressions
        seen = statement.all_expressions() if statement.is_outcome else own
        yield _Step(statement, context + seen, _changes(statement, acts))
        for block in statement.blocks:
            yield from _steps(block, context + own, acts)


def _changes(statement: Statement, acts: Acts) -> set[str]:
    changed = set(stored_names(statement.expressions))
    for node in statement.expressions:
        if node.stored:
            changed.add(node.base or "")
        elif node.op == "call":
            acting = acts(node.callee)
            if acting or (acting is None and statement.kind == "evaluate"):
                changed |= _touched(node)
    return changed


def _touched(call: Expression) -> set[str]:
    return {base for each in (*call.receivers, *call.parts[1:]) if (base := each.base)}
