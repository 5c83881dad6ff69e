"""Models of reading from, and appending to, `io.BytesIO` and `io.StringIO`."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from edgewise.workers.python.tracing import ropes
from edgewise.workers.python.tracing.recording import Opaque, Recording
from edgewise.workers.python.tracing.shadows import (
    METHODS,
    any_live,
    attempt,
    eager,
    model_function,
    plain,
    run,
    shadow,
    term,
)


@dataclass
class Stream:
    text: Any
    position: Any = 0


def _opened(result: Any, text: Any) -> Any:
    run().note("stream", result, Stream(text))
    return result


def _current(stream: Any, value: Any, position: int) -> Stream:
    """What is known of the stream, less whatever a call without a model has changed."""
    known: Stream = run().recall("stream", stream) or Stream(value)
    if plain(known.text) != value:
        run().lose(f"a change to an io.{type(stream).__name__}")
        known.text = value
    if plain(known.position) != position:
        known.position = position
    run().note("stream", stream, known)
    return known


def _read(result: Any, known: Stream, size: Any = None) -> Any:
    start = known.position
    stop = None if size is None or size < 0 else start + size
    if stop is not None:
        known.position = stop
    return shadow(result, ropes.cut(known.text, start, stop))


def _read_line(result: Any, known: Stream) -> Any:
    start = known.position
    stop = term("add", term("find", term("concat", known.text, "\n"), "\n", start), 1)
    if result[-1:] == ("\n" if isinstance(result, str) else b"\n"):
        known.position = shadow(plain(start) + len(result), stop)
    return shadow(result, ropes.cut(known.text, start, stop))


def _write(result: int, known: Stream, piece: Any) -> int:
    if plain(known.position) != len(known.text) or not isinstance(piece, str | bytes):
        raise Opaque
    known.text = known.text + piece
    return result


def _method(base: Any, name: str, model: Callable[..., Any]) -> Callable[..., Any]:
    real, label = getattr(base, name), f"io.{base.__name__}.{name}"

    @eager
    def method(stream: Any, /, *arguments: Any) -> Any:
        followed = Recording.active and Recording.active.recall("stream", stream)
        if type(stream) is not base or stream.closed or not (followed or any_live(arguments)):
            return real(stream, *arguments)
        known = attempt(label, _current, None, stream, stream.getvalue(), stream.tell())
        result = real(stream, *map(plain, arguments))
        return attempt(label, model, result, result, known, *arguments)

    return method


MODELS: dict[str, Callable[..., Any]] = {
    "read": _read,
    "readline": _read_line,
    "write": _write,
    "getvalue": lambda result, known: known.text,
}
for _base in (io.BytesIO, io.StringIO):
    model_function(_base, _opened)
    for _name, _model in MODELS.items():
        METHODS[_base, _name] = _method(_base, _name, _model)
