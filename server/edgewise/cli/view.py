"""Speaks of a project from where the user stands: paths, quoted source, commands to type."""

import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from edgewise.cli.selection import current_root
from edgewise.cli.terminal import Line, harmless, width
from edgewise.quoting import Sources
from edgewise.runtimes.protocol import Span


def shown_path(path: Path) -> str:
    """For files that other tools read: from the working folder, unless it lies outside."""
    path = Path(os.path.normpath(path))
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


class View:
    def __init__(self, root: Path, options: Sequence[str], digests: Mapping[str, str]) -> None:
        self._root = root
        self._options = options
        self._digests = digests
        self._sources = Sources(root)

    def path(self, path: str) -> str:
        """As terminals and editors can follow it. Also takes a property's ID."""
        file, separator, name = path.partition("::")
        absolute = os.path.normpath(self._root / file)
        inside = Path(absolute).is_relative_to(Path.cwd()) or Path.cwd().is_relative_to(self._root)
        relative = os.path.relpath(absolute) if inside else absolute
        return min(relative, absolute, key=len) + separator + name

    def quote(self, span: Span, indent: int) -> Iterator[Line]:
        """The span's first line, underlined. Nothing if the file has changed since."""
        if not (parts := self._sources.quote(span, self._digests)):
            return
        before, marked, _ = parts
        offset, length = (width(harmless(part, sys.stdout)) for part in (before, marked))
        number = str(span.line)
        yield Line(f"{number} | {''.join(parts)}", indent)
        yield Line(f"{' ' * len(number)} | {' ' * offset}{'^' * length}", indent, "yellow")

    def command(self, verb: str, witness_id: str) -> str:
        """With the options that it needs in order to find the same project and environment."""
        words = ["edgewise", verb, witness_id]
        if self._root != current_root():
            words += ["--root", self.path(".")]
        return shlex.join([*words, *self._options])
