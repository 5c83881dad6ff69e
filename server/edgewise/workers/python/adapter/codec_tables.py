"""Answers for the common codecs, which Hypothesis finds by encoding every code point.

That takes over a second, inside the first execution that draws text, until its cache is written.
"""

from __future__ import annotations

import inspect
import sys
from typing import Any

from hypothesis.internal import charmap
from hypothesis.internal.intervalsets import IntervalSet

ENCODABLE = {"utf-8": ((0, 0xD7FF), (0xE000, sys.maxunicode)), "ascii": ((0, 0x7F),)}


def install() -> None:
    module: Any = charmap
    search = module.intervals_from_codec
    # Some releases also return the characters that do not decode to themselves.
    returns_pair = inspect.signature(search).return_annotation is not IntervalSet

    def look_up(codec: str) -> object:
        if codec not in ENCODABLE:
            return search(codec)
        encodable = IntervalSet(ENCODABLE[codec])
        return (encodable, IntervalSet(())) if returns_pair else encodable

    module.intervals_from_codec = look_up
