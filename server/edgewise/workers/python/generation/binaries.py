"""The pieces and edits that are particular to `bytes`."""

from __future__ import annotations

from collections.abc import Sequence

from edgewise.workers.python.generation.texts import Texts

_BYTES = [bytes([value]) for value in range(256)]
_BYTE_CLASSES = (
    _BYTES,
    _BYTES,
    _BYTES[:16],
    _BYTES[32:127],
    _BYTES[48:58],
    [b"\x00", b"\x01", b"\x7f", b"\x80", b"\xff", b"\xfe", b"\n", b"\r", b" ", b"\xc3", b"\xc0"],
)


class Binaries(Texts[bytes]):
    empty, newline = b"", b"\n"

    def _characters(self, alphabet: None) -> Sequence[bytes]:
        return self.pick(_BYTE_CLASSES)

    def _word(self) -> bytes | None:
        kind = self.random()
        if kind < 0.08 and (match := self._match()):
            return match.encode("latin-1", "replace")
        if kind < 0.6:
            return self.word(self.dictionary.words.bytes)
        number = self.word(self.dictionary.words.integers) or 0
        size = max(self.pick((1, 1, 2, 4)), (number.bit_length() + 7) // 8)
        return (number % (1 << 8 * size)).to_bytes(size, "big" if self.random() < 0.5 else "little")

    def _similar(self, character: bytes) -> bytes:
        if self.random() < 0.5:
            return _BYTES[character[0] ^ (1 << self.below(8))]
        return _BYTES[(character[0] + self.below(9) - 4) % 256]
