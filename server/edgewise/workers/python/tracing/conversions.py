"""Models of the calls that turn one type into another."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial, reduce
from types import GeneratorType
from typing import Any

from edgewise.workers.python.tracing import codings, decimals, numbers, ropes
from edgewise.workers.python.tracing.operations import operate
from edgewise.workers.python.tracing.recording import Opaque, Term
from edgewise.workers.python.tracing.ropes import check_numeral, parses
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    METHODS,
    Model,
    any_live,
    attempt,
    eager,
    is_live,
    model_function,
    model_method,
    modelled,
    operand,
    plain,
    real_type,
    require,
    run,
    shadow,
    term,
    within,
)

MAX_PACKED = 64
_FIELD = re.compile(r"(\d*)([bBhHiIlLqQ])")


def _spelled_integer(text: Any, base: Any) -> Term | None:
    spelled = ropes.numeral(text)
    return spelled[1] if spelled and spelled[0] == "digits" and plain(base) == 10 else None


def _check_int(value: Any, base: Any = 10) -> None:
    if isinstance(value, float):
        numbers.check_finite(value)
    elif isinstance(value, str | bytes):
        is_sure = plain(base) == 10 and operand(value) in run().digits
        if not is_sure and _spelled_integer(value, base) is None:
            require(term("is_int", value, base), parses(int, value, base), "int")


def _int(result: int, value: Any, base: Any = 10) -> Any:
    if isinstance(value, int):
        return numbers.same(result, value)
    if isinstance(value, float):
        return shadow(result, term("trunc", value))
    if isinstance(value, Decimal):
        return decimals.as_integer(result, value)
    number = _spelled_integer(value, base)
    return shadow(result, term("parse_int", value, base) if number is None else number)


def _float(result: float, value: Any) -> Any:
    if isinstance(value, float):
        return numbers.same(result, value)
    if isinstance(value, Decimal):
        return decimals.as_float(result, value)
    return shadow(result, term("to_float" if isinstance(value, int) else "parse_float", value))


def _check_chr(code: Any) -> None:
    require(within(code, 0, 0x10FFFF), 0 <= plain(code) <= 0x10FFFF, "chr")


def _prefixed(prefix: str, radix: int) -> Model:
    def model(result: str, value: Any) -> Any:
        sign = "-" if value < 0 else ""
        digits = term("digits", term("neg", value) if sign else value, radix)
        return shadow(result, term("concat", sign + prefix, digits))

    return model


_decoded = modelled("str", str, codings.encode, codings.check_encode)
_encoded = modelled("bytes", bytes, codings.encode, codings.check_encode)


def _str(*arguments: Any, **keywords: Any) -> Any:
    return (_decoded if len(arguments) > 1 or keywords else str)(*arguments, **keywords)


def _check_byte_values(codes: Any) -> None:
    fit = all(0 <= plain(code) < 256 for code in codes)
    require(term("all", *(within(code, 0, 255) for code in codes if is_live(code))), fit, "byte")


def _from_codes(result: bytes, codes: Any) -> Any:
    return ropes.concatenation(result, [term("char", code) for code in codes])


@eager
def _bytes(*arguments: Any, **keywords: Any) -> Any:
    if len(arguments) != 1 or keywords:
        return _encoded(*arguments, **keywords)
    source = arguments[0]
    if is_live(source) and real_type(source) is bytes:
        return source
    if type(source) in (GeneratorType, map):
        source = list(source)
    if type(source) not in (list, tuple) or not any_live(source):
        return _encoded(source)
    attempt("bytes", _check_byte_values, None, source)
    result = bytes(source)
    return attempt("bytes", _from_codes, result, result, source)


def _folding(real: Callable[..., Any], operator: str) -> Callable[..., Any]:
    def model(result: Any, values: list[Any]) -> Any:
        return shadow(result, operand(reduce(partial(operate, operator), values)))

    @eager
    def fold(*arguments: Any, **keywords: Any) -> Any:
        if keywords or not arguments or type(arguments[0]) not in (list, tuple, GeneratorType, map):
            return real(*arguments, **keywords)
        values, start = list(arguments[0]), arguments[1:]
        every = [*start, *values]
        if not any_live(every) or any(real_type(v) not in (bool, int, float) for v in every):
            return real(values, *start)
        result = real(map(plain, values), *map(plain, start))
        return attempt(real.__name__, model, result, result, every)

    return fold


def _limits(size: int, signed: bool) -> tuple[int, int]:
    count = 1 << 8 * size
    return (-(count // 2), (count - 1) // 2) if signed else (0, count - 1)


def _check_fits(value: Any, length: Any = 1, byteorder: str = "", *, signed: bool = False) -> None:
    if not is_live(length) and length <= MAX_PACKED:
        low, high = _limits(plain(length), signed)
        require(within(value, low, high), low <= plain(value) <= high, "fits its bytes")


def _split_bytes(value: Any, size: int, order: str) -> list[Term]:
    if size > MAX_PACKED:
        raise Opaque
    digits = [term("mod", term("floordiv", value, 1 << 8 * place), 256) for place in range(size)]
    return [term("char", digit) for digit in (digits[::-1] if order == "big" else digits)]


def _to_bytes(result: bytes, value: Any, length: Any = 1, byteorder: str = "big", **_: Any) -> Any:
    return ropes.concatenation(result, _split_bytes(value, plain(length), plain(byteorder)))


def _join_bytes(data: Any, places: range, order: str, signed: bool) -> Term:
    if len(places) > MAX_PACKED:
        raise Opaque
    total = operand(0)
    for place in places if order == "big" else places[::-1]:
        total = term(
            "add", term("mul", total, 256), term("code", ropes.cut(data, place, place + 1))
        )
    if not signed or not places:
        return total
    count = 1 << 8 * len(places)
    return term("ite", term("lt", total, count // 2), total, term("sub", total, count))


def _from_bytes(result: int, data: Any, byteorder: str = "big", *, signed: bool = False) -> Any:
    return shadow(result, _join_bytes(data, range(len(data)), plain(byteorder), signed))


def _fields(layout: str) -> Iterator[tuple[range, str, bool]]:
    """The place, byte order and signedness of each field. Only integers are modelled."""
    layout = plain(layout)
    if layout in ("B", "b"):
        layout = ">" + layout
    if layout[0] not in "<>!" or _FIELD.sub("", layout[1:]).strip():
        raise Opaque
    start = 0
    for count, code in _FIELD.findall(layout):
        size = struct.calcsize(">" + code)
        for _ in range(int(count or 1)):
            yield (
                range(start, start + size),
                "little" if layout[0] == "<" else "big",
                code.islower(),
            )
            start += size


def _check_pack(layout: str, *values: Any) -> None:
    for (places, _, signed), value in zip(_fields(layout), values, strict=True):
        _check_fits(value, len(places), signed=signed)


def _pack(result: bytes, layout: str, *values: Any) -> Any:
    pairs = zip(_fields(layout), values, strict=True)
    chars = [c for (places, order, _), v in pairs for c in _split_bytes(v, len(places), order)]
    return ropes.concatenation(result, chars)


def _check_unpack(layout: str, data: Any) -> None:
    size = struct.calcsize(layout)
    require(term("eq", ropes.length(data), size), len(data) == size, "unpack size")


def _check_unpack_from(layout: str, data: Any, offset: Any = 0) -> None:
    end = term("add", offset, struct.calcsize(layout))
    fits = plain(offset) + struct.calcsize(layout) <= len(data)
    require(term("le", end, ropes.length(data)), fits, "unpack size")


def _unpack(result: tuple[int, ...], layout: str, data: Any, offset: Any = None) -> Any:
    pairs = zip(result, _fields(layout), strict=True)
    return tuple(shadow(value, _join_bytes(ropes.cut(data, offset), *f)) for value, f in pairs)


def _with_own_layout(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda packer, *arguments, **keywords: function(packer.format, *arguments, **keywords)


model_function(int, _int, _check_int)
model_function(float, _float, check_numeral)
model_function(ord, numbers.unary("code"))
model_function(chr, numbers.unary("char"), _check_chr)
model_function(hex, _prefixed("0x", 16))
model_function(oct, _prefixed("0o", 8))
model_function(bin, _prefixed("0b", 2))
model_function(int.from_bytes, _from_bytes)
model_function(struct.pack, _pack, _check_pack)
model_function(struct.unpack, _unpack, _check_unpack)
model_function(struct.unpack_from, _unpack, _check_unpack_from)
model_method(int, "to_bytes", _to_bytes, _check_fits)
FUNCTIONS.update({str: _str, bytes: _bytes})
FUNCTIONS.update({sum: _folding(sum, "add"), math.prod: _folding(math.prod, "mul")})
for _function in (struct.pack, struct.unpack, struct.unpack_from):
    METHODS[struct.Struct, _function.__name__] = _with_own_layout(FUNCTIONS[_function])
