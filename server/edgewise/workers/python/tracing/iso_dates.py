"""Models of writing and reading dates as ISO 8601 text."""

from __future__ import annotations

import re
from datetime import date, datetime
from typing import Any

from edgewise.workers.python.tracing.dates import CALENDAR, check_fields, field, with_fields
from edgewise.workers.python.tracing.formatting import joined
from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.ropes import cut, length
from edgewise.workers.python.tracing.shadows import (
    model_function,
    model_method,
    plain,
    real_type,
    require,
    shadow,
    term,
)

ISO_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
ISO_SPANS = ((0, 4), (5, 7), (8, 10))


def _iso_text(result: str, value: Any, sep: str = "T") -> Any:
    layout = [("", "year", "04"), ("-", "month", "02"), ("-", "day", "02")]
    if real_type(value) is datetime:
        layout += [(sep, "hour", "02"), (":", "minute", "02"), (":", "second", "02")]
        if field(value, "microsecond"):
            layout.append((".", "microsecond", "06"))
    text = joined(
        *(p for mark, name, form in layout for p in (mark, format(field(value, name), form)))
    )
    if plain(text) != result:
        raise Opaque
    return text


def _iso_fields(text: Any) -> dict[str, Any]:
    spans = zip(CALENDAR, ISO_SPANS, strict=True)
    return {
        name: shadow(int(plain(text)[a:b]), term("parse_int", cut(text, a, b), 10))
        for name, (a, b) in spans
    }


def _check_iso_date(text: Any) -> None:
    """Of the forms that newer Pythons accept, only YYYY-MM-DD is aimed at."""
    dashes = [term("eq", cut(text, stop, stop + 1), "-") for _, stop in ISO_SPANS[:2]]
    digits = [term("within", cut(text, *span), "09") for span in ISO_SPANS]
    fits = ISO_DATE.fullmatch(plain(text)) is not None
    require(term("all", term("eq", length(text), 10), *dashes, *digits), fits, "ISO date")
    if fits:
        check_fields(_iso_fields(text))


def _from_iso_date(result: date, text: Any) -> Any:
    if not ISO_DATE.fullmatch(plain(text)):
        raise Opaque
    return with_fields(result, _iso_fields(text))


model_method(date, "isoformat", _iso_text)
model_method(datetime, "isoformat", _iso_text)
model_method(date, "__str__", _iso_text)
model_method(datetime, "__str__", lambda result, value: _iso_text(result, value, " "))
model_function(date.fromisoformat, _from_iso_date, _check_iso_date)
