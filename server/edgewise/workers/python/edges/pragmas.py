"""The lines that coverage.py's comments leave out."""

from __future__ import annotations

import io
import re
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

_PRAGMA = re.compile(r"#\s*pragma[:\s]?\s*no\s*(cover|branch)", re.IGNORECASE)


class _LogicalLine(NamedTuple):
    lines: range
    depth: int
    is_decorator: bool
    pragmas: set[str]


class Pragmas:
    """A comment speaks for its whole logical line, and `no cover` also for the block under it."""

    def __init__(self, text: str) -> None:
        self.no_cover: set[int] = set()
        self.no_branch: set[int] = set()
        self.openings: set[int] = set()
        """The lines at which a stretch of `no_cover` starts."""
        if _PRAGMA.search(text):
            self._read(text)

    def _read(self, text: str) -> None:
        excluded_depth: int | None = None
        decorated = False
        for line in _logical_lines(text):
            if "branch" in line.pragmas:
                self.no_branch.update(line.lines)
            if excluded_depth is not None and line.depth <= excluded_depth and not decorated:
                excluded_depth = None
            if excluded_depth is None and "cover" in line.pragmas:
                excluded_depth = line.depth
                self.openings.update(line.lines)
            if excluded_depth is not None:
                self.no_cover.update(line.lines)
            decorated = line.is_decorator


def _logical_lines(text: str) -> Iterator[_LogicalLine]:
    depth = 0
    first: tokenize.TokenInfo | None = None
    pragmas: set[str] = set()
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            depth += 1 if token.type == tokenize.INDENT else -1
        elif token.type == tokenize.COMMENT:
            if first:
                pragmas.update(word.lower() for word in _PRAGMA.findall(token.string))
        elif token.type == tokenize.NEWLINE:
            if first:
                lines = range(first.start[0], token.start[0] + 1)
                yield _LogicalLine(lines, depth, first.string == "@", pragmas)
            first, pragmas = None, set()
        elif first is None and token.type != tokenize.NL:
            first = token
