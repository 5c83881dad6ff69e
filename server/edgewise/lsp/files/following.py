"""Where the lines of one version of a file are in another."""

from collections.abc import Sequence
from dataclasses import replace

from lsprotocol import types

from edgewise.runtimes.found import FoundProperty


class LineShift:
    """Follows the lines before the first difference and after the last. Lines count from 0.

    Those in between are not guessed at, since a similar line may belong to other code.
    """

    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        head = _common(before, after)
        tail = _common(before[::-1], after[::-1])
        self._distance = len(after) - len(before)
        # Where head and tail overlap, lines repeat, and the text does not tell which of them moved.
        overlap = max(0, head + tail - min(len(before), len(after))) if self._distance else 0
        self._kept = head - overlap
        self._moved = len(before) - tail + overlap

    def line(self, line: int) -> int | None:
        if line < self._kept:
            return line
        return line + self._distance if line >= self._moved else None

    def range(self, span: types.Range) -> types.Range | None:
        """None if any of its lines has changed."""
        if span.end.line < self._kept:
            return span
        if span.start.line < self._moved:
            return None
        start, end = (
            types.Position(line=at.line + self._distance, character=at.character)
            for at in (span.start, span.end)
        )
        return types.Range(start=start, end=end)

    def property(self, found: FoundProperty) -> FoundProperty | None:
        """None if the line of its name has changed."""
        span = found.span
        if (name := self.line(span.line - 1)) is None:
            return None
        distance = name + 1 - span.line
        first, last = self.line(found.first_line - 1), self.line(found.last_line - 1)
        return replace(
            found,
            span=span.model_copy(update={"line": name + 1, "end_line": span.end_line + distance}),
            first_line=1 + (name if first is None else first),
            last_line=1 + (max(name, self._moved + self._distance - 1) if last is None else last),
        )


def _common(first: Sequence[str], second: Sequence[str]) -> int:
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
