"""Turn the parser's positions, in UTF-8 bytes from 0, into spans in code points from 1."""

from __future__ import annotations

import ast
import re
from typing import cast

from edgewise.workers.python.edges.sites import Excerpt, Span

_LONGEST_TEXT = 200
_BEFORE_NAME = re.compile(r"(?:async[\s\\]+)?def[\s\\]+")
_NAME = re.compile(r"[^\s\\(\[]+")

Located = ast.expr | ast.stmt | ast.pattern | ast.excepthandler


class Source:
    def __init__(self, text: str, path: str) -> None:
        self._path = path
        # Not `splitlines`, which also ends a line at a form feed and at Unicode separators.
        self._lines = text.split("\n")

    def mentions(self, word: str, node: ast.expr) -> bool:
        return any(word in line for line in self._lines[node.lineno - 1 : node.end_lineno])

    def excerpt(self, node: ast.expr | ast.pattern, within: ast.JoinedStr | None = None) -> Excerpt:
        """Call this before the node is rewritten. `within` is the f-string that holds it."""
        if within is not None and not self._is_placed(node):
            span, text = self._span(within), ast.unparse(node)
        else:
            span = self._span(node)
            text = self._text(span) if span["line"] == span["end_line"] else ast.unparse(node)
        if len(text) > _LONGEST_TEXT:
            text = text[: _LONGEST_TEXT - 1] + "…"
        return cast(Excerpt, {**span, "text": text.replace("\n", "\\n")})

    def keyword(self, node: Located, word: str) -> Excerpt:
        """The keyword that the node starts with."""
        span = self._word(node.lineno, self._column(node.lineno, node.col_offset), len(word))
        return cast(Excerpt, {**span, "text": word})

    def name(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Span:
        header = "\n".join(self._lines[node.lineno - 1 : node.body[0].lineno])
        before = _BEFORE_NAME.search(header)
        name = before and _NAME.match(header, before.end())
        assert name, "a definition has a name"
        line = node.lineno + header.count("\n", 0, name.start())
        return self._word(line, name.start() - header.rfind("\n", 0, name.start()), len(name[0]))

    def _is_placed(self, node: ast.expr | ast.pattern) -> bool:
        """Before Python 3.12, the parser misplaces some of the expressions in f-strings."""
        try:
            found = ast.parse(f"({self._text(self._span(node))})", mode="eval")
        except (SyntaxError, ValueError, IndexError):
            return False
        return ast.dump(found.body) == ast.dump(node)

    def _word(self, line: int, column: int, length: int) -> Span:
        return Span(
            path=self._path, line=line, column=column, end_line=line, end_column=column + length
        )

    def _span(self, node: Located) -> Span:
        end_line = node.end_lineno or node.lineno
        return Span(
            path=self._path,
            line=node.lineno,
            column=self._column(node.lineno, node.col_offset),
            end_line=end_line,
            end_column=self._column(end_line, node.end_col_offset or 0),
        )

    def _text(self, span: Span) -> str:
        lines = self._lines[span["line"] - 1 : span["end_line"]]
        lines[-1] = lines[-1][: span["end_column"] - 1]
        return "\n".join(lines)[span["column"] - 1 :]

    def _column(self, line: int, offset: int) -> int:
        text = self._lines[line - 1]
        return 1 + (
            offset if text.isascii() else len(text.encode()[:offset].decode(errors="ignore"))
        )
