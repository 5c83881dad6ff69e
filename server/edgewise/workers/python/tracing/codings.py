"""Models of encoding and decoding, for ASCII, Latin-1, UTF-8 and hexadecimal."""

from __future__ import annotations

import codecs
from typing import Any

from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.ropes import concatenation, cut
from edgewise.workers.python.tracing.shadows import (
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
    try:
        value.encode(codec) if isinstance(value, str) else value.decode(codec)
    except UnicodeError:
        return False
    return True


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


model_method(str, "encode", encode, check_encode)
model_method(bytes, "decode", encode, check_encode)
model_method(bytes, "hex", _hex)
model_function(bytes.fromhex, _from_hex)
