"""Formulas as trees: an operator and its operands. A worker's dialect gives their spelling.

The leaves are `("var", text)`, `("num", number)` and `("name", type name)`. `mod` has the
sign of the divisor and `rem` that of the dividend. `alike` is equality of contents, for values
that `eq` compares by identity.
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


def spell(tree: Tree, dialect: Mapping[str, str], types: Mapping[str, str]) -> str:
    """`types` are those of the variables that hold numbers.

    Templates and guards nest only in ways that need no parentheses.
    """
    numerals = (dialect.get(f"num:{types.get(text)}") for text in variables(tree))
    return _spell(tree, {**dialect, "num": next(filter(None, numerals), "{0}")})


def _spell(tree: Tree, dialect: Mapping[str, str]) -> str:
    if tree[0] in LEAVES:
        return dialect.get(tree[0], "{0}").format(tree[1])
    special = dialect.get(f"type:{tree[2][1]}") if tree[0] == "type" else None
    return (special or dialect[tree[0]]).format(*(_spell(each, dialect) for each in tree[1:]))
