"""A file in which a worker keeps its running input, for the core to read after a hang or crash."""

from __future__ import annotations

import marshal
import mmap
from typing import Any

from edgewise.choices import encode_choices

SLATE_BYTES = 1 << 18
_PLAIN_FORMAT = 2
"""Of `marshal`. Every Python reads it, and the core's may not be the project's."""
_DRAWING, _CHECKING = 0, 1


class Slate:
    def __init__(self, path: str) -> None:
        with open(path, "r+b") as file:
            file.write(bytes(SLATE_BYTES))  # On a full disk this fails; a page fault would crash.
            file.flush()
            self._memory = mmap.mmap(file.fileno(), SLATE_BYTES)
        self.write(0, ())

    def clear(self) -> None:
        """The next input is being made, so the one written here is not at fault."""
        self._memory[0] = _DRAWING

    def write(self, beat: int, choices: Any, example: int | None = None) -> None:
        record = marshal.dumps((beat, choices, example), _PLAIN_FORMAT)
        if len(record) < SLATE_BYTES:
            self._memory[1 : len(record) + 1] = record
            self._memory[0] = _CHECKING


def read_slate(slate: bytes) -> dict[str, Any]:
    """Raises ValueError if it was caught in mid-write."""
    if not any(slate[:2]):
        return {"beat": 0}
    try:
        beat, choices, example = marshal.loads(slate[1:])
        running = {"choices": encode_choices(choices), "example": example}
    except (TypeError, EOFError, AttributeError, MemoryError) as error:
        raise ValueError from error
    return {"beat": beat, "input": running if slate[0] == _CHECKING else None}
