"""Edits to a Python file that keep its line ends, indentation and encoding."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterable

from edgewise.errors import UserError
from edgewise.runtimes.edits import SourceEdit, apply_edits
from edgewise.runtimes.python.scopes import first_line, has_star_import, imports_above
from edgewise.source_text import BOM, LINE, LINE_BREAK

Position = tuple[int, int]


def parse(text: str, what: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.removeprefix(BOM))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UserError(f"{what} is not valid Python: {error}") from error


class Editor:
    def __init__(self, text: str) -> None:
        self.tree = parse(text, "The file")
        self._text = text
        self._lines: list[str] = LINE.findall(text.removeprefix(BOM))
        ending = LINE_BREAK.search(text)
        self._newline = ending[0] if ending else "\n"
        self._edits: list[SourceEdit] = []

    def start(self, node: ast.stmt | ast.expr | ast.alias) -> Position:
        return self._position(node.lineno, node.col_offset)

    def end(self, node: ast.stmt | ast.expr) -> Position:
        return self._position(node.end_lineno or 0, node.end_col_offset or 0)

    def indentation(self, line: int) -> str:
        text = self._lines[line - 1].lstrip("\f")
        return text[: len(text) - len(text.lstrip(" \t"))]

    def begins_line(self, node: ast.stmt | ast.alias) -> bool:
        continued = node.lineno > 1 and self._lines[node.lineno - 2].rstrip("\r\n").endswith("\\")
        before = self._lines[node.lineno - 1].encode()[: node.col_offset]
        return not before.strip() and not continued

    def replace(self, start: Position, end: Position, text: str) -> None:
        # What an encoding cannot hold is escaped. That is right inside a string, and anywhere
        # else it is a syntax error, which `finish` refuses.
        encoding = self._encoding()
        text = text.encode(encoding, "backslashreplace").decode(encoding)
        self._edits.append(SourceEdit(*start, *end, text.replace("\n", self._newline)))

    def insert(self, position: Position, text: str) -> None:
        self.replace(position, position, text)

    def insert_lines(self, before_line: int, indentation: str, lines: Iterable[str]) -> None:
        text = "".join(f"{indentation}{line}\n" for line in lines)
        last = len(self._lines)
        if before_line > last and not self._text.endswith(("\n", "\r")):
            self.insert(self._position(last, len(self._lines[-1].encode())), f"\n{text}")
        else:
            self.insert(self._position(before_line, 0), text)

    def insert_before(self, statement: ast.stmt, statements: list[str]) -> None:
        """The new statements must be simple ones: they may have to share a line."""
        if self.begins_line(statement):
            self.insert_lines(first_line(statement), self.indentation(statement.lineno), statements)
        else:
            self.insert(self.start(statement), "".join(f"{new}; " for new in statements))

    def insert_after(self, statement: ast.stmt, statements: list[str]) -> None:
        line, column = self.end(statement)
        rest = self._lines[line - 1][column - 1 :].lstrip()
        if self.begins_line(statement) and (hasattr(statement, "body") or rest[:1] != ";"):
            self.insert_lines(line + 1, self.indentation(statement.lineno), statements)
        else:
            self.insert((line, column), "".join(f"; {new}" for new in statements))

    def add_imports(self, imports: Iterable[str], user: ast.stmt) -> None:
        """Import at the top level, ahead of the statement that needs it."""
        body = self.tree.body
        present = imports_above(self.tree, user)
        lines = [line for line in sorted(set(imports)) if not self._join_import(line, present)]
        if not lines:
            return
        anchors = present or body[: ast.get_docstring(self.tree) is not None]
        if not anchors:
            self.insert_lines(first_line(body[0]), "", [*lines, "", ""])
            return
        last = anchors[-1].end_lineno or 0
        for node in body:  # Statements after a semicolon may run on to further lines.
            if node.lineno == last:
                last = node.end_lineno or last
        self.insert_lines(last + 1, "", lines)

    def finish(self) -> list[SourceEdit]:
        edits = sorted(self._edits, key=lambda edit: (edit.line, edit.column))
        parse(apply_edits(self._text, edits), f"The edited file, as {self._encoding()},")
        return edits

    def _join_import(self, line: str, present: list[ast.Import | ast.ImportFrom]) -> bool:
        """Add a name to an import from the same module, where it keeps the names in order."""
        new = parse(line, "The import").body[0]
        if not isinstance(new, ast.ImportFrom) or has_star_import(self.tree):
            return False
        for node in present:
            if isinstance(node, ast.ImportFrom) and (node.module, node.level) == (new.module, 0):
                for alias in node.names:
                    if alias.name > new.names[0].name:
                        own_line = f"\n{self.indentation(alias.lineno)}"
                        gap = own_line if self.begins_line(alias) else " "
                        self.insert(self.start(alias), f"{ast.unparse(new.names[0])},{gap}")
                        return True
        return False

    def _position(self, line: int, offset: int) -> Position:
        before = self._lines[line - 1].encode()[:offset].decode() if offset else ""
        return line, len(before) + 1 + (line == 1 and self._text.startswith(BOM))

    def _encoding(self) -> str:
        head = "".join(self._lines[:2]).encode("ascii", "replace")
        try:
            return tokenize.detect_encoding(io.BytesIO(head).readline)[0]
        except SyntaxError as error:
            raise UserError(f"The file cannot be edited: {error}") from error
