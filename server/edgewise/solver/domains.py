"""The values that a variable may take, and the input that an assignment stands for."""

import math
import struct
from itertools import cycle, islice
from typing import Any

from edgewise.choices import decode_choice, encode_choice
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Variable

MAX_SIZE = 2048
"""No text or collection grows past this, since frameworks cap the size of an input."""
SIGN_BIT = 1 << 63


def float_rank(value: float) -> int:
    """Numbers the floats in order, so that neighbours differ by one."""
    bits: int = struct.unpack(">Q", struct.pack(">d", value))[0]
    return SIGN_BIT - bits - 1 if bits & SIGN_BIT else bits


def float_at(rank: int) -> float:
    value: float = struct.unpack(">d", struct.pack(">Q", rank if rank >= 0 else SIGN_BIT + ~rank))[
        0
    ]
    return value


def _decoded(token: str | None, default: Any = None) -> Any:
    return default if token is None else decode_choice(token)


class Domain:
    def __init__(self, variable: Variable, choices: tuple[str, ...]) -> None:
        self.variable = variable
        self.kind = variable.kind
        self.is_text = self.kind in ("string", "bytes")
        self.is_number = self.kind in ("integer", "float", "length")
        self.alphabet = ((0, 255),) if self.kind == "bytes" else variable.alphabet
        self.smallest = _decoded(variable.smallest, 0.0)
        self.current: Any
        if self.kind == "length":
            self.current = len(variable.items)
        else:
            self.current = _decoded(choices[variable.position])
        if self.kind == "bytes":
            self.current = self.current.decode("latin-1")
        unbounded = math.inf if self.kind == "float" else None
        self.low = _decoded(variable.low, unbounded and -unbounded)
        self.high = _decoded(variable.high, unbounded)
        if self.is_text or self.kind == "length":
            self.low = self.low or 0
            most = max(MAX_SIZE, self.low, len(self.current) if self.is_text else self.current)
            self.high = most if self.high is None else min(self.high, most)
        if self.kind == "length" and not variable.spares:
            self.high = self.current

    def nearest(self, value: Any) -> Any:
        """A value of the domain that is close to this one, or None if there is none."""
        if self.kind == "boolean":
            return bool(value)
        if self.is_text:
            return self._nearest_text(value)
        if self.kind == "float":
            return self._nearest_float(value)
        if isinstance(value, float):
            if not math.isfinite(value):
                return None
            value = round(value)
        if self.low is not None:
            value = max(value, self.low)
        return value if self.high is None else min(value, self.high)

    def _nearest_float(self, value: float) -> float | None:
        if isinstance(value, int):
            value = float(max(-(2**1023), min(value, 2**1023)))
        if math.isnan(value):
            return value if self.variable.allow_nan else None
        low, high = float_rank(self.low), float_rank(self.high)
        value = float_at(max(low, min(float_rank(value), high)))
        if 0 < abs(value) < self.smallest:
            value = math.copysign(self.smallest, value)
        return value if low <= float_rank(value) <= high else None

    def _nearest_text(self, text: str) -> str | None:
        if not self.alphabet:
            return "" if self.low == 0 else None
        filler = next(filter(self.allows, "a0"), chr(self.alphabet[0][0]))
        banned = {ord(char): filler for char in set(text) if not self.allows(char)}
        return text[: self.high].translate(banned).ljust(self.low, filler)

    def allows(self, char: str) -> bool:
        code = ord(char)
        return any(low <= code <= high for low, high in self.alphabet)

    def rank(self, value: Any) -> int:
        return float_rank(value) if self.kind == "float" else int(value)

    def at(self, rank: int) -> Any:
        """The value of the domain that is nearest to this rank."""
        if self.kind != "float":
            return self.nearest(rank)
        return self.nearest(float_at(max(float_rank(self.low), min(rank, float_rank(self.high)))))


def build_input(base: Input, changes: list[tuple[Domain, Any]]) -> Input:
    cells = [[token] for token in base.choices]
    removed: set[int] = set()
    for domain, value in changes:
        variable = domain.variable
        if domain.kind == "bytes":
            cells[variable.position] = [encode_choice(value.encode("latin-1"))]
        elif domain.kind != "length":
            cells[variable.position] = [encode_choice(value)]
        elif value < domain.current:
            removed.update(range(variable.items[value], variable.position))
        else:
            added = islice(cycle(variable.spares), value - domain.current)
            cells[variable.position][:0] = [token for item in added for token in item]
    kept = (cell for position, cell in enumerate(cells) if position not in removed)
    return Input(choices=tuple(token for cell in kept for token in cell))
