"""Ways to write a float or a text that Python has no function for."""

import math
import re
from fractions import Fraction


def fixed_away(value: float, places: int) -> str:
    """With a fixed number of places. An exact half goes away from zero."""
    scaled = math.floor(abs(Fraction(value)) * 10**places + Fraction(1, 2))
    digits = str(scaled).zfill(places + 1)
    point = len(digits) - places
    return "-" * (value < 0) + f"{digits[:point]}.{digits[point:]}".rstrip(".")


def shortest_bare(value: float) -> str:
    """The shortest digits that give the float back, with an exponent only outside 1e-6 to 1e21."""
    if not math.isfinite(value) or not value:
        return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(repr(value), "0")
    mantissa, _, exponent = repr(abs(value)).partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    point = len(digits) - len(fraction) + int(exponent or 0)
    digits = digits.rstrip("0")
    if not -6 < point <= 21:
        text = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1:+}"
    elif point <= 0:
        text = f"0.{'0' * -point}{digits}"
    else:
        text = f"{digits[:point].ljust(point, '0')}.{digits[point:]}".rstrip(".")
    return "-" * (value < 0) + text


def encode_utf16(text: str) -> str:
    """One element for each code unit."""

    def pair(astral: re.Match[str]) -> str:
        high, low = divmod(ord(astral[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return text if text.isascii() else re.sub("[\U00010000-\U0010ffff]", pair, text)


def decode_utf16(units: str) -> str:
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
