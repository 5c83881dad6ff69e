"""Source for the standard library's types, shared by exact and by readable text."""

import enum
import math
import re
import struct
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from edgewise.workers.python.literals.names import is_name

# Python refuses to convert long decimal numbers, and the limit can be set as low as 640 digits.
_DECIMAL_BITS = 2000
_NAMED_NANS = {"7ff8000000000000": "nan", "fff8000000000000": "-nan"}


class Writer(ABC):
    @abstractmethod
    def write(self, value: Any) -> str:
        """An expression for any value."""

    @abstractmethod
    def spell(self, value: Any) -> str:
        """An expression for a class or a function."""

    def standard(self, value: Any) -> str | None:
        """An expression for a value of a standard type, or else None."""
        if isinstance(value, enum.Enum):
            kind, name = type(value), value._name_
            if is_name(name) and getattr(kind, name, None) is value:
                return f"{self.spell(kind)}.{name}"
            return self.call(kind, value._value_)
        form = _FORMS.get(_type_name(value))
        return form(self, value) if form else None

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> str:
        parts = [*map(self.write, arguments), *([self.keywords(keywords)] if keywords else [])]
        return f"{self.spell(function)}({', '.join(parts)})"

    def keywords(self, keywords: dict[str, Any]) -> str:
        if all(map(is_name, keywords)):
            return ", ".join(f"{name}={self.write(value)}" for name, value in keywords.items())
        return f"**{_dict(self, keywords)}"

    def items(self, values: Iterable[Any]) -> str:
        return ", ".join(map(self.write, values))


def is_standard(value: object) -> bool:
    return _type_name(value) in _FORMS or isinstance(value, enum.Enum)


def _type_name(value: object) -> str:
    """Types are matched by name, so that writing a number does not import `decimal`."""
    kind = type(value)
    return f"{str(kind.__module__).partition('.')[0]}.{kind.__qualname__}"


def _float(writer: Writer, value: float) -> str:
    if math.isfinite(value):
        return repr(value)
    bits = struct.pack(">d", value).hex()
    if math.isinf(value) or bits in _NAMED_NANS:
        return writer.call(float, _NAMED_NANS.get(bits, repr(value)))
    return f"{writer.spell(struct.unpack)}('>d', {writer.call(bytes.fromhex, bits)})[0]"


def _dict(writer: Writer, value: dict[Any, Any]) -> str:
    pairs = (f"{writer.write(key)}: {writer.write(item)}" for key, item in value.items())
    return "{" + ", ".join(pairs) + "}"


def _set(writer: Writer, value: set[Any] | frozenset[Any]) -> str:
    if not value:
        return writer.call(type(value))
    members = sorted((item if type(item) is int else 0, writer.write(item)) for item in value)
    braces = "{" + ", ".join(text for _, text in members) + "}"
    return braces if type(value) is set else f"{writer.spell(frozenset)}({braces})"


def _clock(writer: Writer, value: Any, *day: int) -> str:
    fields = [value.hour, value.minute, value.second, value.microsecond]
    while len(fields) > 2 and not fields[-1]:
        fields.pop()
    zone = {} if value.tzinfo is None else {"tzinfo": value.tzinfo}
    return writer.call(type(value), *day, *fields, **zone, **_nonzero(value, "fold"))


def _timezone(writer: Writer, value: Any) -> str:
    if value is type(value).utc:
        return f"{writer.spell(type(value))}.utc"
    return writer.call(type(value), *value.__getinitargs__())


def _zone(writer: Writer, value: Any) -> str:
    cached = value.key is None or value is type(value)(value.key)
    return writer.call(type(value) if cached else type(value).no_cache, value.key)


def _nonzero(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names if getattr(value, name)}


def _repr(_: Writer, value: object) -> str:
    return repr(value)


def _from_text(writer: Writer, value: object) -> str:
    return writer.call(type(value), str(value))


def _from_dict(writer: Writer, value: Any) -> str:
    return writer.call(type(value), dict(value))


def _array(writer: Writer, value: Any) -> str:
    text = writer.call(sys.modules["numpy"].array, value.tolist(), dtype=_dtype_name(value.dtype))
    # Nested lists cannot show the axes behind an empty one.
    return f"{text}.reshape({writer.write(value.shape)})" if 0 in value.shape[:-1] else text


def _dtype_name(dtype: Any) -> object:
    return dtype.descr if dtype.names else str(dtype)


def _from_item(writer: Writer, value: Any) -> str:
    return writer.call(type(value), value.item())


_NUMPY_SCALARS = (
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *("bool", "bool_", "float16", "float32", "float64", "complex64", "complex128"),
)
_FORMS: dict[str, Callable[[Writer, Any], str]] = {
    "builtins.NoneType": _repr,
    "builtins.bool": _repr,
    "builtins.str": _repr,
    "builtins.bytes": _repr,
    "builtins.ellipsis": lambda w, v: "...",
    "builtins.int": lambda w, v: repr(v) if v.bit_length() <= _DECIMAL_BITS else hex(v),
    "builtins.float": _float,
    "builtins.complex": lambda w, v: w.call(complex, v.real, v.imag),
    "builtins.bytearray": lambda w, v: w.call(bytearray, bytes(v)),
    "builtins.memoryview": lambda w, v: w.call(memoryview, v.obj),
    "builtins.list": lambda w, v: f"[{w.items(v)}]",
    "builtins.tuple": lambda w, v: f"({w.items(v)}{',' if len(v) == 1 else ''})",
    "builtins.dict": _dict,
    "builtins.set": _set,
    "builtins.frozenset": _set,
    "builtins.range": lambda w, v: w.call(range, v.start, v.stop, v.step),
    "builtins.slice": lambda w, v: w.call(slice, v.start, v.stop, v.step),
    "array.array": lambda w, v: w.call(type(v), v.typecode, v.tolist()),
    "collections.Counter": _from_dict,
    "collections.OrderedDict": _from_dict,
    "collections.defaultdict": lambda w, v: w.call(type(v), v.default_factory, dict(v)),
    "collections.deque": lambda w, v: w.call(
        type(v), list(v), **({} if v.maxlen is None else {"maxlen": v.maxlen})
    ),
    "datetime.date": lambda w, v: w.call(type(v), v.year, v.month, v.day),
    "datetime.datetime": lambda w, v: _clock(w, v, v.year, v.month, v.day),
    "datetime.time": _clock,
    "datetime.timedelta": lambda w, v: w.call(
        type(v), **_nonzero(v, "days", "seconds", "microseconds")
    ),
    "datetime.timezone": _timezone,
    "zoneinfo.ZoneInfo": _zone,
    "decimal.Decimal": _from_text,
    "fractions.Fraction": lambda w, v: w.call(type(v), v.numerator, v.denominator),
    "uuid.UUID": _from_text,
    "pathlib.PosixPath": lambda w, v: w.call(type(v).__base__, str(v)),
    "pathlib.PurePosixPath": _from_text,
    "pathlib.PureWindowsPath": _from_text,
    "numpy.ndarray": _array,
    **{f"numpy.{name}": _from_item for name in _NUMPY_SCALARS},
    "re.Pattern": lambda w, v: w.call(re.compile, v.pattern, v.flags),
    "types.SimpleNamespace": lambda w, v: w.call(type(v), **vars(v)),
}
