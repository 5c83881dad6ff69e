"""Models of dates, datetimes and durations: their fields are shadows of integers."""

from __future__ import annotations

import calendar
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from time import struct_time
from typing import Any, NamedTuple

from edgewise.workers.python.tracing.operations import (
    COMPARISONS,
    MODELS,
    compare,
    define_operators,
    operate,
)
from edgewise.workers.python.tracing.recording import Opaque, Term
from edgewise.workers.python.tracing.shadows import (
    any_live,
    clothe,
    define_shadow_class,
    is_live,
    meaning,
    model_function,
    model_method,
    plain,
    real_type,
    require,
    run,
    shadow,
    term,
    within,
)

SECOND = 10**6
DAY = 86400 * SECOND
LAST_DAY = date.max.toordinal()
CALENDAR = {"year": (1, 9999), "month": (1, 12), "day": (1, 31)}
CLOCK = {"hour": (0, 23), "minute": (0, 59), "second": (0, 59), "microsecond": (0, SECOND - 1)}
CLOCK_UNITS = {"hour": 3600 * SECOND, "minute": 60 * SECOND, "second": SECOND, "microsecond": 1}
DURATION_UNITS = {
    "days": DAY,
    "seconds": SECOND,
    "microseconds": 1,
    "milliseconds": 1000,
    "minutes": 60 * SECOND,
    "hours": 3600 * SECOND,
    "weeks": 7 * DAY,
}
FIELDS: dict[type, tuple[str, ...]] = {
    date: (*CALENDAR,),
    datetime: (*CALENDAR, *CLOCK),
    time: (*CLOCK,),
    timedelta: ("days", "seconds", "microseconds"),
}


def field(value: Any, name: str) -> Any:
    known = meaning(value) if is_live(value) else {}
    return known[name] if name in known else getattr(plain(value), name)


def with_fields(value: Any, fields: dict[str, Any]) -> Any:
    if not any_live(fields.values()):
        return value
    extra = {"tzinfo": value.tzinfo, "fold": value.fold} if hasattr(value, "fold") else {}
    return clothe(value, fields, *(getattr(value, name) for name in FIELDS[type(value)]), **extra)


def _weighted(values: dict[str, Any], units: dict[str, int]) -> Any:
    total = 0
    for name, value in values.items():
        total = operate("add", value if units[name] == 1 else value * units[name], total)
    return total


def ordinal(value: Any) -> Any:
    if is_live(value) and "ordinal" in meaning(value):
        return meaning(value)["ordinal"]
    number = term("ordinal", *(field(value, name) for name in CALENDAR))
    return shadow(plain(value).toordinal(), number)


def _clock_of(value: Any) -> dict[str, Any]:
    return {name: field(value, name) for name in CLOCK}


def _clock(value: Any) -> Any:
    return _weighted(_clock_of(value), CLOCK_UNITS)


def magnitude(value: Any) -> Any:
    """What values of this type are ordered by: days for a date, otherwise microseconds."""
    if real_type(value) is timedelta:
        if is_live(value) and "total" in meaning(value):
            return meaning(value)["total"]
        return _weighted({name: field(value, name) for name in FIELDS[timedelta]}, DURATION_UNITS)
    if real_type(value) is datetime:
        return ordinal(value) * DAY + _clock(value)
    return _clock(value) if real_type(value) is time else ordinal(value)


def utc_offset(value: Any) -> Any:
    """In microseconds. A zone with rules is taken to keep the offset that it has now."""
    moment = plain(value)
    fixed = run().recall("offset", moment.tzinfo)
    aware = moment if moment.tzinfo else moment.astimezone()
    return magnitude(aware.utcoffset() if fixed is None else fixed)


def instant(value: Any) -> Any:
    return operate("sub", magnitude(value), utc_offset(value))


def _duration(result: timedelta, total: Any) -> Any:
    if plain(total) != magnitude(result):
        raise Opaque
    parts = total // DAY, total % DAY // SECOND, total % SECOND
    return with_fields(result, dict(zip(FIELDS[timedelta], parts, strict=True), total=total))


def on_day(result: Any, number: Any) -> dict[str, Any]:
    fields = {name: shadow(getattr(result, name), term(name, number)) for name in CALENDAR}
    return {**fields, "ordinal": number}


def _shifted(name: str, left: Any, right: Any) -> tuple[Any, dict[str, Any]]:
    """The ordinal and the clock fields of a moment plus or minus a duration."""
    start, delta = (right, left) if real_type(left) is timedelta else (left, right)
    if name not in ("add", "sub") or real_type(start) not in (date, datetime):
        raise Opaque
    sign = 1 if name == "add" else -1
    days = ordinal(start) + sign * field(delta, "days")
    if real_type(start) is date:
        return days, {}
    rest = field(delta, "seconds") * SECOND + field(delta, "microseconds")
    if not is_live(rest) and not rest:
        return days, _clock_of(start)
    total = _clock(start) + sign * rest
    return days + total // DAY, clock_at(total)


def clock_at(total: Any) -> dict[str, Any]:
    return {unit: total // CLOCK_UNITS[unit] % (CLOCK[unit][1] + 1) for unit in CLOCK}


def check_ordinal(number: Any) -> None:
    require(within(number, 1, LAST_DAY), 1 <= plain(number) <= LAST_DAY, "date range")


def _check(name: str, left: Any, right: Any) -> None:
    if name in ("add", "sub") and [real_type(left), real_type(right)].count(timedelta) == 1:
        check_ordinal(_shifted(name, left, right)[0])


def _binary(name: str, result: Any, left: Any, right: Any) -> Any:
    kinds = real_type(left), real_type(right)
    if kinds[0] is kinds[1]:
        zones_differ = kinds[0] in (datetime, time) and left.tzinfo is not right.tzinfo
        a, b = map(instant if zones_differ else magnitude, (left, right))
        if name in COMPARISONS:
            return compare(name, result, a, b)
        value = operate(name, a, b)
        if name == "divmod":
            return value[0], _duration(result[1], value[1])
        if type(result) is not timedelta:
            return value
        return _duration(result, value * DAY if kinds[0] is date else value)
    if name in COMPARISONS:
        return result
    if set(kinds) == {timedelta, int} and name in ("mul", "floordiv"):
        a, b = (magnitude(side) if isinstance(side, timedelta) else side for side in (left, right))
        return _duration(result, operate(name, a, b))
    number, clock = _shifted(name, left, right)
    return with_fields(result, on_day(result, number) | clock)


def day_exists(fields: dict[str, Any]) -> Term:
    return term("le", fields["day"], term("month_length", fields["year"], fields["month"]))


def check_fields(new: dict[str, Any], kept: dict[str, Any] | None = None) -> None:
    fields = (kept or {}) | new
    for name, (low, high) in (CALENDAR | CLOCK).items():
        value = new.get(name, low)
        require(within(value, low, high), fits := low <= plain(value) <= high, name)
        if not fits:
            return
    if not fields.keys() >= CALENDAR.keys():
        return
    year, month, day = (plain(fields[name]) for name in CALENDAR)
    require(day_exists(fields), day <= calendar.monthrange(year, month)[1], "day of the month")


def _named(names: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    given = dict(zip(names, arguments, strict=False)) | keywords
    return {name: value for name, value in given.items() if name in names}


def _replaced(value: Any, /, *arguments: Any, **keywords: Any) -> dict[str, Any]:
    names = FIELDS[real_type(value)]
    return {name: field(value, name) for name in names} | _named(names, arguments, keywords)


def _check_replace(value: Any, /, *arguments: Any, **keywords: Any) -> None:
    changed = _named(FIELDS[real_type(value)], arguments, keywords)
    if changed.keys() & CALENDAR or any_live(changed.values()):
        check_fields(changed, _replaced(value))


def _new_duration(result: timedelta, /, *arguments: Any, **keywords: Any) -> Any:
    given = _named(DURATION_UNITS, arguments, keywords)
    if any(real_type(value) is not int for value in given.values()):
        raise Opaque
    if set(given) == {"days"}:
        return with_fields(result, given)
    return _duration(result, _weighted(given, DURATION_UNITS))


def _date_part(result: date, value: Any) -> Any:
    return with_fields(result, {k: v for k, v in meaning(value).items() if k not in CLOCK})


class IsoCalendarDate(NamedTuple):
    """The real class cannot hold shadows."""

    year: int
    week: int
    weekday: int


def _day_of_year(number: Any, year: Any) -> Any:
    return number - shadow(date(plain(year), 1, 1).toordinal(), term("ordinal", year, 1, 1)) + 1


def _iso_week(result: Any, value: Any) -> IsoCalendarDate:
    weekday = (ordinal(value) + 6) % 7
    thursday = ordinal(value) - weekday + 3
    year = shadow(result[0], term("year", thursday))
    return IsoCalendarDate(year, (_day_of_year(thursday, year) + 6) // 7, weekday + 1)


def _time_tuple(result: struct_time, value: Any) -> struct_time:
    fields = [field(value, name) for name in FIELDS[real_type(value)][:6]]
    day = _day_of_year(ordinal(value), fields[0])
    weekday = (ordinal(value) + 6) % 7
    return struct_time((*fields, *result[len(fields) : 6], weekday, day, result[8]))


def _combine(result: datetime, day: Any, moment: Any, tzinfo: Any = None) -> Any:
    return with_fields(result, {name: field(day, name) for name in CALENDAR} | _clock_of(moment))


def _month_range(result: tuple[int, int], year: Any, month: Any) -> Any:
    weekday = term("mod", term("add", term("ordinal", year, month, 1), 6), 7)
    first = shadow(result[0], weekday) if type(result[0]) is int else result[0]
    return first, shadow(result[1], term("month_length", year, month))


def _field_property(name: str) -> property:
    return property(lambda self: field(self, name))


def _define_moment(base: Any) -> None:
    def fields_of(*arguments: Any, **keywords: Any) -> dict[str, Any]:
        return _named(FIELDS[base], arguments, keywords)

    def built(fields: Callable[..., dict[str, Any]]) -> Callable[..., Any]:
        return lambda result, /, *args, **keywords: with_fields(result, fields(*args, **keywords))

    model_function(base, built(fields_of), lambda *a, **k: check_fields(fields_of(*a, **k)))
    model_method(base, "replace", built(_replaced), _check_replace)
    if base is time:
        return
    model_function(
        base.fromordinal, lambda result, n: with_fields(result, on_day(result, n)), check_ordinal
    )
    model_method(base, "isocalendar", _iso_week)
    model_method(base, "timetuple", _time_tuple)
    model_method(base, "toordinal", lambda result, value: ordinal(value))
    model_method(base, "weekday", lambda result, value: (ordinal(value) + 6) % 7)
    model_method(base, "isoweekday", lambda result, value: (ordinal(value) + 6) % 7 + 1)


def _define() -> None:
    for base, names in FIELDS.items():
        cls = define_shadow_class(base)
        define_operators(cls, base)
        MODELS[base] = (_binary, _check)
        for name in names:
            setattr(cls, name, _field_property(name))
    for base in (date, datetime, time):
        _define_moment(base)
    model_method(datetime, "time", lambda result, value: with_fields(result, _clock_of(value)))
    model_function(datetime.combine, _combine)
    model_function(calendar.monthrange, _month_range)
    model_method(datetime, "date", _date_part)
    model_function(timedelta, _new_duration)
    model_method(timedelta, "total_seconds", lambda result, value: magnitude(value) / SECOND)
    model_method(timedelta, "__bool__", lambda result, value: bool(magnitude(value)))
    model_method(timedelta, "__neg__", lambda result, value: _duration(result, -magnitude(value)))
    model_method(timedelta, "__abs__", lambda result, v: _duration(result, abs(magnitude(v))))
    model_method(timedelta, "__pos__", lambda result, value: value)


_define()
