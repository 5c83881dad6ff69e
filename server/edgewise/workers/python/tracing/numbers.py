"""Models of integers and floats."""

from __future__ import annotations

import math
from functools import partial, reduce
from typing import Any

from edgewise.workers.python.tracing.operations import (
    COMPARISONS,
    KNOWN,
    MODELS,
    compare,
    define_operators,
    operate,
)
from edgewise.workers.python.tracing.recording import Opaque, Term
from edgewise.workers.python.tracing.shadows import (
    CLASSES,
    FUNCTIONS,
    Model,
    decide,
    is_live,
    model_function,
    model_method,
    operand,
    plain,
    real_type,
    require,
    shadow,
    term,
)

INTEGER_OPERATORS = {"truediv": "ratio", "lshift": "shl", "rshift": "shr"}
FLOAT_OPERATORS = {"truediv": "fdiv"}


def as_float(value: Any) -> Term:
    if isinstance(value, float):
        return operand(value)
    if not isinstance(value, int):
        raise Opaque
    return term("to_float", value) if is_live(value) else operand(float(value))


def _check(name: str, left: Any, right: Any) -> None:
    if not is_live(right):
        return
    if name in ("truediv", "floordiv", "mod", "divmod"):
        require(term("not", term("eq", right, 0)), plain(right) != 0, "divisor")
    elif name in ("lshift", "rshift"):
        require(term("le", 0, right), plain(right) >= 0, "shift count")


def _binary(name: str, result: Any, left: Any, right: Any) -> Any:
    if name in COMPARISONS:
        return compare(name, result, left, right)
    if name == "divmod":
        return _binary("floordiv", result[0], left, right), _binary("mod", result[1], left, right)
    integers = isinstance(left, int) and isinstance(right, int)
    if integers and (name != "pow" or type(result) is int):
        return shadow(result, term(INTEGER_OPERATORS.get(name, name), left, right))
    operator = FLOAT_OPERATORS.get(name, f"f{name}")
    return shadow(result, term(operator, as_float(left), as_float(right)))


def unary(operator: str) -> Model:
    return lambda result, value: shadow(result, term(operator, value))


def same(result: Any, value: Any) -> Any:
    return shadow(result, operand(value))


def _truth(result: bool, value: Any) -> bool:
    return not decide(term("eq", value, 0), not result, "is zero")


def _is_finite(value: Any) -> Term:
    return term("not", term("any", term("is_nan", value), term("is_infinite", value)))


def check_finite(value: Any, digits: Any = None) -> None:
    if digits is None:
        require(_is_finite(value), math.isfinite(plain(value)), "is finite")


def _round_float(result: Any, value: Any, digits: Any = None) -> Any:
    return shadow(
        result, term("round", value) if digits is None else term("round_to", value, digits)
    )


def _round_integer(result: int, value: Any, digits: Any = None) -> Any:
    if digits is None or plain(digits) >= 0:
        return value
    unit = 10 ** -plain(digits)
    raised = term("add", value, unit // 2)
    tie_at_odd = term("eq", term("mod", raised, 2 * unit), unit)
    multiple = term("sub", term("floordiv", raised, unit), term("ite", tie_at_odd, 1, 0))
    return shadow(result, term("mul", multiple, unit))


def _is_whole(result: bool, value: Any) -> bool:
    if not math.isfinite(plain(value)):
        return result
    return decide(term("eq", term("fmod", value, 1.0), 0.0), result, "is_integer")


def _classifier(build: Model, what: str) -> Model:
    def model(result: bool, value: Any) -> bool:
        return decide(build(value), result, what) if real_type(value) is float else result

    return model


def _real_function(operator: str) -> Model:
    return lambda result, *values: shadow(result, term(operator, *map(as_float, values)))


def _check_root(value: Any) -> None:
    require(term("not", term("lt", value, 0)), not plain(value) < 0, "root of a negative")


def _check_logarithm(value: Any, *_: Any) -> None:
    require(term("not", term("le", value, 0)), not plain(value) <= 0, "logarithm's domain")


def _logarithm(result: float, value: Any, base: Any = None) -> Any:
    natural = term("log", as_float(value))
    if base is not None:
        natural = term("fdiv", natural, term("log", as_float(base)))
    return shadow(result, natural)


def _is_close(result: bool, a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> bool:
    a, b = as_float(a), as_float(b)
    gap = term("fabs", term("fsub", a, b))
    margins = [term("fabs", term("fmul", as_float(rel_tol), side)) for side in (a, b)]
    near = term("any", *(term("le", gap, margin) for margin in (*margins, abs_tol)))
    close = term("any", term("eq", a, b), term("all", _is_finite(a), _is_finite(b), near))
    return decide(close, result, "isclose")


def _modf(result: tuple[float, float], value: Any) -> Any:
    whole = term("to_float", term("trunc", as_float(value)))
    return shadow(result[0], term("fsub", as_float(value), whole)), shadow(result[1], whole)


def _modular_power(result: int, base: Any, exponent: Any, modulus: Any) -> Any:
    if is_live(exponent) or not 0 <= plain(exponent) <= 1 << 17:
        raise Opaque
    power = term("mod", 1, modulus)
    for bit in format(plain(exponent), "b"):
        power = term("mod", term("mul", power, power), modulus)
        if bit == "1":
            power = term("mod", term("mul", power, base), modulus)
    return shadow(result, power)


def _power(result: Any, base: Any, exp: Any, mod: Any = None) -> Any:
    return (
        _binary("pow", result, base, exp) if mod is None else _modular_power(result, base, exp, mod)
    )


def _gcd(result: int, *values: Any) -> Any:
    return shadow(result, reduce(partial(term, "gcd"), values[1:], term("abs", values[0])))


def _lcm(result: int, *values: Any) -> Any:
    def step(a: Any, b: Any) -> Term:
        shared = term("gcd", a, b)
        divisor = term("ite", term("eq", shared, 0), 1, shared)
        return term("abs", term("mul", term("floordiv", a, divisor), b))

    return shadow(result, reduce(step, values, operand(1)))


def _divmod(left: Any, right: Any, /) -> Any:
    known = real_type(left) in KNOWN and real_type(right) in KNOWN
    return operate("divmod", left, right) if known else divmod(left, right)


def _define() -> None:
    for base in (int, float):
        cls: Any = CLASSES[base]
        define_operators(cls, base)
        MODELS[base] = (_binary, _check)
        model_method(base, "__bool__", _truth)
        model_method(base, "__pos__", same)
        model_method(base, "conjugate", same)
        cls.real = property(lambda self: self)
        if base is int:
            cls.numerator = cls.real
    for name in ("neg", "abs"):
        model_method(int, f"__{name}__", unary(name))
        model_method(float, f"__{name}__", unary(f"f{name}"))
    for name in ("trunc", "floor", "ceil"):
        model_method(int, f"__{name}__", same)
        model_method(float, f"__{name}__", unary(name), check_finite)
    model_method(int, "__invert__", lambda result, value: shadow(result, term("sub", -1, value)))
    model_method(int, "bit_length", unary("bit_length"))
    model_method(int, "bit_count", unary("bit_count"))
    model_method(int, "__round__", _round_integer)
    model_method(float, "__round__", _round_float, check_finite)
    model_method(float, "is_integer", _is_whole)
    model_function(math.isnan, _classifier(lambda value: term("is_nan", value), "isnan"))
    model_function(math.isinf, _classifier(lambda value: term("is_infinite", value), "isinf"))
    model_function(math.isfinite, _classifier(_is_finite, "isfinite"))
    model_function(math.modf, _modf)
    model_function(math.isclose, _is_close)
    model_function(math.sqrt, _real_function("sqrt"), _check_root)
    model_function(math.log, _logarithm, _check_logarithm)
    for name in ("log2", "log10"):
        model_function(getattr(math, name), _real_function(name), _check_logarithm)
    for name in ("fabs", "copysign", "exp", "sin", "cos", "tan", "atan2", "hypot"):
        model_function(getattr(math, name), _real_function(name))
    model_function(math.pow, _real_function("fpow"))
    model_function(math.gcd, _gcd)
    model_function(math.lcm, _lcm)
    model_function(math.isqrt, unary("isqrt"), _check_root)
    model_function(pow, _power)
    FUNCTIONS[divmod] = _divmod


_define()
