"""A bytearray made in a traced run remembers where each of its bytes came from.

It is a real bytearray throughout. A change without a model leaves what it remembers out of date,
which the next read notices and records as a loss.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import GeneratorType
from typing import Any

from edgewise.workers.python.tracing import indexing, ropes
from edgewise.workers.python.tracing.recording import Opaque, Recording
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    MUTABLE,
    any_live,
    attempt,
    eager,
    is_live,
    plain,
    real_type,
    require,
    run,
    term,
    within,
)

MAX_BYTES = 512
BINARY = (bytes, bytearray, memoryview)
QUERIES = (
    *("startswith", "endswith", "find", "rfind", "index", "rindex", "count", "decode", "hex"),
    "__contains__",
)
"""Methods that give the same result for bytes."""


@dataclass
class Contents:
    value: bytes
    pieces: list[Any]
    """Bytes and single codes, with shadows or without."""
    flat: bool = False
    """Whether the pieces are known to be single codes."""


def _contents(array: bytearray) -> Contents:
    known: Contents | None = run().recall("contents", array)
    if known is not None and known.value == memoryview(array):
        return known
    if known is not None and any_live(known.pieces):
        run().lose("a change to a bytearray")
    return _remember(array, [bytes(memoryview(array))])


def _remember(array: bytearray, pieces: list[Any]) -> Contents:
    if len(array) > MAX_BYTES:
        run().note("contents", array, None)
        raise Opaque
    contents = Contents(bytes(memoryview(array)), pieces)
    run().note("contents", array, contents)
    return contents


def is_tracked(value: Any) -> bool:
    """Whether it is a bytearray that depends on the input."""
    if type(value) is not ByteArray or Recording.active is None:
        return False
    known = Recording.active.recall("contents", value)
    return bool(known and any_live(known.pieces))


def _codes(array: bytearray) -> list[Any]:
    contents = _contents(array)
    if not contents.flat:
        pieces = (p if isinstance(p, bytes) else (p,) for p in contents.pieces)
        contents.pieces, contents.flat = [code for piece in pieces for code in piece], True
    return contents.pieces


def _joined(array: bytearray) -> Any:
    contents = _contents(array)
    pieces = [p if isinstance(p, bytes) else term("char", p) for p in contents.pieces]
    return ropes.concatenation(contents.value, pieces)


def frozen(value: Any) -> Any:
    """A bytearray that depends on the input as a shadow of bytes, and anything else as it is."""
    if not is_tracked(value):
        return value
    found = attempt("bytearray", _joined, value, value)
    return found if is_live(found) else value


def _check_code(code: Any) -> None:
    require(within(code, 0, 255), 0 <= plain(code) < 256, "byte")


def _checked(source: Any) -> Any:
    """The source of new bytes, in a form that can be read twice."""
    if type(source) in (GeneratorType, map):
        source = list(source)
    for code in filter(is_live, source if type(source) in (list, tuple) else ()):
        attempt("bytearray", _check_code, None, code)
    return source


def _pieces(source: Any) -> list[Any]:
    if type(source) is ByteArray:
        return list(_contents(source).pieces)
    if type(source) in (list, tuple) and any_live(source):
        return list(source)
    return [source if real_type(source) is bytes else bytes(source)]


def _splice(array: bytearray, change: Callable[[], object], source: Any, key: slice | None) -> None:
    """Makes a change that puts the source in place of a slice, or else at the end."""
    if not (is_tracked(array) or _depends_on_input(source)):
        change()
        return
    before = attempt("bytearray", _split, None, array, key)
    added = attempt("bytearray", _pieces, None, source)
    change()
    if before is not None and added is not None:
        attempt("bytearray", _remember, None, array, [*before[0], *added, *before[1]])


def _depends_on_input(source: Any) -> bool:
    if type(source) in (list, tuple):
        return any_live(source)
    return is_live(source) or is_tracked(source)


def _split(array: bytearray, key: slice | None) -> tuple[list[Any], list[Any]]:
    if key is None:
        return _contents(array).pieces, []
    start, stop, step = key.indices(len(array))
    if step != 1:
        raise Opaque
    codes = _codes(array)
    return codes[:start], codes[max(start, stop) :]


def _read(result: Any, array: bytearray, key: Any) -> Any:
    if type(key) is slice:
        return _made(result, [indexing.item(bytes(result), _joined(array), key)])
    if is_live(key):
        return indexing.item(result, _joined(array), key)
    code = _codes(array)[key]
    return code if is_live(code) else result


def _made(value: Any, pieces: list[Any]) -> Any:
    array = ByteArray(value)
    _remember(array, pieces)
    return array


class ByteArray(bytearray):
    __slots__ = ()
    __class__ = property(lambda self: bytearray)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return bytearray(self).__reduce_ex__(protocol)

    def append(self, code: Any, /) -> None:
        _splice(self, lambda: bytearray.append(self, code), _checked([code]), None)

    def extend(self, source: Any, /) -> None:
        source = _checked(source)
        _splice(self, lambda: bytearray.extend(self, source), _rereadable(source), None)

    def __iadd__(self, source: Any) -> Any:
        _splice(self, lambda: bytearray.__iadd__(self, source), _rereadable(source), None)
        return self

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(key) is slice:
            value = _checked(value)
            source, place = _rereadable(value), key
        elif isinstance(key, int):
            source, place = _checked([value]), slice(plain(key), plain(key) + 1 or None)
        else:
            return bytearray.__setitem__(self, key, value)
        _splice(self, lambda: bytearray.__setitem__(self, key, value), source, place)

    def __delitem__(self, key: Any) -> None:
        if type(key) is not slice:
            return bytearray.__delitem__(self, key)
        _splice(self, lambda: bytearray.__delitem__(self, key), b"", key)

    def __getitem__(self, key: Any) -> Any:
        result = bytearray.__getitem__(self, key)
        return (
            attempt("bytearray", _read, result, result, self, key) if is_tracked(self) else result
        )

    def __iter__(self) -> Iterator[Any]:
        place = 0
        while place < len(self):
            yield self[place]
            place += 1

    def __add__(self, other: Any) -> Any:
        return _bytearray(self).__iadd__(other) if isinstance(other, BINARY) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        if real_type(other) is not bytes:
            return NotImplemented
        return other + (found if is_live(found := frozen(self)) else bytes(self))

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, BINARY):
            return NotImplemented
        left, right = (s if is_live(s) else bytes(s) for s in map(frozen, (self, other)))
        return left == right

    def __ne__(self, other: object) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal


def _rereadable(source: Any) -> Any:
    """None for an iterator, which only the real call may consume."""
    return source if isinstance(source, (*BINARY, list, tuple)) else None


def _query(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        found = frozen(self)
        real = getattr(type(found) if is_live(found) else bytearray, name)
        return real(found, *arguments, **keywords)

    return method


@eager
def _bytearray(*arguments: Any, **keywords: Any) -> Any:
    if any_live(arguments[:1]) and isinstance(arguments[0], str) and len(arguments) > 1:
        arguments, keywords = (arguments[0].encode(*arguments[1:], **keywords),), {}
    source: Any = _checked(arguments[0]) if len(arguments) == 1 and not keywords else None
    if _rereadable(source) is None:
        rest = arguments if source is None else (source,)
        return ByteArray(bytearray(*rest, **keywords))
    array = ByteArray()
    _splice(array, lambda: bytearray.extend(array, bytearray(source)), source, None)
    return array


ByteArray.__name__ = ByteArray.__qualname__ = "bytearray"
for _name in QUERIES:
    setattr(ByteArray, _name, _query(_name))
MUTABLE[ByteArray] = bytearray
FUNCTIONS[bytearray] = _bytearray
