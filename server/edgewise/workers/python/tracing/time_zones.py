"""Models of timestamps, and of moving a moment to another time zone."""

from __future__ import annotations

from datetime import datetime, timezone
from typing import Any

from edgewise.workers.python.tracing import dates
from edgewise.workers.python.tracing.operations import operate
from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.shadows import (
    model_function,
    model_method,
    plain,
    run,
)

EPOCH = datetime(1970, 1, 1).toordinal() * dates.DAY


def _at(result: datetime, total: Any) -> Any:
    if plain(total) != dates.magnitude(result):
        raise Opaque
    return dates.with_fields(
        result, dates.on_day(result, total // dates.DAY) | dates.clock_at(total)
    )


def _in_utc(seconds: Any) -> Any:
    return round(seconds * dates.SECOND) + EPOCH


def _from_timestamp(result: datetime, timestamp: Any, tz: Any = None) -> Any:
    return _at(result, operate("add", _in_utc(timestamp), dates.utc_offset(result)))


def _check_timestamp(timestamp: Any, tz: Any = None) -> None:
    dates.check_ordinal(_in_utc(timestamp) // dates.DAY)


def _moved(result: datetime, value: Any, tz: Any = None) -> Any:
    return _at(result, operate("add", dates.instant(value), dates.utc_offset(result)))


def _zone(result: timezone, offset: Any, name: Any = None) -> timezone:
    # An offset of zero gives the one shared UTC, of which nothing can be noted.
    if result is not timezone.utc:
        run().note("offset", result, offset)
    return result


model_function(timezone, _zone)
model_function(datetime.fromtimestamp, _from_timestamp, _check_timestamp)
model_function(datetime.utcfromtimestamp, lambda r, t: _at(r, _in_utc(t)), _check_timestamp)
model_method(datetime, "astimezone", _moved)
model_method(datetime, "timestamp", lambda r, value: (dates.instant(value) - EPOCH) / dates.SECOND)
model_method(datetime, "utcoffset", lambda result, value: result)
