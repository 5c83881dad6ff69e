"""The characters that a string may hold, arranged for quick tests and draws."""

from __future__ import annotations

import re
import string
from typing import Any

# Characters that case mapping, digit tests, normalisation, splitting or encoding treat specially.
_UNUSUAL = (
    "\x7f\x80\x85\xa0\xad\xb2\xb5\xbd\xdf\xe9\xff\u0100\u0130\u0131\u017f\u01c5\u0301\u03a3\u03c2"
    "\u05d0\u0660\u0665\u07ff\u0800\u1e9e\u200b\u200d\u2028\u2029\u2126\u212a\u2160\u2460\u3000"
    "\u3002\u4e00\u4e2d\uac00\ud7ff\ud800\udc80\udfff\ue000\ufb01\ufeff\uff0e\uff10\uff21\ufffd"
    "\uffff\U00010000\U0001d7d8\U0001f600\U0010ffff"
)
_CLASSES = (
    *(string.digits, string.digits, string.ascii_lowercase, string.ascii_uppercase),
    *(string.ascii_letters + string.digits, string.punctuation, string.punctuation),
    *(" \t\n\r", " ", "\\\"'", "0", "01", "ab", ".-_/:", "".join(map(chr, range(32)))),
    *(string.printable, _UNUSUAL),
)


class Alphabet:
    def __init__(self, characters: Any) -> None:
        """`characters` is a sequence of code points that also has `.intervals`."""
        self.characters = characters
        self.size = len(characters)
        ranges = "".join(f"\\U{low:08x}-\\U{high:08x}" for low, high in characters.intervals)
        self._foreign = re.compile(f"[^{ranges}]" if ranges else "(?s).")
        if self.size <= 64:
            whole = "".join(map(chr, characters))
            self.classes = [whole] * 8 if whole else []
        else:
            self.classes = []
        self.classes += filter(None, map(self.keep, _CLASSES))

    def __contains__(self, text: str) -> bool:
        return self._foreign.search(text) is None

    def keep(self, text: str) -> str:
        return self._foreign.sub("", text)


_by_intervals: dict[object, Alphabet] = {}


def alphabet_of(characters: Any) -> Alphabet:
    try:
        alphabet: Alphabet = characters._edgewise_alphabet
    except AttributeError:
        if characters.intervals not in _by_intervals:
            _by_intervals[characters.intervals] = Alphabet(characters)
        alphabet = characters._edgewise_alphabet = _by_intervals[characters.intervals]
    return alphabet
