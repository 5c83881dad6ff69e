"""A property as it appears in the source, before anything has been run."""

from dataclasses import dataclass
from typing import Literal

from edgewise.runtimes.protocol import Span

Kind = Literal["given", "inner", "state-machine"]
"""`inner` is an ordinary test that defines a property in its body and calls it."""


@dataclass(frozen=True)
class FoundProperty:
    name: str
    """With its classes, as in `TestCodec::test_roundtrip`."""
    selector_name: str
    """What follows `path::` when the runner is asked for it."""
    span: Span
    """Of its name. The path is the one that the file was searched under."""
    first_line: int
    """Decorators included."""
    last_line: int
    kind: Kind
