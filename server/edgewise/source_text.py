"""Byte order marks and line breaks, as editors and both languages count lines."""

import re

BOM = "\ufeff"
LINE_BREAK = re.compile(r"\r\n?|\n")
"""`str.splitlines` also breaks at form feeds and U+2028."""
LINE = re.compile(rf"[^\r\n]*(?:{LINE_BREAK.pattern})|[^\r\n]+")
"""With its break, if it has one."""


def normalised(text: str) -> str:
    """Without a BOM, and with a line feed for each break."""
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")
