"""Models a Decimal's value as a shadowed integer over a constant one, at unlimited precision."""

from __future__ import annotations

import decimal
import math
from decimal import Decimal
from typing import Any

from edgewise.workers.python.tracing import ropes
from edgewise.workers.python.tracing.operations import (
    COMPARISONS,
    MODELS,
    compare,
    define_operators,
    operate,
)
from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.ropes import check_numeral
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    Model,
    clothe,
    decide,
    define_shadow_class,
    is_live,
    meaning,
    model_function,
    model_method,
    plain,
    require,
    shadow,
    term,
)

MAX_EXPONENT = 60
LEAST_PLACES = 4


def _ratio(value: Any) -> tuple[Any, int]:
    if isinstance(value, int):
        return value, 1
    if type(plain(value)) is not Decimal or abs(value.adjusted()) > MAX_EXPONENT:
        raise Opaque
    ratio: tuple[Any, int] = meaning(value) if is_live(value) else plain(value).as_integer_ratio()
    return ratio


def with_ratio(result: Decimal, numerator: Any, denominator: int) -> Any:
    return clothe(result, (numerator, denominator), result) if is_live(numerator) else result


def _check(name: str, left: Any, right: Any) -> None:
    if name in ("truediv", "floordiv", "mod", "divmod") and is_live(right):
        require(term("not", term("eq", _ratio(right)[0], 0)), plain(right) != 0, "divisor")


def _binary(name: str, result: Any, left: Any, right: Any) -> Any:
    (a, under_a), (b, under_b) = _ratio(left), _ratio(right)
    if name == "mul":
        return with_ratio(result, operate("mul", a, b), under_a * under_b)
    if name == "truediv":
        decide(term("eq", b, plain(b)), True, "same divisor")
        b = plain(b)
        return with_ratio(result, a * (under_b if b > 0 else -under_b), under_a * abs(b))
    common = math.lcm(under_a, under_b)
    a, b = a * (common // under_a), b * (common // under_b)
    if name in COMPARISONS:
        return compare(name, result, a, b)
    if name not in ("add", "sub"):
        raise Opaque
    return with_ratio(result, operate(name, a, b), common)


def _whole(numerator: Any, denominator: int, rounding: str) -> Any:
    """The term for a ratio rounded to an integer."""
    if rounding == decimal.ROUND_FLOOR:
        return term("floordiv", numerator, denominator)
    if rounding == decimal.ROUND_CEILING:
        return term("floordiv", term("add", numerator, denominator - 1), denominator)
    boosts = {
        decimal.ROUND_DOWN: 0,
        decimal.ROUND_UP: 2 * denominator - 1,
        decimal.ROUND_HALF_DOWN: denominator - 1,
        decimal.ROUND_HALF_UP: denominator,
        decimal.ROUND_HALF_EVEN: denominator,
    }
    raised = term("add", term("mul", term("abs", numerator), 2), boosts[rounding])
    size = term("floordiv", raised, 2 * denominator)
    if rounding == decimal.ROUND_HALF_EVEN:
        tie_at_odd = term("eq", term("mod", raised, 4 * denominator), 2 * denominator)
        size = term("sub", size, term("ite", tie_at_odd, 1, 0))
    return term("ite", term("lt", numerator, 0), term("neg", size), size)


def _quantize(result: Decimal, value: Any, exp: Any = None, rounding: str | None = None) -> Any:
    numerator, denominator = _ratio(value)
    exponent = 0 if exp is None else int(result.as_tuple().exponent)
    scale, unit = 10 ** max(-exponent, 0), 10 ** max(exponent, 0)
    whole = _whole(numerator * scale, denominator * unit, rounding or decimal.getcontext().rounding)
    top, bottom = result.as_integer_ratio()
    return with_ratio(result, shadow(top * scale // (bottom * unit), whole) * unit, scale)


def _to_integer(rounding: str) -> Model:
    return lambda result, value: shadow(result, _whole(*_ratio(value), rounding))


def _round(result: Any, value: Any, places: Any = None) -> Any:
    if places is None:
        return _to_integer(decimal.ROUND_HALF_EVEN)(result, value)
    return _quantize(result, value, result)


def _new(result: Decimal, value: Any) -> Any:
    if not isinstance(value, str):
        return with_ratio(result, *_ratio(value))
    whole, _, fraction = plain(value).partition(".")
    if ropes.is_inert(value, "\x00") and whole.isdecimal() and (fraction or "0").isdecimal():
        numerator = FUNCTIONS[int](ropes.section(value, 0, len(whole))) * 10 ** len(fraction)
        if fraction:
            numerator += FUNCTIONS[int](ropes.section(value, len(whole) + 1, len(value)))
        return with_ratio(result, numerator, 10 ** len(fraction))
    # Any other spelling is read as a float would be, to a fixed number of places.
    scale = 10 ** max(LEAST_PLACES, -int(result.as_tuple().exponent))
    top, bottom = _ratio(result)
    scaled = term("round", term("fmul", term("parse_float", value), float(scale)))
    return with_ratio(result, shadow(top * scale // bottom, scaled), scale)


def _signed(change: Model) -> Model:
    return lambda result, value: with_ratio(result, change(_ratio(value)[0]), _ratio(value)[1])


def as_float(result: float, value: Any) -> Any:
    return shadow(result, term("ratio", *_ratio(value)))


as_integer = _to_integer(decimal.ROUND_DOWN)

define_operators(define_shadow_class(Decimal), Decimal)
MODELS[Decimal] = (_binary, _check)
model_function(Decimal, _new, check_numeral)
model_method(Decimal, "quantize", _quantize)
for _name in ("to_integral", "to_integral_value"):
    model_method(Decimal, _name, lambda r, v, rounding=None: _quantize(r, v, None, rounding))
model_method(Decimal, "__round__", _round)
model_method(Decimal, "__trunc__", as_integer)
model_method(Decimal, "__floor__", _to_integer(decimal.ROUND_FLOOR))
model_method(Decimal, "__ceil__", _to_integer(decimal.ROUND_CEILING))
model_method(Decimal, "__neg__", _signed(lambda number: -number))
model_method(Decimal, "__abs__", _signed(abs))
model_method(Decimal, "__bool__", lambda result, value: bool(_ratio(value)[0]))
for _name in ("is_finite", "is_nan", "is_infinite", "adjusted"):
    model_method(Decimal, _name, lambda result, value: result)
