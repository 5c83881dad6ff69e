"""A change to a library, described without any of the library's text."""

import re
from dataclasses import dataclass

from edgewise.digests import digest


@dataclass(frozen=True)
class Mutation:
    file: str
    line: int
    start: int
    """In bytes, as `end` is."""
    end: int
    replacement: str

    def __str__(self):
        return f"{self.file}:{self.line}@{self.start}-{self.end} {self.replacement}"

    def apply(self, packages):
        path = packages / self.file
        source = path.read_bytes()
        path.write_bytes(source[: self.start] + self.replacement.encode() + source[self.end :])


def probe_name(kind, file, *place):
    """A name and not a number, since the tools learn from the literals in the code."""
    return f"{kind}_{digest(file, *map(str, place))}"


def operator_span(source, start, end, operator):
    """Where the operator is between two operands. None if a comment there has it too."""
    found = list(re.finditer(re.escape(operator.encode()), source[start:end]))
    return (start + found[0].start(), start + found[0].end()) if len(found) == 1 else None
