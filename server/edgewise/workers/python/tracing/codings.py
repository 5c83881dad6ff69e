"""Models of encoding and decoding: ASCII, Latin-1, UTF-8, hexadecimal, base64 and URL escapes."""

from __future__ import annotations

import base64
import codecs
import re
import string
from typing import Any
from urllib.parse import quote, unquote

from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.ropes import concatenation, cut, parses
from edgewise.workers.python.tracing.shadows import (
    Model,
    model_function,
    model_method,
    operand,
    plain,
    require,
    shadow,
    term,
)

ENCODABLE = {"ascii": "\x00\x7f", "iso8859-1": "\x00\xff", "utf-8": "\x00\ud7ff\ue000\U0010ffff"}
MAX_HEX_BYTES = 64
BASE_64 = r"\A(?:[{0}]{{4}})*(?:[{0}]{{2}}==|[{0}]{{3}}=)?\Z"
NEVER_QUOTED = string.ascii_letters + string.digits + "_.-~"


def check_encode(text: Any, encoding: str = "utf-8", errors: str = "strict") -> None:
    codec = codecs.lookup(encoding).name
    if (
        errors == "strict"
        and codec in ENCODABLE
        and (isinstance(text, str) or codec != "iso8859-1")
    ):
        utf8_bytes = isinstance(text, bytes) and codec == "utf-8"
        fits = term("is_utf8", text) if utf8_bytes else term("within", text, ENCODABLE[codec])
        require(fits, _recodes(plain(text), codec), codec)


def _recodes(value: Any, codec: str) -> bool:
    return parses(value.encode if isinstance(value, str) else value.decode, codec)


def encode(result: Any, text: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    codec = codecs.lookup(encoding).name
    if codec not in ENCODABLE or not _recodes(plain(text), codec):
        raise Opaque
    if codec != "utf-8":
        return shadow(result, operand(text))
    return shadow(result, term("encode_utf8" if isinstance(text, str) else "decode_utf8", text))


def _hex(result: str, data: Any) -> Any:
    if len(data) > MAX_HEX_BYTES:
        raise Opaque
    codes = (term("code", cut(data, place, place + 1)) for place in range(len(data)))
    return concatenation(result, [term("pad_zeros", term("digits", c, 16), 2) for c in codes])


def _from_hex(result: bytes, text: Any) -> Any:
    if len(result) > MAX_HEX_BYTES or len(text) != 2 * len(result):
        raise Opaque
    pairs = (cut(text, place, place + 2) for place in range(0, len(text), 2))
    return concatenation(result, [term("char", term("parse_int", pair, 16)) for pair in pairs])


def _to_base64(last_digits: str) -> Model:
    def model(result: bytes, data: Any) -> Any:
        text = term("encode_base64", data)
        for old, new in zip("+/", last_digits, strict=True):
            text = text if old == new else term("replace", text, old, new)
        return shadow(result, text)

    return model


def _check_base64(last_digits: str) -> Model:
    """Only the strict form is aimed at."""
    pattern = BASE_64.format("A-Za-z0-9" + re.escape(last_digits))

    def check(text: Any, **_: Any) -> None:
        value = plain(text) if isinstance(text, str) else plain(text).decode("latin-1")
        require(term("matches", text, pattern, 0), bool(re.match(pattern, value)), "base64")

    return check


def _from_base64(result: bytes, text: Any, *, validate: bool = False) -> Any:
    return shadow(result, term("decode_base64", text))


def _quote(
    result: str, text: Any, safe: str = "/", encoding: Any = None, errors: Any = None
) -> Any:
    if not isinstance(text, str) or encoding not in (None, "utf-8"):
        raise Opaque
    return shadow(result, term("encode_percent", text, NEVER_QUOTED + plain(safe)))


def _unquote(result: str, text: Any, encoding: str = "utf-8", errors: str = "replace") -> Any:
    if "\ufffd" in result or not isinstance(text, str) or codecs.lookup(encoding).name != "utf-8":
        raise Opaque
    return shadow(result, term("decode_percent", text))


model_function(base64.b64encode, _to_base64("+/"))
model_function(base64.urlsafe_b64encode, _to_base64("-_"))
model_function(base64.b64decode, _from_base64, _check_base64("+/"))
model_function(base64.urlsafe_b64decode, _from_base64, _check_base64("-_"))
model_function(quote, _quote)
model_function(unquote, _unquote)
model_method(str, "encode", encode, check_encode)
model_method(bytes, "decode", encode, check_encode)
model_method(bytes, "hex", _hex)
model_function(bytes.fromhex, _from_hex)
