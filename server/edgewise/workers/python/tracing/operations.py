"""Sends Python's binary operators and comparisons to the model for their operands' types."""

from __future__ import annotations

import operator
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.shadows import (
    MUTABLE,
    SCALARS,
    Model,
    attempt,
    decide,
    is_live,
    operand,
    plain,
    real_type,
    suggest,
    term,
)

COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
ARITHMETIC = (
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"),
    *("lshift", "rshift", "and", "or", "xor"),
)
REAL: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, f"__{name}__") for name in (*COMPARISONS, *ARITHMETIC)},
    **{f"i{name}": getattr(operator, f"__i{name}__") for name in ARITHMETIC},
    "divmod": divmod,
}
KNOWN = frozenset((*SCALARS, date, datetime, time, timedelta, Decimal))
RELATED = (*KNOWN, bytearray, memoryview)

MODELS: dict[type, tuple[Model, Model | None]] = {}
"""By the type of either operand: a model and a check, which take the operator's name first."""
PRECEDENCE = (datetime, date, time, timedelta, str, bytes, Decimal, float, int)


def operate(name: str, left: Any, right: Any) -> Any:
    values = plain(left), plain(right)
    if not (is_live(left) or is_live(right)):
        return REAL[name](*values)
    kind = next(k for k in PRECEDENCE if isinstance(values[0], k) or isinstance(values[1], k))
    model, check = MODELS[kind]
    label = f"{kind.__name__}.__{name}__"
    if check:
        attempt(label, check, None, name, left, right)
    result = REAL[name](*values)
    return attempt(label, model, result, name, result, left, right)


def compare(name: str, result: Any, left: Any, right: Any) -> Any:
    """The model of a comparison of two scalars."""
    if type(result) is not bool:
        raise Opaque
    values = plain(left), plain(right)
    if len({(isinstance(value, str), isinstance(value, bytes)) for value in values}) > 1:
        return result
    if operand(left) == operand(right) and not isinstance(values[0], float):
        return result
    suggest(left, right)
    if name in ("gt", "ge"):
        condition = term("lt" if name == "gt" else "le", right, left)
    else:
        condition = term("eq" if name == "ne" else name, left, right)
    decide(condition, result != (name == "ne"), COMPARISONS[name])
    return result


def define_operators(cls: type, base: type) -> None:
    for name in (*COMPARISONS, *ARITHMETIC, "divmod"):
        if hasattr(base, f"__{name}__") and not (name == "mod" and base in (str, bytes)):
            setattr(cls, f"__{name}__", _forward(name))
            if name not in COMPARISONS:
                setattr(cls, f"__r{name}__", _reflected(name))


def _forward(name: str) -> Callable[..., Any]:
    def method(self: Any, other: Any, modulus: Any = None) -> Any:
        if modulus is not None:
            return pow(plain(self), plain(other), plain(modulus))
        if issubclass(type(other), RELATED) and type(other) not in MUTABLE:
            return operate(name, self, other)
        if name == "mul" and real_type(self) in (str, bytes) and hasattr(other, "__index__"):
            return plain(self) * other
        return NotImplemented

    return method


def _reflected(name: str) -> Callable[..., Any]:
    def method(self: Any, other: Any) -> Any:
        return operate(name, other, self) if real_type(other) in KNOWN else NotImplemented

    return method
