"""Formulas as trees: an operator and its operands. A worker's dialect gives their spelling.

The leaves are `("var", text)`, `("num", number)` and `("name", type name)`.
"""

from collections.abc import Iterator, Mapping
from typing import Any

Tree = tuple[Any, ...]

LEAVES = ("var", "num", "name")
OPPOSITES = {"eq": "ne", "lt": "ge", "le": "gt", "truthy": "falsy", "null": "not-null"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


def var(text: str) -> Tree:
    return ("var", text)


def num(number: float) -> Tree:
    return ("num", number)


def plus(tree: Tree, offset: int) -> Tree:
    if offset == 0:
        return tree
    return ("add", tree, num(offset)) if offset > 0 else ("sub", tree, num(-offset))


def times(factor: int, tree: Tree) -> Tree:
    if factor == -1:
        return ("neg", tree)
    return tree if factor == 1 else ("mul", num(factor), tree)


def variables(tree: Tree) -> Iterator[str]:
    """Each occurrence, left to right."""
    if tree[0] == "var":
        yield tree[1]
    elif tree[0] not in LEAVES:
        for operand in tree[1:]:
            yield from variables(operand)


def renamed(tree: Tree, names: Mapping[str, str]) -> Tree:
    if tree[0] in LEAVES:
        return var(names.get(tree[1], tree[1])) if tree[0] == "var" else tree
    return (tree[0], *(renamed(operand, names) for operand in tree[1:]))


def spell(tree: Tree, dialect: Mapping[str, str]) -> str:
    """Templates and guards nest only in ways that need no parentheses."""
    if tree[0] in LEAVES:
        return str(tree[1])
    return dialect[tree[0]].format(*(spell(operand, dialect) for operand in tree[1:]))
