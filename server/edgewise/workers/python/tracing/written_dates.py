"""Models of writing and reading dates as text, where the fields are numbers."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from edgewise.workers.python.tracing.dates import check_fields, field, with_fields
from edgewise.workers.python.tracing.formatting import joined
from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.regexes import Search
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    model_function,
    model_method,
    plain,
    real_type,
)

DIRECTIVES = {
    "%Y": ("year", 4),
    "%m": ("month", 2),
    "%d": ("day", 2),
    "%H": ("hour", 2),
    "%M": ("minute", 2),
    "%S": ("second", 2),
    "%f": ("microsecond", 6),
}
ISO_DATE = "(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})"
ISO_TIME = "(?:[T ](?P<hour>[0-9]{2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}).*)?)?"
"""Of the forms that newer Pythons accept, only these are aimed at."""


def _parts(layout: str) -> list[str]:
    return re.split("(%.)", plain(layout))


def _written(result: str, value: Any, layout: str) -> Any:
    def piece(part: str) -> str:
        if part not in DIRECTIVES:
            return str(plain(value).strftime(part)) if part.startswith("%") else part
        name, width = DIRECTIVES[part]
        return format(field(value, name), f"0{width}")

    text = joined(*map(piece, _parts(layout)))
    if plain(text) != result:
        raise Opaque
    return text


def _iso_text(result: str, value: Any, sep: str = "T") -> Any:
    if real_type(value) is date:
        return _written(result, value, "%Y-%m-%d")
    layout = f"%Y-%m-%d{sep}%H:%M:%S" + ".%f" * bool(field(value, "microsecond"))
    zone = result[len(plain(value).replace(tzinfo=None).isoformat()) :]
    return _written(result, value, layout + zone)


def _pattern(layout: str) -> str:
    def piece(part: str) -> str:
        if not part.startswith("%"):
            return re.escape(part)
        name, width = DIRECTIVES[part]
        return f"(?P<{name}>[0-9]{{{1 if width == 2 else width},{width}}})"

    return "".join(map(piece, _parts(layout)))


def _read(text: Any, source: str) -> dict[str, Any] | None:
    pattern = re.compile(source)
    match = pattern.fullmatch(plain(text))
    search = Search.decided(match, pattern, "fullmatch", text, required=True)
    if match is None:
        return None
    groups = {name: search.group(match, name) for name in pattern.groupindex}
    return {name: FUNCTIONS[int](digits) for name, digits in groups.items() if digits is not None}


def _define_reader(function: Callable[..., Any], source: Callable[..., str]) -> None:
    def check(text: Any, *layout: str) -> None:
        check_fields(_read(text, source(*layout)) or {})

    def model(result: date, text: Any, *layout: str) -> Any:
        if (fields := _read(text, source(*layout))) is None:
            raise Opaque
        return with_fields(result, fields)

    model_function(function, model, check)


for _base in (date, datetime):
    model_method(_base, "isoformat", _iso_text)
    model_method(_base, "__str__", lambda result, value: _iso_text(result, value, " "))
    model_method(_base, "strftime", _written)
_define_reader(date.fromisoformat, lambda: ISO_DATE)
_define_reader(datetime.fromisoformat, lambda: ISO_DATE + ISO_TIME)
_define_reader(datetime.strptime, _pattern)
