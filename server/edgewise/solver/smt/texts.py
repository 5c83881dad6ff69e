"""Text as a fixed number of code points, which z3 solves far sooner than its sequences.

Lengths and cutting points stay as they are at the point that is being encoded. Each encoder
takes the operator's current arguments and result, then its encoded arguments.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from edgewise.solver.operators import CLASSES, OPERATORS, ranges
from edgewise.solver.patterns import look_alikes
from edgewise.solver.smt.script import Inexpressible, Scalar, Script

Text = list[Scalar]
ZERO = ord("0")


@dataclass(frozen=True)
class Now:
    operands: list[Any]
    result: Any


def codes(text: str) -> Text:
    return list(map(ord, text))


def equal(s: Script, left: Any, right: Any) -> Scalar:
    if not isinstance(left, list) and not isinstance(right, list):
        return s("eq", left, right)
    if not (isinstance(left, list) and isinstance(right, list) and len(left) == len(right)):
        return False
    return s("all", *(s("eq", a, b) for a, b in zip(left, right, strict=True)))


def before(s: Script, left: Text, right: Text, or_equal: bool) -> Scalar:
    result: Scalar = len(left) < len(right) + or_equal
    for a, b in reversed(list(zip(left, right, strict=False))):
        result = s("any", s("lt", a, b), s("all", s("eq", a, b), result))
    return result


def inside(s: Script, code: Scalar, spans: list[tuple[int, int]]) -> Scalar:
    return s("any", *(s.between(code, low, high) for low, high in spans))


def _matches(s: Script, text: Text, part: Text) -> list[Scalar]:
    places = range(len(text) - len(part) + 1)
    return [equal(s, text[place : place + len(part)], part) for place in places]


def _ascii_or_same(s: Script, code: Scalar, char: str) -> Scalar:
    """Keeps a code point to ASCII or to its current value, and tells whether it is ASCII."""
    is_ascii = s("lt", code, 128)
    s.narrow(s("any", is_ascii, s("eq", code, ord(char))))
    return is_ascii


def _slice(s: Script, now: Now, text: Text, *bounds: Scalar) -> Text:
    for bound, value in zip(bounds, now.operands[1:], strict=True):
        s.narrow(s("eq", bound, value))
    return text[now.operands[1] : now.operands[2]]


def _find(s: Script, now: Now, text: Text, part: Text, start: Scalar) -> Scalar:
    s.narrow(s("eq", start, now.operands[2]))
    first = now.operands[2] if now.operands[2] >= 0 else max(0, len(text) + now.operands[2])
    result: Scalar = -1
    for place, match in reversed(list(enumerate(_matches(s, text, part)))[first:]):
        result = s("ite", match, place, result)
    return result


def _find_last(s: Script, now: Now, text: Text, part: Text) -> Scalar:
    result: Scalar = -1
    for place, match in enumerate(_matches(s, text, part)):
        result = s("ite", match, place, result)
    return result


def _run_end(s: Script, now: Now, text: Text, start: Scalar, _: Text) -> Scalar:
    first, ends = now.operands[1:]
    s.narrow(s("eq", start, first))
    s.narrow(_within(s, text[first : now.result], ends))
    if now.result < len(text):
        s.narrow(s("not", _within(s, [text[now.result]], ends)))
    return now.result


def _count(s: Script, now: Now, text: Text, part: Text) -> Scalar:
    counted: list[Scalar] = []
    total: Scalar = 0
    for place, match in enumerate(_matches(s, text, part)):
        overlaps = s("any", *counted[max(0, place - len(part) + 1) :])
        counted.append(s("all", match, s("not", overlaps)))
        total = s("add", total, s("ite", counted[-1], 1, 0))
    return total


def _replace(s: Script, now: Now, text: Text, old: Text, new: Text) -> Text:
    if len(old) == len(new) == 1:
        return [s("ite", s("eq", code, old[0]), new[0], code) for code in text]
    if not old:
        raise Inexpressible("replace")
    result: Text = []
    matches, place = _matches(s, text, old), 0
    while place < len(text):
        found = now.operands[0].startswith(now.operands[1], place)
        if place < len(matches):
            s.narrow(matches[place] if found else s("not", matches[place]))
        result += new if found else [text[place]]
        place += len(old) if found else 1
    return result


def _same_match(s: Script, now: Now, text: Text, _: Text, start: Scalar, *__: Scalar) -> Scalar:
    """A match stays as it is while each character stays one that the pattern treats alike."""
    subject, pattern, first = now.operands[:3]
    s.narrow(s("eq", start, first))
    for code, char in zip(text, subject, strict=True):
        s.narrow(inside(s, code, look_alikes(pattern, char)))
    return now.result


def _encode_utf16(s: Script, now: Now, text: Text) -> Text:
    result: Text = []
    for code, char in zip(text, now.operands[0], strict=True):
        is_pair = char > "\uffff"
        s.narrow(s("eq", code, ord(char)) if is_pair else s("le", code, 0xFFFF))
        result += codes(OPERATORS["encode_utf16"](char)) if is_pair else [code]
    return result


def _recase(name: str) -> Callable[..., Text]:
    (low, high), shift = ((65, 90), 32) if name.startswith("lower") else ((97, 122), -32)

    def encode(s: Script, now: Now, text: Text) -> Text:
        if len(now.result) != len(text):
            raise Inexpressible(name)
        result = []
        for code, char, recased in zip(text, now.operands[0], now.result, strict=True):
            shifted = s("ite", s.between(code, low, high), s("add", code, shift), code)
            result.append(s("ite", _ascii_or_same(s, code, char), shifted, ord(recased)))
        return result

    return encode


def _strip_start(s: Script, now: Now, text: Text, chars: Text) -> Text:
    cut = len(text) - len(now.result)
    for place, code in enumerate(text[: cut + 1]):
        strippable = s("any", *(s("eq", code, char) for char in chars))
        s.narrow(strippable if place < cut else s("not", strippable))
    return text[cut:]


def _is_class(s: Script, now: Now, text: Text, _: Text) -> Scalar:
    name = now.operands[1]
    test, ends = CLASSES[name]
    members, spoilers = [], []
    for code, char in zip(text, now.operands[0], strict=True):
        is_ascii = _ascii_or_same(s, code, char)
        members.append(s("ite", is_ascii, inside(s, code, ranges(ends)), test(char)))
        if name in ("upper", "lower"):
            other_case = inside(s, code, ranges(ends.swapcase()))
            spoilers.append(s("ite", is_ascii, other_case, not test(char + ends)))
    if name not in ("upper", "lower"):
        return s("all", bool(text) or test(""), *members)
    return s("all", s("any", *members), s("not", s("any", *spoilers)))


def _within(s: Script, text: Text, ends: str) -> Scalar:
    return s("all", *(inside(s, code, ranges(ends)) for code in text))


def _encode_utf8(s: Script, now: Now, text: Text) -> Text:
    result: Text = []
    for code, char in zip(text, now.operands[0], strict=True):
        s.narrow(s("lt", code, 128) if char.isascii() else s("eq", code, ord(char)))
        result += [code] if char.isascii() else codes(OPERATORS["encode_utf8"](char))
    return result


def _decode_utf8(s: Script, now: Now, text: Text) -> Text:
    if not now.operands[0].isascii():
        raise Inexpressible("decode_utf8")
    s.narrow(_within(s, text, "\x00\x7f"))
    return text


def spell(s: Script, value: Scalar, now: str, radix: int, least: int = 1) -> Text:
    """An integer's digits, as many as now. Only a text of the least size may start with 0."""
    negative = now.startswith("-")
    size = len(now) - negative
    digits = [s.declare("i") for _ in range(size)]
    total: Scalar = 0
    for digit in digits:
        s.require(s.between(digit, 0, radix - 1))
        total = s("add", s("mul", total, radix), digit)
    s.narrow(s("eq", value, s("neg", total) if negative else total))
    if len(now) > least and size > 1:
        s.narrow(s("lt", 0, digits[0]))
    if negative:
        s.narrow(s("lt", value, 0))
    spelled = [s("add", digit, ZERO) for digit in digits]
    if radix > 10:
        spelled = [s("ite", s("lt", code, 58), code, s("add", code, 39)) for code in spelled]
    return codes("-" * negative) + spelled


def _fixed(s: Script, now: Now, value: Scalar, _: Scalar) -> Text:
    places, digits = now.operands[1], now.result.replace(".", "")
    if not digits.lstrip("-").isdigit() or (digits[0] == "-" and not int(digits)):
        raise Inexpressible("fixed")
    scaled = s("round", s("fmul", value, 10.0**places))
    text = spell(s, scaled, digits, 10, places + 1 + (digits[0] == "-"))
    return [*text[:-places], ord("."), *text[-places:]] if places else text


def _digit_ranges(radix: int) -> str:
    if radix not in (2, 8, 10, 16):
        raise Inexpressible("radix")
    return "09afAF" if radix == 16 else f"0{radix - 1}"


def _parse_int(s: Script, now: Now, text: Text, _: Scalar) -> Scalar:
    spelled, radix = now.operands
    negative, ends = spelled.startswith("-"), _digit_ranges(radix)
    if not OPERATORS["within"](spelled[negative:], ends):
        raise Inexpressible("parse_int")
    s.narrow(s("all", equal(s, text[:negative], codes("-" * negative))))
    s.narrow(_within(s, text[negative:], ends))
    total: Scalar = 0
    for code in text[negative:]:
        offset = ZERO
        if radix == 16:
            offset = s("ite", s("lt", code, 58), ZERO, s("ite", s("lt", code, 97), 55, 87))
        total = s("add", s("mul", total, radix), s("sub", code, offset))
    return s("neg", total) if negative else total


def _is_int(s: Script, now: Now, text: Text, _: Scalar) -> Scalar:
    s.exact = False
    sign = len(text) > 1 and s("eq", text[0], ord("-"))
    ends = _digit_ranges(now.operands[1])
    head = s("any", sign, _within(s, text[:1], ends))
    return s("all", bool(text), head, _within(s, text[1:], ends))


def _parse_float(s: Script, now: Now, text: Text) -> Scalar:
    whole, point, fraction = now.operands[0].partition(".")
    if len(fraction) > 22 or not (whole + fraction).removeprefix("-").isdecimal():
        raise Inexpressible("parse_float")
    s.narrow(equal(s, text[len(whole) : len(whole + point)], codes(point)))
    digits = text[: len(whole)] + text[len(whole + point) :]
    scaled = _parse_int(s, Now([whole + fraction, 10], None), digits, 10)
    return s("fdiv", s("to_float", scaled), 10.0 ** len(fraction))


def _padding(now: Now, text: Text, fill: Text) -> Text:
    return fill * (len(now.result) - len(text))


def _pad_zeros(s: Script, now: Now, text: Text, _: Scalar) -> Text:
    signed = now.operands[0].startswith(("+", "-"))
    if text:
        has_sign = inside(s, text[0], ranges("++--"))
        s.narrow(has_sign if signed else s("not", has_sign))
    return text[:signed] + _padding(now, text, [ZERO]) + text[signed:]


TEXT_ENCODERS: dict[str, Callable[..., Any]] = {
    "concat": lambda s, now, *parts: [code for part in parts for code in part],
    "length": lambda s, now, text: len(text),
    "slice": _slice,
    "reverse": lambda s, now, text: text[::-1],
    "code": lambda s, now, text: text[0],
    "char": lambda s, now, code: [code],
    "contains": lambda s, now, text, part: s("any", *_matches(s, text, part)),
    "starts_with": lambda s, now, text, head: equal(s, text[: len(head)], head),
    "ends_with": lambda s, now, text, tail: equal(s, text[::-1][: len(tail)], tail[::-1]),
    "find": _find,
    "find_last": _find_last,
    "run_end": _run_end,
    "count": _count,
    "replace": _replace,
    "matches": _same_match,
    "match_edge": _same_match,
    "encode_utf16": _encode_utf16,
    **{name: _recase(name) for name in ("lower", "upper", "lower_ascii", "upper_ascii")},
    "strip_start": _strip_start,
    "strip_end": lambda s, now, text, chars: _strip_start(s, now, text[::-1], chars)[::-1],
    "pad_start": lambda s, now, text, width, fill: _padding(now, text, fill) + text,
    "pad_end": lambda s, now, text, width, fill: text + _padding(now, text, fill),
    "pad_zeros": _pad_zeros,
    "within": lambda s, now, text, _: _within(s, text, now.operands[1]),
    "is_class": _is_class,
    "encode_utf8": _encode_utf8,
    "decode_utf8": _decode_utf8,
    "digits": lambda s, now, value, radix: spell(s, value, now.result, now.operands[1]),
    "fixed": _fixed,
    "fixed_away": _fixed,
    "parse_int": _parse_int,
    "parse_float": _parse_float,
    "is_int": _is_int,
}
