"use strict";
// Between a time in milliseconds and its fields, from the year down, in UTC.

const { OPAQUE, decide, integer, plain, term, termOf } = require("../shadows.js");
const { plus, truncate } = require("./numbers.js");

const FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
const [YEAR, MONTH, DATE] = [0, 1, 2];
const LEAST = [-275_760, 0, 1, 0, 0, 0, 0];
const MOST = [275_760, 11, 31, 23, 59, 59, 999];
const DAY = 86_400_000;
const UNITS = [NaN, NaN, DAY, 3_600_000, 60_000, 1000, 1];
const LIMIT = 8.64e15;
const EPOCH_ORDINAL = 719_163;
/** The solver's calendar has the years 1 to 9999. Any other is like one of the first 400. */
const [FIRST_TIME, LAST_TIME] = [-62_135_596_800_000, 253_402_300_799_999];
const DAYS_IN_CYCLE = 146_097;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../recording.js").Term} Term */

/** @type {WeakMap<Shadow, Shadow[]>} The fields that a time was made of, if none ran over. */
const sources = new WeakMap();

/**
 * Whether a number lies between two others, as a decision.
 * @param {Shadow} number
 * @param {number} low
 * @param {number} high
 * @param {string} what
 */
function isBetween(number, low, high, what) {
  if (number.low >= low && number.high <= high) return true;
  const condition = term("all", term("le", low, number), term("le", number, high));
  return decide(condition, number.value >= low && number.value <= high, what);
}

/** @param {Shadow} time @param {number} rank */
function calendarField(time, rank) {
  const [name, days] = [["year", "month", "day"][rank], term("floordiv", time, DAY)];
  if (isBetween(time, FIRST_TIME, LAST_TIME, "ordinary year"))
    return term(name, term("add", days, EPOCH_ORDINAL));
  const elapsed = term("add", days, EPOCH_ORDINAL - 1);
  const inCycle = term(name, term("add", term("mod", elapsed, DAYS_IN_CYCLE), 1));
  const cycles = term("floordiv", elapsed, DAYS_IN_CYCLE);
  return rank === YEAR ? term("add", term("mul", cycles, 400), inCycle) : inCycle;
}

/** @type {(time: number, rank: number) => number} */
const valueOf = (time, rank) => /** @type {any} */ (new Date(time))[`getUTC${FIELDS[rank]}`]();

/** @param {Shadow} time @param {number} rank */
function fieldOf(time, rank) {
  const known = sources.get(time)?.[rank];
  if (known || !time.live) return known ?? plain(valueOf(time.value, rank));
  const counted =
    rank > DATE
      ? term("mod", term("floordiv", time, UNITS[rank]), MOST[rank] + 1)
      : calendarField(time, rank);
  const meaning = rank === MONTH ? term("sub", counted, 1) : counted;
  return integer(valueOf(time.value, rank), meaning, LEAST[rank], MOST[rank]);
}

/** @param {Shadow} time */
const weekdayOf = (time) => term("mod", term("add", term("floordiv", time, DAY), 4), 7);

/**
 * Whether the day is in its month, in an ordinary year. One that is not is the commonest of bugs.
 * @param {Shadow[]} fields
 */
function isRealDay([year, month, day]) {
  const isOrdinary =
    isBetween(year, 1, 9999, "ordinary year") &&
    isBetween(month, 0, 11, "month in year") &&
    isBetween(day, 1, 31, "day");
  if (!isOrdinary || day.high <= 28) return isOrdinary;
  const length = valueOf(new Date(0).setUTCFullYear(year.value, month.value + 1, 0), DATE);
  const fits = term("le", day, term("month_length", year, plus(month, 1)));
  return decide(fits, day.value <= length, "day in month");
}

/** @param {Shadow[]} fields */
function overflowingOrdinal([given, month, day]) {
  const year = term("add", plus(given, -1), term("floordiv", month, 12));
  const inCycle = [term("mod", year, 400), term("mod", month, 12)].map((n) => term("add", n, 1));
  const cycles = term("mul", term("floordiv", year, 400), DAYS_IN_CYCLE);
  return term("add", term("add", cycles, term("ordinal", ...inCycle, 1)), plus(day, -1));
}

/** @param {Shadow[]} given @param {number} result */
function wholeFields(given, result) {
  if (Number.isNaN(result) || given.some(({ value }) => typeof value !== "number")) throw OPAQUE;
  return given.map(truncate);
}

/** @param {Shadow[]} given Those left out are the least. @param {number} result */
function fromFields(given, result) {
  const fields = wholeFields(
    LEAST.map((least, rank) => given[rank] ?? plain(least)),
    result,
  );
  const [year, month, day, ...clock] = fields;
  const isReal = isRealDay(fields);
  const ordinal = isReal ? term("ordinal", year, plus(month, 1), day) : overflowingOrdinal(fields);
  const meaning = clock.reduce(
    (sum, part, at) =>
      part.live || part.value ? term("add", sum, term("mul", part, UNITS[3 + at])) : sum,
    term("mul", term("sub", ordinal, EPOCH_ORDINAL), DAY),
  );
  if (!isReal || !clock.every((part, at) => isBetween(part, 0, MOST[3 + at], "time in day")))
    return integer(result, meaning, -LIMIT, LIMIT);
  const time = integer(result, meaning, FIRST_TIME, LAST_TIME);
  sources.set(time, fields);
  return time;
}

/**
 * The time after some fields have been set.
 * @param {Shadow} time
 * @param {number} first The rank of the first of them.
 * @param {Shadow[]} given
 * @param {number} result
 */
function withFields(time, first, given, result) {
  const fields = wholeFields(given.slice(0, (first > DATE ? FIELDS.length : 3) - first), result);
  if (first < DATE || sources.has(time))
    return fromFields(
      FIELDS.map((_, rank) => fields[rank - first] ?? fieldOf(time, rank)),
      result,
    );
  // Days and what is smaller have fixed lengths, so they need no calendar.
  const moved = fields.reduce((sum, value, at) => {
    const change = term("sub", value, fieldOf(time, first + at));
    return term("add", sum, term("mul", change, UNITS[first + at]));
  }, termOf(time));
  return integer(result, moved, -LIMIT, LIMIT);
}

module.exports = { FIELDS, LIMIT, fieldOf, fromFields, isBetween, weekdayOf, withFields };
