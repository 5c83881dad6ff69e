"""An input is a sequence of typed choices; this is their lossless text form.

JSON numbers and strings would lose NaN payloads, huge integers and lone surrogates, so each
choice travels as a type letter followed by hexadecimal digits.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable

Choice = bool | int | float | str | bytes


def encode_choice(choice: Choice) -> str:
    if isinstance(choice, bool):
        return "b1" if choice else "b0"
    if isinstance(choice, int):
        return f"i{choice:x}"
    if isinstance(choice, float):
        return "f" + struct.pack(">d", choice).hex()
    if isinstance(choice, str):
        return "s" + choice.encode("utf-8", "surrogatepass").hex()
    return "y" + choice.hex()


def decode_choice(token: str) -> Choice:
    letter, digits = token[0], token[1:]
    if letter == "b":
        return digits == "1"
    if letter == "i":
        return int(digits, 16)
    if letter == "f":
        number: float = struct.unpack(">d", bytes.fromhex(digits))[0]
        return number
    if letter == "s":
        return bytes.fromhex(digits).decode("utf-8", "surrogatepass")
    if letter == "y":
        return bytes.fromhex(digits)
    raise ValueError(f"not a choice: {token!r}")


def encode_choices(choices: Iterable[Choice]) -> tuple[str, ...]:
    return tuple(map(encode_choice, choices))


def decode_choices(tokens: Iterable[str]) -> list[Choice]:
    return list(map(decode_choice, tokens))
