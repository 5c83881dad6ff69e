"""How Python writes the operators and traits that formulas are made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple


class Trait(NamedTuple):
    """A fact about one value."""

    spelling: str
    type: type
    applies: Callable[[Any], bool] = bool
    """False for a value of which it says nothing, such as the order of one item."""


def _has_case(text: str) -> bool:
    return text.lower() != text.upper()


def _has_several(items: list[Any]) -> bool:
    return len(items) > 1


TRAITS = {
    "digits": Trait("{0}.isdigit()", str),
    "ascii": Trait("{0}.isascii()", str),
    "lower": Trait("{0} == {0}.lower()", str, _has_case),
    "upper": Trait("{0} == {0}.upper()", str, _has_case),
    "sorted": Trait("{0} == sorted({0})", list, _has_several),
    "distinct": Trait("len(set({0})) == len({0})", list, _has_several),
    "finite": Trait('abs({0}) < float("inf")', float, lambda _: True),
}
"""Most telling first."""

DIALECT = {
    "len": "len({0})",
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "neg": "-{0}",
    "mod": "{0} % {1}",
    "eq": "{0} == {1}",
    "ne": "{0} != {1}",
    "lt": "{0} < {1}",
    "le": "{0} <= {1}",
    "gt": "{0} > {1}",
    "ge": "{0} >= {1}",
    "between": "{0} <= {1} <= {2}",
    "truthy": "{0}",
    "falsy": "not {0}",
    "null": "{0} is None",
    "not-null": "{0} is not None",
    "type": "type({0}) is {1}",
    **{name: trait.spelling for name, trait in TRAITS.items()},
}
