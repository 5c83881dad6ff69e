"""The rows observed at one point, and what a formula comes to on them.

This only proposes. Whether a formula holds is settled by the worker, in its own language.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from edgewise.choices import decode_choice
from edgewise.inference.formulas import Tree
from edgewise.inference.messages import Cell

Cells = dict[str, Cell]

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    name: getattr(operator, name)
    for name in ("add", "sub", "mul", "mod", "neg", "eq", "ne", "lt", "le", "gt", "ge")
}
_ARITHMETIC["between"] = lambda low, value, high: low <= value <= high
_ARITHMETIC["rem"] = lambda value, divisor: abs(value) % abs(divisor) * (-1 if value < 0 else 1)
_ARITHMETIC["alike"] = operator.eq


class Table:
    def __init__(self, rows: Sequence[Cells]) -> None:
        self.rows = rows
        self._columns: dict[Tree, list[Any]] = {}
        self._cells: dict[str, list[Cell] | None] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def cells(self, text: str) -> list[Cell] | None:
        """None unless the variable is in every row."""
        if text not in self._cells:
            complete = all(text in row for row in self.rows)
            self._cells[text] = [row[text] for row in self.rows] if complete else None
        return self._cells[text]

    def column(self, tree: Tree) -> list[Any]:
        """The value of a term or formula in each row, or None where it has none."""
        if tree not in self._columns:
            self._columns[tree] = self._evaluate(tree)
        return self._columns[tree]

    def share(self, formula: Tree) -> float:
        """Of the rows, in which the formula holds."""
        return self.column(formula).count(True) / len(self)

    def where(self, guard: Tree, outcome: bool = True) -> "Table":
        pairs = zip(self.rows, self.column(guard), strict=True)
        return Table([row for row, value in pairs if bool(value) == outcome])

    def _evaluate(self, tree: Tree) -> list[Any]:
        name, operands = tree[0], tree[1:]
        if name == "num":
            return [operands[0]] * len(self)
        if name == "var":
            return [_number(row.get(operands[0])) for row in self.rows]
        if name in ("eq", "ne", "alike") and all(operand[0] == "var" for operand in operands):
            pairs = ((row.get(operands[0][1]), row.get(operands[1][1])) for row in self.rows)
            return [a and b and _compare(name, a, b) for a, b in pairs]
        if name in _ARITHMETIC:
            columns = zip(*map(self.column, operands), strict=True)
            return [_apply(_ARITHMETIC[name], values) for values in columns]
        if operands[0][0] != "var":
            return [None] * len(self)
        cells = (row.get(operands[0][1]) for row in self.rows)
        return [cell and _about(tree, cell) for cell in cells]


def _number(cell: Cell | None) -> Any:
    return decode_choice(cell.number) if cell and cell.number else None


def _apply(function: Callable[..., Any], values: tuple[Any, ...]) -> Any:
    if None in values:
        return None
    try:
        return function(*values)
    except ArithmeticError:
        return None


def _compare(name: str, first: Cell, second: Cell) -> Any:
    if first.number and second.number:
        return _ARITHMETIC[name](_number(first), _number(second))
    if first.content and second.content:
        return _ARITHMETIC[name](first.content, second.content)
    return None


def _about(tree: Tree, cell: Cell) -> Any:
    match tree[0]:
        case "len":
            return cell.length
        case "null" | "not-null":
            return (cell.kind == "null") == (tree[0] == "null")
        case "type":
            return cell.type == tree[2][1]
        case "truthy" | "falsy":
            truth = cell.truthy
            if truth is None and cell.kind != "opaque":
                truth = bool(cell.length or _number(cell))
            return None if truth is None else truth == (tree[0] == "truthy")
    return cell.traits.get(tree[0], True)
