"""Arguments for people to read. Nothing is evaluated, and nothing is refused."""

import dataclasses
import re
from typing import Any

from edgewise.workers.python.literals.values import Writer

_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_DEPTH = 40


def show(arguments: dict[str, Any], limit: int = 2000) -> str:
    """Text such as `n=97, s='DE'`, of at most `limit` characters."""
    writer = _ReadableWriter(limit)
    text = ", ".join(f"{name}={writer.write(value)}" for name, value in arguments.items())
    text = text.encode(errors="backslashreplace").decode()
    return text if len(text) <= limit else text[: limit - 1] + "…"


class _ReadableWriter(Writer):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._values_left = limit
        self._open: set[int] = set()

    def spell(self, value: Any) -> str:
        owner = getattr(value, "__self__", None)
        return f"{owner.__name__}.{value.__name__}" if isinstance(owner, type) else value.__name__

    def write(self, value: Any) -> str:
        self._values_left -= 1
        identity = id(value)
        if self._values_left < 0 or identity in self._open or len(self._open) > _DEPTH:
            return "..."
        self._open.add(identity)
        try:
            if type(value) in (str, bytes, list, tuple) and len(value) > self._limit:
                value = value[: self._limit]
            return self.standard(value) or self._object(value)
        except (Exception, SystemExit):
            return f"<{type(value).__name__}>"
        finally:
            self._open.remove(identity)

    def _object(self, value: Any) -> str:
        kind: Any = type(value)
        if isinstance(value, type):
            return value.__qualname__
        if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value) if field.repr]
        elif isinstance(value, tuple) and hasattr(kind, "_fields"):
            names = kind._fields
        elif kind.__repr__ is object.__repr__ and hasattr(value, "__dict__"):
            names = list(vars(value))
        else:
            # An address would make the same input read differently in each process.
            return _ADDRESS.sub("", repr(value))
        return self.call(kind, **{name: getattr(value, name) for name in names})
