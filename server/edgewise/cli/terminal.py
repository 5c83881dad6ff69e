"""Writes text that may hold anything a test produced, without letting it drive the terminal."""

import json
import os
import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TextIO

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
    for line in lines:
        for part in line.text.rstrip("\n").split("\n"):
            text = harmless(part, stream)
            if coloured and line.style != "plain":
                text = f"\x1b[{_STYLE_CODES[line.style]}m{text}\x1b[0m"
            stream.write(f"{'  ' * line.indent}{text}\n" if part else "\n")
    stream.flush()


def show_json(document: object) -> None:
    """ASCII only: escapes carry control characters and lone surrogates through any locale."""
    print(json.dumps(document, indent=2), flush=True)


def complain(message: str) -> None:
    show([Line(f"edgewise: {message}")], sys.stderr)


def harmless(text: str, stream: TextIO) -> str:
    """One line, with escapes for whatever is not printable or not in the stream's encoding."""
    printable = "".join(
        character if character.isprintable() else character.encode("unicode_escape").decode()
        for character in text.replace("\t", "    ")
    )
    return printable.encode(stream.encoding, "backslashreplace").decode(stream.encoding)


def width(text: str) -> int:
    """How many columns printable text fills."""
    spacing = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
