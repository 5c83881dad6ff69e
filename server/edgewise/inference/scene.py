"""The variables worth relating at a point, given what was observed there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from edgewise.inference.formulas import Tree, var
from edgewise.inference.messages import Cell, Point, Role, Variable
from edgewise.inference.table import Table

MAX_TERMS = 12
_ROLE_ORDER = ("result", "state", "input", "local")


@dataclass(eq=False)
class Column:
    variable: Variable
    role: Role
    cells: list[Cell]
    is_subject: bool
    """The code computed it, so a fact about it is not a fact about the domain."""

    @property
    def tree(self) -> Tree:
        return var(self.variable.text)

    @cached_property
    def kinds(self) -> set[str]:
        return {cell.kind for cell in self.cells}

    @cached_property
    def types(self) -> set[str]:
        return {cell.type for cell in self.cells}

    @cached_property
    def contents(self) -> list[str | None]:
        return [cell.content for cell in self.cells]

    @cached_property
    def variety(self) -> int:
        return len({(cell.content, cell.length) for cell in self.cells})


@dataclass(eq=False)
class Term:
    """A number read from a column: its value or its length."""

    tree: Tree
    values: list[Any]
    column: Column

    @property
    def is_length(self) -> bool:
        return bool(self.tree[0] == "len")

    @cached_property
    def is_whole(self) -> bool:
        return self.is_length or self.column.kinds == {"integer"}

    @cached_property
    def variety(self) -> int:
        return len(set(self.values))


def unchanged(point: Point, table: Table) -> dict[str, str]:
    """For each variable that the function left alone, its plain name in place of its old one."""
    names = {}
    for variable in point.variables:
        if variable.before:
            pairs = ((row.get(variable.text), row.get(variable.before)) for row in table.rows)
            if all((now and now.value) == (old and old.value) for now, old in pairs):
                names[variable.before] = variable.text
    return names


class Scene:
    def __init__(self, point: Point, table: Table, plain_names: dict[str, str]) -> None:
        self.table = table
        self.columns: list[Column] = []
        for variable in point.variables:
            cells = table.cells(variable.text)
            if cells and variable.text not in plain_names:
                role = "input" if variable.before in plain_names else variable.role
                computed = not all(cell.drawn for cell in cells)
                is_subject = role in ("result", "state") or (
                    computed and (role == "local" or point.kind == "entry")
                )
                self.columns.append(Column(variable, role, cells, is_subject))
        self.columns.sort(key=lambda column: _ROLE_ORDER.index(column.role))
        self.columns = [column for column in self.columns if not self._is_alias(column)]

    @cached_property
    def inputs(self) -> list[Column]:
        return [column for column in self.columns if column.role == "input"]

    @cached_property
    def terms(self) -> list[Term]:
        terms = []
        for column in self.columns:
            if column.kinds <= {"integer", "float"}:
                terms.append(Term(column.tree, self.table.column(column.tree), column))
            elif column.kinds == {"sized"}:
                length = ("len", column.tree)
                terms.append(Term(length, self.table.column(length), column))
        return terms[:MAX_TERMS]

    def _is_alias(self, column: Column) -> bool:
        """A local that merely holds the result, an input or an earlier local."""
        if column.role != "local":
            return False
        shape = [cell.value for cell in column.cells]
        for other in self.columns:
            if other is column:
                break
            if shape == [cell.value for cell in other.cells]:
                return True
        return False
