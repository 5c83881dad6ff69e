"""Models of numbers written as text: `str`, `format`, f-strings and `%`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import Formatter
from typing import Any

from edgewise.workers.python.tracing.numbers import as_float
from edgewise.workers.python.tracing.recording import Opaque, Term
from edgewise.workers.python.tracing.ropes import concatenation
from edgewise.workers.python.tracing.shadows import (
    CLASSES,
    SCALARS,
    any_live,
    attempt,
    is_live,
    model_method,
    operand,
    plain,
    real_type,
    shadow,
    term,
)

_SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>]))?(?P<zero>0)?(?P<width>\d+)?(?:\.(?P<places>\d+))?"
    r"(?P<code>[sdxXobf]?)"
)
_PERCENT = re.compile(r"%(?:\((\w*)\))?([-+0]?)(\d*)(\.\d+)?(.)", re.DOTALL)
_RADIXES = {"": 10, "d": 10, "x": 16, "X": 16, "o": 8, "b": 2}
CONVERSIONS: dict[str | None, Any] = {"s": str, "r": repr, "a": ascii, None: lambda value: value}


def _spelling(value: Any, code: str, places: str | None) -> Term:
    if code == "f":
        return term("fixed", as_float(value), int(places or 6))
    if isinstance(value, str):
        return operand(value)
    if isinstance(value, float):
        return term("shortest", value)
    digits = term("digits", value, _RADIXES[code])
    return term("upper", digits) if code == "X" else digits


def _format(result: str, value: Any, specification: str = "") -> Any:
    parts = _SPECIFICATION.fullmatch(plain(specification))
    is_text = isinstance(value, str)
    if (
        parts is None
        or (parts["zero"] and (parts["align"] or is_text))
        or (parts["places"] and parts["code"] != "f")
    ):
        if is_text:
            raise Opaque
        return shadow(result, term("formatted", value, specification))
    text = _spelling(value, parts["code"], parts["places"])
    if parts["width"] and parts["zero"]:
        text = term("pad_zeros", text, int(parts["width"]))
    elif parts["width"]:
        align = parts["align"] or ("<" if is_text else ">")
        operator = "pad_end" if align == "<" else "pad_start"
        text = term(operator, text, int(parts["width"]), parts["fill"] or " ")
    return shadow(result, text)


def formatted(value: Any, conversion: str | None, specification: str) -> str:
    """One field of an f-string."""
    return format(CONVERSIONS[conversion](value), specification)


def joined(*pieces: str) -> str:
    """A whole f-string."""
    result = "".join(pieces)
    return (
        attempt("f-string", concatenation, result, result, pieces) if any_live(pieces) else result
    )


def _assembled(result: str, pieces: Iterator[str]) -> Any:
    found = list(pieces)
    if "".join(found) != result:
        raise Opaque
    return concatenation(result, found)


def _scalar(value: Any) -> Any:
    """Formatting anything else a second time could run the user's code again."""
    if real_type(value) not in SCALARS and value is not None:
        raise Opaque
    return value


def _percent_pieces(template: str, values: Any) -> Iterator[str]:
    remaining = iter(values if type(values) is tuple else (values,))
    end = 0
    for field in _PERCENT.finditer(template):
        yield template[end : field.start()]
        end = field.end()
        key, flag, width, places, code = field.groups("")
        if code == "%":
            yield "%"
            continue
        value = _scalar(values[key] if field[1] is not None else next(remaining))
        if code in "sra":
            value, code, flag = CONVERSIONS[code](value), "s", flag.strip("+0")
        elif code in "diu":
            value, code = value.__trunc__(), "d"
        flag = {"-": "<", "": ">"}.get(flag, flag)
        yield format(value, f"{flag}{width}{places}{code}")
    yield template[end:]


def percent(template: Any, values: Any) -> Any:
    result = plain(template) % plain(values)
    if type(values) is dict:
        given = tuple(values.values())
    else:
        given = values if type(values) is tuple else (values,)
    if not any_live((template, *given)):
        return result
    return attempt("% formatting", _percent, result, result, template, values)


def _percent(result: Any, template: Any, values: Any) -> Any:
    if is_live(template):
        raise Opaque
    return _assembled(result, _percent_pieces(plain(template), values))


def _format_pieces(template: str, values: tuple[Any, ...], named: dict[str, Any]) -> Iterator[str]:
    remaining = iter(values)
    for literal, field, specification, conversion in Formatter().parse(template):
        yield literal
        if field is not None:
            value = (
                named[field]
                if field.isidentifier()
                else values[int(field)]
                if field
                else next(remaining)
            )
            yield formatted(_scalar(value), conversion, specification or "")


def _format_method(result: str, template: Any, /, *values: Any, **named: Any) -> Any:
    if is_live(template):
        raise Opaque
    return _assembled(result, _format_pieces(plain(template), values, named))


for _base in (int, float):
    for _name in ("__str__", "__repr__", "__format__"):
        model_method(_base, _name, _format)
model_method(str, "__format__", _format)
model_method(str, "format", _format_method)
for _text in (str, bytes):
    CLASSES[_text].__mod__ = percent
