"""The text of files as the user sees it now, and positions in it."""

import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from edgewise.digests import source_digest
from edgewise.errors import UserError
from edgewise.runtimes.discovery import find_root, read_source
from edgewise.runtimes.protocol import Span
from edgewise.source_text import BOM, LINE_BREAK


@dataclass(frozen=True, eq=False)
class Document:
    """One version of one file. Our lines and columns count from 1, columns in code points."""

    path: Path
    text: str
    codec: PositionCodec
    version: int | None = None

    @cached_property
    def source(self) -> str:
        return self.text.removeprefix(BOM)

    @cached_property
    def digest(self) -> str:
        return source_digest(self.text)

    def position(self, line: int, column: int) -> types.Position:
        before = self._line(line)[: column - 1 + self._hidden(line)]
        units = len(before) if before.isascii() else self.codec.client_num_units(before)
        return types.Position(line=line - 1, character=units)

    def range(self, line: int, column: int, end_line: int, end_column: int) -> types.Range:
        return types.Range(
            start=self.position(line, column), end=self.position(end_line, end_column)
        )

    def span(self, span: Span) -> types.Range:
        return self.range(span.line, span.column, span.end_line, span.end_column)

    def line_range(self, line: int) -> types.Range:
        """A line without its indentation."""
        text = self._line(line)[self._hidden(line) :]
        return self.range(line, len(text) - len(text.lstrip()) + 1, line, len(text) + 1)

    @cached_property
    def lines(self) -> list[str]:
        return LINE_BREAK.split(self.text)

    def _line(self, line: int) -> str:
        return self.lines[line - 1] if 0 < line <= len(self.lines) else ""

    def _hidden(self, line: int) -> int:
        """A byte order mark that the client counts and our columns do not."""
        return int(line == 1 and self.text.startswith(BOM))


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


class Documents:
    """Open buffers laid over the disk, by real path."""

    def __init__(self) -> None:
        self.codec = PositionCodec()
        self.folders: list[Path] = []
        """The workspace's folders as the client spells them, perhaps through symlinks."""
        self.revision = 0
        """Grows whenever any text is seen to be new."""
        self._started = time.time_ns()
        self._open: dict[Path, Document] = {}
        self._uris: dict[Path, str] = {}
        self._roots: dict[Path, Path] = {}
        self._saved: dict[Path, tuple[object, Document]] = {}

    def put(self, path: Path, uri: str, text: str, version: int) -> None:
        before = self.get(path)
        self._uris[path] = uri
        self._open[path] = Document(path, text, self.codec, version)
        self.revision += self._open[path].digest != before.digest

    def close(self, path: Path) -> None:
        if before := self._open.pop(path, None):
            self.revision += self.saved(path).digest != before.digest

    def get(self, path: Path) -> Document:
        return self._open.get(path) or self.saved(path)

    def saved(self, path: Path) -> Document:
        """The file on disk, which from now on is watched for changes."""
        try:
            status = path.stat()
            stamp: object = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            untouched = status.st_ctime_ns < self._started
        except OSError:
            stamp, untouched = None, True
        if path not in self._saved or self._saved[path][0] != stamp:
            # A first look at an old file is no change.
            self.revision += path in self._saved or not untouched
            self._saved[path] = stamp, self.read(path)
        return self._saved[path][1]

    def read(self, path: Path) -> Document:
        """A file that is gone or cannot be read counts as empty."""
        try:
            return Document(path, read_source(path), self.codec)
        except (OSError, SyntaxError, UnicodeError, UserError):
            return Document(path, "", self.codec)

    def open_paths(self) -> list[Path]:
        return list(self._open)

    def unsaved(self) -> list[Document]:
        return [d for d in self._open.values() if d.digest != self.saved(d.path).digest]

    def folder_holding(self, path: Path) -> Path | None:
        folders = (folder.resolve() for folder in self.folders)
        return next((folder for folder in folders if path.is_relative_to(folder)), None)

    def root_of(self, path: Path) -> Path:
        if path not in self._roots:
            self._roots[path] = find_root(path, self.folder_holding(path))
        return self._roots[path]

    def uri(self, path: Path) -> str:
        if path in self._uris:
            return self._uris[path]
        for folder in self.folders:
            if path.is_relative_to(real := folder.resolve()):
                return (folder / path.relative_to(real)).as_uri()
        return path.as_uri()
