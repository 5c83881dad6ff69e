"""The calendar as integer arithmetic."""

from itertools import accumulate

from edgewise.solver.smt.script import Scalar, Script

MONTH_LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
DAYS_BEFORE_MONTH = tuple(accumulate(MONTH_LENGTHS[:-1], initial=0))


def _by_month(s: Script, month: Scalar, values: tuple[int, ...]) -> Scalar:
    result: Scalar = values[-1]
    for number in range(11, 0, -1):
        result = s("ite", s("le", month, number), values[number - 1], result)
    return result


def _leap_day(s: Script, year: Scalar, applies: Scalar) -> Scalar:
    by_4, by_100, by_400 = (s("eq", s("mod", year, n), 0) for n in (4, 100, 400))
    return s("ite", s("all", applies, by_4, s("any", s("not", by_100), by_400)), 1, 0)


def month_length(s: Script, year: Scalar, month: Scalar) -> Scalar:
    return s("add", _by_month(s, month, MONTH_LENGTHS), _leap_day(s, year, s("eq", month, 2)))


def ordinal(s: Script, year: Scalar, month: Scalar, day: Scalar) -> Scalar:
    s.require(s.between(year, 1, 9999))
    s.require(s.between(month, 1, 12))
    s.require(s.between(day, 1, month_length(s, year, month)))
    # Counting this year's leap day from March on keeps the year in one set of divisions.
    early = s("le", month, 2)
    counted = s("ite", early, s("sub", year, 1), year)
    days = s("add", s("mul", s("sub", year, 1), 365), s("floordiv", counted, 4))
    days = s("add", s("sub", days, s("floordiv", counted, 100)), s("floordiv", counted, 400))
    return s("add", s("add", days, _by_month(s, month, DAYS_BEFORE_MONTH)), day)


def fields(s: Script, number: Scalar) -> dict[str, Scalar]:
    year, month, day = (s.declare("i") for _ in range(3))
    s.require(s("eq", ordinal(s, year, month, day), number))
    return {"year": year, "month": month, "day": day}
