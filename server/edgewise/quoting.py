"""Source lines for reports, as long as they are still the lines that a campaign ran."""

from collections.abc import Mapping
from pathlib import Path

from edgewise.digests import source_digest
from edgewise.runtimes.discovery import read_source
from edgewise.runtimes.protocol import Span
from edgewise.source_text import normalised

_LONGEST_QUOTE = 200


class Sources:
    def __init__(self, root: Path, buffers: Mapping[str, str] | None = None) -> None:
        """`buffers` is unsaved text by absolute path."""
        self._root = root
        self._buffers = buffers or {}
        self._files: dict[str, tuple[str, list[str]]] = {}

    def quote(self, span: Span, digests: Mapping[str, str]) -> tuple[str, str, str] | None:
        """The span's first line: before it, within it and after it. None if the file changed."""
        digest, lines = self._file(span.path)
        if digest != digests.get(span.path) or span.line > len(lines):
            return None
        line = lines[span.line - 1].rstrip()
        if len(line) > _LONGEST_QUOTE:
            return None
        end = span.end_column - 1 if span.end_line == span.line else len(line)
        return line[: span.column - 1].lstrip(), line[span.column - 1 : end], line[end:]

    def _file(self, path: str) -> tuple[str, list[str]]:
        if path not in self._files:
            try:
                text = self._buffers.get(str(self._root / path)) or read_source(self._root / path)
            except (OSError, SyntaxError):
                text = ""
            self._files[path] = source_digest(text), normalised(text).split("\n")
        return self._files[path]
