"""A property as it appears in the source, before anything has been run, and its ID."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from edgewise.project import Language
from edgewise.runtimes.protocol import Span

LARGEST_SOURCE = 2_000_000
"""Characters."""
NODE_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")

Kind = Literal["given", "inner", "state-machine", "assert", "prop"]
"""`inner` is an ordinary test that defines a property in its body and calls it.

fast-check has `assert`, a call in a test, and `prop`, a test made by `test.prop`.
"""

_NAME_BOUNDARIES = {"python": re.compile(r"::|\[|\Z"), "node": re.compile(r" > |#\d+\Z|\Z")}
_ORDINAL = re.compile(r"#\d+\Z")


@dataclass(frozen=True)
class FoundProperty:
    name: str
    """With its groups, as in `TestCodec::test_roundtrip` or `codec > round trip#2`."""
    selector_name: str
    """What follows `path::` when the runner is asked for it."""
    span: Span
    """Of its name. The path is the one that the file was searched under."""
    first_line: int
    """Decorators included."""
    last_line: int
    kind: Kind
    titles: tuple[str | None, ...] = ()
    """Of a JavaScript test's groups, then its own. None stands for one computed at run time."""
    ordinal: int = 1
    """Its place among the properties of the file's tests that have these titles."""
    skipped: str | None = None
    """Why the source already shows that it gets no campaign."""
    certain: bool = True
    """Whether running the file is sure to give the same names to its test's properties."""
    subtest: bool = False
    """Whether its test is defined inside another, and so runs only if that one does."""
    preparers: tuple[tuple[str | None, ...], ...] = ()
    """The titles of earlier tests that change variables which its test uses."""
    follows_tests: bool = False
    """Whether an ordinary test of its file runs before it."""


def language_of(path: Path | str) -> Language:
    """Of a file or of a property's ID. pytest can collect any file, so the rest is Python's."""
    return "node" if os.fspath(path).partition("::")[0].endswith(NODE_SUFFIXES) else "python"


def holders(property_id: str) -> list[str]:
    """The folders, file, groups and test that hold a property, and its own ID."""
    path, _, name = property_id.partition("::")
    found = [path[: end.start()] for end in re.finditer(r"/|\Z", path)]
    if name:
        language = language_of(path)
        ends = _NAME_BOUNDARIES[language].finditer(name)
        found += [f"{path}::{name[: end.start()]}" for end in ends]
        # A test's own name stands for all of its properties, so `#1` singles out the first.
        if language == "node" and not _ORDINAL.search(name):
            found.append(f"{property_id}#1")
    return found


def is_within(property_id: str, holder: str) -> bool:
    return property_id.startswith(holder.removesuffix("#1")) and holder in holders(property_id)
