"""How Python writes the operators and traits that formulas are made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

_Applies = Callable[[Any], bool]


def _is_text(value: Any) -> bool:
    return type(value) is str and value != ""


def _has_case(value: Any) -> bool:
    return type(value) is str and value.lower() != value.upper()


def _has_several(value: Any) -> bool:
    return type(value) is list and len(value) > 1


TRAITS: dict[str, tuple[str, _Applies]] = {
    "digits": ("{0}.isdigit()", _is_text),
    "ascii": ("{0}.isascii()", _is_text),
    "lower": ("{0} == {0}.lower()", _has_case),
    "upper": ("{0} == {0}.upper()", _has_case),
    "stripped": ("{0} == {0}.strip()", _is_text),
    "sorted": ("{0} == sorted({0})", _has_several),
    "distinct": ("len(set({0})) == len({0})", _has_several),
    "finite": ('abs({0}) < float("inf")', lambda value: type(value) is float),
}
"""Facts about one value, most telling first, each with the values for which it says something."""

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
    **{name: text for name, (text, _) in TRAITS.items()},
}
