"""Speaks of a project from where the user stands: paths, quoted source, commands to type."""

import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from edgewise.cli.selection import current_root
from edgewise.cli.terminal import Line, harmless, width
from edgewise.digests import source_digest
from edgewise.runtimes.discovery import read_source
from edgewise.runtimes.protocol import Span

_LONGEST_QUOTE = 200


class View:
    def __init__(self, root: Path, arguments: Namespace, sources: Mapping[str, str]) -> None:
        self._root = root
        self._arguments = arguments
        self._digests = sources
        self._lines: dict[str, list[str]] = {}

    def path(self, path: str) -> str:
        """As terminals and editors can follow it. Also takes a property's ID."""
        file, separator, name = path.partition("::")
        absolute = os.path.normpath(self._root / file)
        inside = Path(absolute).is_relative_to(Path.cwd()) or Path.cwd().is_relative_to(self._root)
        relative = os.path.relpath(absolute) if inside else absolute
        return min(relative, absolute, key=len) + separator + name

    def quote(self, span: Span, indent: int) -> Iterator[Line]:
        """The span's first line, underlined. Nothing if the file has changed since."""
        lines = self._source_lines(span.path)
        if span.line > len(lines) or len(lines[span.line - 1]) > _LONGEST_QUOTE:
            return
        line = lines[span.line - 1].rstrip()
        end = span.end_column - 1 if span.end_line == span.line else len(line)
        before, marked = line[: span.column - 1].lstrip(), line[span.column - 1 : end]
        offset, length = (width(harmless(part, sys.stdout)) for part in (before, marked))
        number = str(span.line)
        yield Line(f"{number} | {line.lstrip()}", indent)
        yield Line(f"{' ' * len(number)} | {' ' * offset}{'^' * length}", indent, "yellow")

    def command(self, verb: str, witness_id: str) -> str:
        """With the options that it needs in order to find the same project and environment."""
        words = ["edgewise", verb, witness_id]
        if self._root != current_root():
            words += ["--root", self.path(".")]
        if self._arguments.python:
            words += ["--python", self._arguments.python]
        return shlex.join(words + [f"--pytest-arg={each}" for each in self._arguments.pytest_args])

    def _source_lines(self, path: str) -> list[str]:
        if path not in self._lines:
            try:
                text = read_source(self._root / path)
            except (OSError, SyntaxError):
                text = ""
            unchanged = source_digest(text) == self._digests.get(path)
            self._lines[path] = text.split("\n") if unchanged else []
        return self._lines[path]
