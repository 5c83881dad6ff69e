"""Given the number that an operator should yield, what one of its arguments could be."""

import math
from calendar import isleap, monthrange
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from edgewise.solver.operators import MAX_BITS

Inverse = Callable[..., Iterable[Any]]
"""Takes the wanted result and the current arguments. Its guesses are checked afterwards."""


def _factor(wanted: int, other: int) -> Iterator[int]:
    yield wanted // other
    if wanted % other:
        yield wanted // other + 1


def _dividend(wanted: int, dividend: int, divisor: int) -> list[int]:
    return [wanted * divisor + rest for rest in (dividend % divisor, 0, divisor - 1)]


def _with_remainder(wanted: Any, dividend: Any, divisor: Any) -> list[Any]:
    base = dividend - dividend % divisor + wanted
    return [base, base + divisor, base - divisor, wanted]


def _towards_zero(wanted: int, dividend: int, divisor: int) -> list[int]:
    product = wanted * divisor
    sign = -1 if (product or dividend) < 0 else 1
    return [product + sign * rest for rest in (abs(dividend) % abs(divisor), 0, abs(divisor) - 1)]


def _with_signed_remainder(wanted: Any, dividend: Any, divisor: Any) -> list[Any]:
    sign = -1 if (wanted or dividend) < 0 else 1
    return [sign * size for size in _with_remainder(abs(wanted), abs(dividend), abs(divisor))]


def _unwrapped(wanted: int, value: int, bits: int) -> list[int]:
    period = _power_of_two(bits)
    return [*_with_remainder(wanted % period, value, period)[:1], wanted, wanted % period]


def _masked(wanted: int, value: int, mask: int) -> list[int]:
    """A mask of low bits also takes in the negative numbers that wrap round to the wanted one."""
    wraps = mask & (mask + 1) == 0 and mask > 0xFF
    return [value & ~mask | wanted, *([wanted & mask, wanted | ~mask] if wraps else [])]


def _root(wanted: int, _: int, exponent: int) -> list[int]:
    root = math.isqrt(abs(wanted)) if exponent == 2 else round(abs(wanted) ** (1 / exponent))
    return [root, -root, root + 1, -root - 1]


def _multiples(wanted: int, own: int, _: int) -> list[int]:
    """Those nearest to the current value, and the first."""
    return [(own // wanted + step) * wanted for step in (0, 1, -1, 2)] + [wanted]


def _power_of_two(exponent: int) -> int:
    return 1 << min(exponent, MAX_BITS)


def _with_bit_length(wanted: int, _: int) -> list[int]:
    top = _power_of_two(wanted)
    return [top >> 1, top - 1, -(top >> 1)]


def _rounded(wanted: int, _: float) -> list[float]:
    return [float(wanted), *(wanted + offset for offset in (0.5, -0.5, 0.4999, -0.4999))]


def _in_year(wanted: int) -> list[int]:
    return [date(wanted, 1, 1).toordinal(), date(wanted, 12, 31).toordinal()]


def _with_field(name: str) -> Inverse:
    """The same date but for one field, or else a near one that exists."""

    def ordinals(wanted: int, ordinal: int) -> Iterator[int]:
        today = date.fromordinal(ordinal)
        others = [{}, {"day": 28}, *({"year": today.year + n} for n in (1, -1, 2)), {"month": 1}]
        for other in others:
            with suppress(ValueError):
                yield today.replace(**{**other, name: wanted}).toordinal()
                return

    return ordinals


_SUM: tuple[Inverse, ...] = (lambda w, a, b: [w - b], lambda w, a, b: [w - a])
_DIFFERENCE: tuple[Inverse, ...] = (lambda w, a, b: [w + b], lambda w, a, b: [a - w])
_NEGATION: tuple[Inverse, ...] = (lambda w, a: [-w],)
_MAGNITUDE: tuple[Inverse, ...] = (lambda w, a: [w, -w],)

NUMBER_INVERSES: dict[str, tuple[Inverse, ...]] = {
    "add": _SUM,
    "sub": _DIFFERENCE,
    "mul": (lambda w, a, b: _factor(w, b), lambda w, a, b: _factor(w, a)),
    "floordiv": (_dividend, lambda w, a, b: [a // w]),
    "mod": (_with_remainder, lambda w, a, b: [a - w]),
    "quot": (_towards_zero, lambda w, a, b: [a // w]),
    "rem": (_with_signed_remainder, lambda w, a, b: [a - w]),
    "signed": (_unwrapped,),
    "pow": (_root,),
    "neg": _NEGATION,
    "abs": _MAGNITUDE,
    "and": (_masked, lambda w, a, b: [b & ~a | w]),
    "or": (lambda w, a, b: [w & ~b, w], lambda w, a, b: [w & ~a, w]),
    "xor": (lambda w, a, b: [w ^ b], lambda w, a, b: [w ^ a]),
    "shl": (lambda w, a, b: [w >> b], lambda w, a, b: [w.bit_length() - a.bit_length()]),
    "shr": (lambda w, a, b: _dividend(w, a, _power_of_two(b)),),
    "gcd": (_multiples, lambda w, a, b: _multiples(w, b, a)),
    "isqrt": (lambda w, a: [w * w, w * w + 2 * w],),
    "bit_length": (_with_bit_length,),
    "bit_count": (lambda w, a: [_power_of_two(w) - 1],),
    "fadd": _SUM,
    "fsub": _DIFFERENCE,
    "fmul": (lambda w, a, b: [w / b], lambda w, a, b: [w / a]),
    "fdiv": (lambda w, a, b: [w * b], lambda w, a, b: [a / w]),
    "ffloordiv": (lambda w, a, b: [w * b, (w + 0.5) * b],),
    "fmod": (_with_remainder,),
    "frem": (_with_signed_remainder,),
    "identical": (lambda w, a, b: [b if w else -b], lambda w, a, b: [a if w else -a]),
    "fpow": (lambda w, a, b: [math.pow(w, 1 / b)], lambda w, a, b: [math.log(w, a)]),
    "fneg": _NEGATION,
    "fabs": _MAGNITUDE,
    "sqrt": (lambda w, a: [w * w],),
    "round_to": (lambda w, a, places: [w],),
    "to_float": (lambda w, a: [math.floor(w), math.ceil(w)],),
    "ratio": (lambda w, a, b: [math.floor(w * b), math.ceil(w * b)], lambda w, a, b: [int(a / w)]),
    "trunc": (_rounded,),
    "floor": (_rounded,),
    "ceil": (_rounded,),
    "round": (_rounded,),
    "round_up": (_rounded,),
    "year": (lambda w, ordinal: [*_in_year(w), *_with_field("year")(w, ordinal)],),
    "month": (_with_field("month"),),
    "day": (_with_field("day"),),
    "month_length": (
        lambda w, year, month: [y for y in range(year - 3, year + 5) if (w == 29) == isleap(y)][:2],
        lambda w, year, month: [m for m in range(1, 13) if monthrange(year, m)[1] == w][:2],
    ),
    "ite": (lambda w, condition, a, b: [not condition], lambda w, *_: [w], lambda w, *_: [w]),
    "lookup": (lambda w, key, table: [k for k, value in table.items() if value == w],),
}
"""For each operator, an inverse for each of its leading arguments."""
