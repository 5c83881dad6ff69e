"""Edits to a source file, in any language."""

from dataclasses import dataclass

from edgewise.source_text import LINE


@dataclass(frozen=True)
class SourceEdit:
    """Lines and columns count from 1, columns in code points. The end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


def apply_edits(text: str, edits: list[SourceEdit]) -> str:
    """Edits refer to the original text. Those at one position keep their order."""
    starts = [0, *(line.end() for line in LINE.finditer(text))]
    for edit in sorted(edits, key=lambda edit: (edit.line, edit.column))[::-1]:
        start = starts[edit.line - 1] + edit.column - 1
        end = starts[edit.end_line - 1] + edit.end_column - 1
        text = text[:start] + edit.text + text[end:]
    return text
