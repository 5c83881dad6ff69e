"""Operators that write a text or a number in another form, and their inverses."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import ROUND_HALF_UP, Context
from typing import Any

from edgewise.solver.spellings import decode_utf16, encode_utf16

RADIX_CODES = {2: "b", 8: "o", 10: "d", 16: "x"}
BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"
_ESCAPES = re.compile("(?:%[0-9a-fA-F]{2})+")


def _escaped(text: str, needs_escape: Callable[[str], bool]) -> str:
    return "".join(
        f"%{char.encode().hex('%').upper()}" if needs_escape(char) else char
        for char in decode_utf16(text)
    )


def encode_percent(text: str, safe: str) -> str:
    return _escaped(text, lambda char: char not in safe)


def decode_percent(text: str, errors: str = "strict") -> str:
    """A percent sign that starts no escape stands for itself."""
    return _ESCAPES.sub(
        lambda run: bytes.fromhex(run[0].replace("%", "")).decode(errors=errors), text
    )


def encode_base64(text: str) -> str:
    return base64.b64encode(text.encode("latin-1")).decode()


def decode_base64(text: str) -> str:
    """Takes either alphabet, and skips whatever is in neither."""
    digits = re.sub(r"[^A-Za-z0-9+/_-]", "", text.partition("=")[0])
    whole = digits[:-1] if len(digits) % 4 == 1 else digits
    return base64.urlsafe_b64decode(f"{whole}==").decode("latin-1")


def quote_json(text: str) -> str:
    quoted = json.dumps(decode_utf16(text), ensure_ascii=False)[1:-1]
    return encode_utf16(re.sub("[\ud800-\udfff]", lambda lone: f"\\u{ord(lone[0]):x}", quoted))


def digits_of(value: int, radix: int) -> str:
    if radix in RADIX_CODES:
        return format(value, RADIX_CODES[radix])
    text, rest = "", abs(value)
    while rest:
        rest, digit = divmod(rest, radix)
        text = BASE_36[digit] + text
    return "-" * (value < 0) + (text or "0")


def exponential(value: float, digits: int) -> str:
    """With this many significant digits. An exact half goes away from zero."""
    rounded = Context(digits, ROUND_HALF_UP).create_decimal_from_float(value or 0.0)
    return f"{rounded:.{digits - 1}e}" if value else f"{0:.{digits - 1}f}e+0"


def significant(value: float, digits: int) -> str:
    """The same, but with an exponent only if the number is tiny or has more whole digits."""
    text = exponential(value, digits)
    exponent = int(text.partition("e")[2])
    if not -7 < exponent < digits:
        return text
    return f"{Context(digits).create_decimal(text):.{digits - 1 - exponent}f}"


def rotate(word: int, count: int) -> int:
    """Its low 32 bits, to the left."""
    shifted = word % 2**32 << count % 32
    return (shifted | shifted >> 32) % 2**32


def _unrotated(wanted: int, _: int, count: int) -> list[int]:
    """As a signed word, and as an unsigned one."""
    word = rotate(wanted, -count)
    return [word - (word >> 31 << 32), word]


def _percent_spellings(wanted: str, text: str) -> Iterator[str]:
    """From the fewest escapes to the most, since a filter may stand before the decoding."""
    yield _escaped(wanted, lambda char: char == "%" or not char.isascii())
    yield _escaped(wanted, lambda char: not (char.isascii() and char.isalnum()))
    yield _escaped(wanted, lambda char: char == "%" or char not in text)
    yield _escaped(wanted, lambda _: True)


def _base64_sources(wanted: str, _: str) -> list[str]:
    """The last digit may hold only part of a byte, which filling up keeps."""
    return [decode_base64(wanted), decode_base64(wanted.rstrip("=") + "EFB"[: -len(wanted) % 4])]


def _whole_characters(units: str, _: str) -> Iterator[str]:
    """Few alphabets have half of a surrogate pair, so each half also gets its other."""
    text = decode_utf16(units)
    highs_paired = re.sub("[\ud800-\udbff]", "\\g<0>\udc00", text)
    yield decode_utf16(
        re.sub("(?s).?(?<![\ud800-\udbff])([\udc00-\udfff])", "\ud800\\1", highs_paired)
    )
    yield text


def _before_rounding(wanted: str, _: float, digits: int) -> list[float]:
    return [float(wanted) * (1 + side * 0.49 * 10.0**-digits) for side in (0, -1, 1)]


CODINGS: dict[str, Callable[..., Any]] = {
    "encode_percent": encode_percent,
    "decode_percent": decode_percent,
    "encode_base64": encode_base64,
    "decode_base64": decode_base64,
    "quote_json": quote_json,
    "code_point": lambda units: ord(decode_utf16(units[:2])[0]),
    "digits": digits_of,
    "rotate": rotate,
    "exponential": exponential,
    "significant": significant,
}
CODING_INVERSES: dict[str, tuple[Callable[..., Iterable[Any]], ...]] = {
    "encode_percent": (lambda w, text, safe: [encode_utf16(decode_percent(w, "ignore"))],),
    "decode_percent": (_percent_spellings,),
    "encode_base64": (_base64_sources,),
    "decode_base64": (lambda w, text: [encode_base64(w), encode_base64(w).rstrip("=")],),
    "quote_json": (lambda w, text: [encode_utf16(json.loads(f'"{w}"'))],),
    "encode_utf16": (_whole_characters,),
    "code_point": (lambda w, units: [encode_utf16(chr(w) + decode_utf16(units)[1:])],),
    "rotate": (_unrotated,),
    "exponential": (_before_rounding,),
    "significant": (_before_rounding,),
}
