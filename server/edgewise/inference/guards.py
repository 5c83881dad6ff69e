"""The simple conditions under which a formula may hold where it does not hold outright."""

from collections.abc import Iterator

from edgewise.inference.formulas import OPPOSITES, Tree, num, renamed, variables
from edgewise.inference.messages import Point, Subject
from edgewise.inference.scene import Scene

MAX_GUARDS = 8
MIN_ROWS = 12
"""The fewest distinct rows from which anything is proposed."""


def guards(subject: Subject, point: Point, scene: Scene, names: dict[str, str]) -> list[Tree]:
    """Those that split the rows in different ways, the function's own conditions first."""
    written = subject.guards if point.kind == "exit" else []
    conditions = [renamed(tree, names) for tree in written if _is_simple(tree)]
    visible = {column.variable.text for column in scene.inputs}
    splits: dict[tuple[bool, ...], Tree] = {}
    for condition in (*conditions, *_natural(scene)):
        for guard in (condition, (OPPOSITES[condition[0]], *condition[1:])):
            if visible.issuperset(variables(guard)):
                column = scene.table.column(guard)
                if None not in column and MIN_ROWS <= column.count(True) < len(column):
                    splits.setdefault(tuple(column), guard)
    return list(splits.values())[:MAX_GUARDS]


def _natural(scene: Scene) -> Iterator[Tree]:
    for column in scene.inputs:
        if "null" in column.kinds:
            yield ("null", column.tree)
        elif column.kinds == {"boolean"}:
            yield ("truthy", column.tree)
        elif column.kinds == {"sized"}:
            yield ("gt", ("len", column.tree), num(0))
        elif column.kinds <= {"integer", "float"}:
            yield ("ge", column.tree, num(0))


def _is_simple(tree: Tree) -> bool:
    """One test of a variable, or one comparison without further arithmetic."""
    if tree[0] not in OPPOSITES:
        return False
    if len(tree) == 2:
        return bool(tree[1][0] == "var")
    return all(map(_is_simple_term, tree[1:])) and any(variables(tree))


def _is_simple_term(tree: Tree) -> bool:
    match tree:
        case ("var" | "num", _) | ("len", ("var", _)) | ("mod" | "rem", ("var", _), ("num", _)):
            return True
    return False
