"""What each operator of a term means.

Values are booleans, unbounded integers, binary64 floats and texts. A text is a sequence of code
points; bytes are a text of code points below 256. An operator that raises is undefined there.
"""

import calendar
import math
import operator
import unicodedata
from collections.abc import Callable
from datetime import date
from typing import Any

from edgewise.solver import codings, patterns, spellings
from edgewise.solver.characters import PROPERTIES

MAX_BITS = 1 << 17
"""Larger integers count as undefined, so that evaluating a term is always quick."""
MAX_TEXT = 1 << 16

CLASSES: dict[str, tuple[Callable[[str], bool], str]] = {
    "digit": (str.isdigit, "09"),
    "decimal": (str.isdecimal, "09"),
    "numeric": (str.isnumeric, "09"),
    "alpha": (str.isalpha, "azAZ"),
    "alnum": (str.isalnum, "az09AZ"),
    "space": (str.isspace, "  \t\r\x1c\x1f"),
    "upper": (str.isupper, "AZ"),
    "lower": (str.islower, "az"),
    "printable": (str.isprintable, " ~"),
}
"""Unicode classes of text, each with the ranges of its ASCII members."""


def ranges(ends: str) -> list[tuple[int, int]]:
    """`"azAZ"` as inclusive ranges of code points."""
    return [(ord(low), ord(high)) for low, high in zip(ends[::2], ends[1::2], strict=True)]


def _within(text: str, ends: str) -> bool:
    spans = ranges(ends)
    return all(any(low <= ord(char) <= high for low, high in spans) for char in text)


def _run_end(text: str, start: int, ends: str) -> int:
    """The first place from `start` whose character is outside the ranges."""
    while start < len(text) and _within(text[start], ends):
        start += 1
    return start


def _limit(size: int, most: int) -> None:
    if size > most:
        raise OverflowError


def _multiply(left: int, right: int) -> int:
    _limit(left.bit_length() + right.bit_length(), MAX_BITS)
    return left * right


def _shift_left(value: int, count: int) -> int:
    _limit(value.bit_length() + count, MAX_BITS)
    return value << count


def _power(base: int, exponent: int) -> int:
    _limit(base.bit_length() * exponent, MAX_BITS)
    if exponent < 0:
        raise ValueError
    result: int = base**exponent
    return result


def _quotient(dividend: int, divisor: int) -> int:
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)


def _signed(value: int, bits: int) -> int:
    _limit(bits, MAX_BITS)
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def _round_up(value: float) -> int:
    floor = math.floor(value)
    return floor + (value >= floor + 0.5 > floor)


def _concat(*parts: str) -> str:
    _limit(sum(map(len, parts)), MAX_TEXT)
    return "".join(parts)


def _repeat(text: str, count: int) -> str:
    _limit(len(text) * count, MAX_TEXT)
    return text * count


def _replace(text: str, old: str, new: str) -> str:
    _limit(text.count(old) * len(new), MAX_TEXT)
    return text.replace(old, new)


def _succeeds(parse: Callable[..., object]) -> Callable[..., bool]:
    def attempt(*arguments: object) -> bool:
        try:
            parse(*arguments)
        except ValueError:
            return False
        return True

    return attempt


def _decode_utf8(text: str) -> str:
    return text.encode("latin-1").decode()


OPERATORS: dict[str, Callable[..., Any]] = {
    # Truth. Comparisons take two texts or any two numbers.
    "not": operator.not_,
    "all": lambda *values: all(values),
    "any": lambda *values: any(values),
    "eq": operator.eq,
    "lt": operator.lt,
    "le": operator.le,
    "ite": lambda condition, then, otherwise: then if condition else otherwise,
    # Stands for an opaque call that returned its argument in the traced run.
    "guess": lambda value: value,
    # Tables.
    "set": lambda *members: members,
    "member": lambda value, members: value in members,
    "table": lambda *pairs: dict(zip(pairs[::2], pairs[1::2], strict=True)),
    "lookup": lambda key, table: table[key],
    # Integers. Division rounds down, and a remainder has the sign of its divisor.
    "add": operator.add,
    "sub": operator.sub,
    "mul": _multiply,
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    # These two round towards zero instead, and `signed` wraps to a width in two's complement.
    "quot": _quotient,
    "rem": lambda dividend, divisor: dividend - divisor * _quotient(dividend, divisor),
    "signed": _signed,
    "pow": _power,
    "neg": operator.neg,
    "abs": abs,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": _shift_left,
    "shr": operator.rshift,
    "gcd": math.gcd,
    "isqrt": math.isqrt,
    "bit_length": int.bit_length,
    "bit_count": int.bit_count,
    # Floats. `identical` tells the zeros apart, and holds between NaNs.
    "identical": lambda left, right: repr(float(left)) == repr(float(right)),
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": operator.truediv,
    "ffloordiv": operator.floordiv,
    "fmod": operator.mod,
    "frem": math.fmod,
    "fpow": math.pow,
    "fneg": operator.neg,
    "fabs": abs,
    "copysign": math.copysign,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "atan2": math.atan2,
    "hypot": math.hypot,
    "is_nan": math.isnan,
    "is_infinite": math.isinf,
    "round_to": round,
    # Between integers and floats. `round` takes halves to the even neighbour, `round_up` upwards.
    "to_float": float,
    "ratio": operator.truediv,
    "trunc": math.trunc,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "round_up": _round_up,
    # Text. A negative position counts from the end, and a slice is cut to fit.
    "concat": _concat,
    "repeat": _repeat,
    "length": len,
    "slice": lambda text, start, stop: text[start:stop],
    "reverse": lambda text: text[::-1],
    "code": ord,
    "char": chr,
    "contains": operator.contains,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
    "find": str.find,
    "find_last": str.rfind,
    "run_end": _run_end,
    "count": str.count,
    "replace": _replace,
    "replace_first": lambda text, old, new: text.replace(old, new, 1),
    "matches": patterns.matches,
    "match_edge": patterns.match_edge,
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "capitalize": str.capitalize,
    "swapcase": str.swapcase,
    "lower_ascii": lambda text: text.encode("latin-1").lower().decode("latin-1"),
    "upper_ascii": lambda text: text.encode("latin-1").upper().decode("latin-1"),
    "strip_start": str.lstrip,
    "strip_end": str.rstrip,
    "pad_start": str.rjust,
    "pad_end": str.ljust,
    "pad_zeros": str.zfill,
    "within": _within,
    "property": lambda char, name: PROPERTIES[name](char),
    "normalize": lambda text, form: unicodedata.normalize(form, text),
    "is_class": lambda text, name: CLASSES[name][0](text),
    "encode_utf8": lambda text: text.encode().decode("latin-1"),
    "decode_utf8": _decode_utf8,
    "is_utf8": _succeeds(_decode_utf8),
    "encode_utf16": spellings.encode_utf16,
    **codings.CODINGS,
    # Between numbers and text.
    "formatted": format,
    "fixed": lambda value, places: format(value, f".{places}f"),
    "fixed_away": spellings.fixed_away,
    "shortest": repr,
    "shortest_bare": spellings.shortest_bare,
    "parse_int": int,
    "parse_float": float,
    "is_int": _succeeds(int),
    "is_float": _succeeds(float),
    # The proleptic Gregorian calendar, in which 0001-01-01 is day 1.
    "ordinal": lambda year, month, day: date(year, month, day).toordinal(),
    "year": lambda ordinal: date.fromordinal(ordinal).year,
    "month": lambda ordinal: date.fromordinal(ordinal).month,
    "day": lambda ordinal: date.fromordinal(ordinal).day,
    "month_length": lambda year, month: calendar.monthrange(year, month)[1],
}


def apply(name: str, arguments: list[Any]) -> Any:
    """The operator's value, or None where it or an argument is undefined."""
    if None in arguments:
        return None
    try:
        return OPERATORS[name](*arguments)
    except (ArithmeticError, ValueError, TypeError, LookupError):
        return None
