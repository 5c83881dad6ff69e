"""Writes text that may hold anything a test produced, without letting it drive the terminal."""

import json
import os
import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TextIO

from edgewise.phrases import printable

Style = Literal["plain", "bold", "dim", "red", "green", "yellow"]

_STYLE_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33"}


@dataclass(frozen=True)
class Line:
    """If the text has several lines, each gets the indent, so none can pose as a heading."""

    text: str = ""
    indent: int = 0
    style: Style = "plain"


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    coloured = is_terminal(stream) and not os.environ.get("NO_COLOR")
    stream.write(_encodable(plain_text(lines, coloured), stream))
    stream.flush()


def plain_text(lines: Iterable[Line], coloured: bool = False) -> str:
    pieces = []
    for line in lines:
        for part in printable(line.text.rstrip("\n")).split("\n"):
            is_styled = coloured and line.style != "plain"
            text = f"\x1b[{_STYLE_CODES[line.style]}m{part}\x1b[0m" if is_styled else part
            pieces.append(f"{'  ' * line.indent}{text}\n" if part else "\n")
    return "".join(pieces)


def show_json(document: object) -> None:
    print(json_text(document), end="", flush=True)


def json_text(document: object) -> str:
    """ASCII only: escapes carry control characters and lone surrogates through any locale."""
    return json.dumps(document, indent=2) + "\n"


def complain(message: str) -> None:
    show([Line(f"edgewise: {message}")], sys.stderr)


def harmless(text: str, stream: TextIO) -> str:
    """One line, with escapes for whatever is not printable or not in the stream's encoding."""
    return _encodable(printable(text).replace("\n", "\\n"), stream)


def _encodable(text: str, stream: TextIO) -> str:
    return text.encode(stream.encoding, "backslashreplace").decode(stream.encoding)


def width(text: str) -> int:
    """How many columns printable text fills."""
    spacing = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"
