"use strict";
// Dates, as their time in milliseconds. Local time is taken to keep its present offset.

const { keep, kept } = require("../heap.js");
const { OPAQUE, decide, integer, of, plain, term } = require("../shadows.js");
const { plus, truncate } = require("./numbers.js");

const DAY = 86_400_000;
const LIMIT = 8.64e15;
const EPOCH_ORDINAL = 719_163;
/** The calendar repeats after 400 years, which brings any date into the solver's range. */
const DAYS_IN_CYCLE = 146_097;
const TIME = Symbol("time");
const { getTime, getTimezoneOffset } = Date.prototype;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../recording.js").Term} Term */

/** @param {Date} date */
const timeOf = (date) => of(kept(date, TIME), getTime.call(date));

/** @param {Date} date @param {Shadow} time */
function setTime(date, time) {
  const isValid = !Number.isNaN(getTime.call(date));
  if (time.low < -LIMIT || time.high > LIMIT)
    decide(term("le", term("abs", time), LIMIT), isValid, "valid date");
  keep(date, TIME, isValid ? time : plain(NaN));
}

/** @param {Term | Shadow} time */
const dayInCycle = (time) => term("add", term("floordiv", time, DAY), EPOCH_ORDINAL - 1);
/** @type {(name: string, time: Term | Shadow) => Term} */
const calendar = (name, time) =>
  term(name, term("add", term("mod", dayInCycle(time), DAYS_IN_CYCLE), 1));
/** @type {(unit: number, count: number) => [(time: Shadow) => Term, number]} */
const clock = (unit, count) => [
  (time) => term("mod", term("floordiv", time, unit), count),
  count - 1,
];

/** @type {Record<string, [(time: Shadow) => Term, number]>} Each with its greatest value. */
const FIELDS = {
  FullYear: [
    (time) =>
      term(
        "add",
        term("mul", term("floordiv", dayInCycle(time), DAYS_IN_CYCLE), 400),
        calendar("year", time),
      ),
    275_760,
  ],
  Month: [(time) => term("sub", calendar("month", time), 1), 11],
  Date: [(time) => calendar("day", time), 31],
  Day: [(time) => term("mod", term("add", term("floordiv", time, DAY), 4), 7), 6],
  Hours: clock(3_600_000, 24),
  Minutes: clock(60_000, 60),
  Seconds: clock(1000, 60),
  Milliseconds: clock(1, 1000),
};

/**
 * The time of `Date.UTC`'s arguments.
 * @param {Shadow[]} args
 * @param {number} result
 */
function fromFields(args, result) {
  if (Number.isNaN(result) || args.some(({ value }) => typeof value !== "number")) throw OPAQUE;
  const [given, month = plain(0), day = plain(1), ...rest] = args.map(truncate);
  const isShort = given.value >= 0 && given.value <= 99;
  decide(term("all", term("le", 0, given), term("le", given, 99)), isShort, "two-digit year");
  const year = term("add", plus(given, isShort ? 1899 : -1), term("floordiv", month, 12));
  const first = term(
    "ordinal",
    term("add", term("mod", year, 400), 1),
    term("add", term("mod", month, 12), 1),
    1,
  );
  const cycles = term("mul", term("floordiv", year, 400), DAYS_IN_CYCLE);
  const days = term("add", term("add", cycles, first), plus(day, -EPOCH_ORDINAL - 1));
  const units = [3_600_000, 60_000, 1000, 1];
  const time = rest.reduce(
    (sum, part, at) => term("add", sum, term("mul", part, units[at])),
    term("mul", days, DAY),
  );
  return integer(result, time, -LIMIT, LIMIT);
}

/**
 * What local time is ahead of UTC.
 * @param {Date} date
 */
const offsetOf = (date) => Math.round(-getTimezoneOffset.call(date) * 60_000) || 0;

/** @type {import("../calls.js").Models} */
const DATES = {
  "new Date"({ result, args }) {
    const [{ value }] = args;
    if (args.length > 1) {
      const offset = offsetOf(result);
      return setTime(result, plus(fromFields(args, getTime.call(result) + offset), -offset));
    }
    if (typeof value === "string") throw OPAQUE;
    setTime(result, typeof value === "number" ? truncate(args[0]) : timeOf(value));
  },
  UTC: ({ result, args }) => fromFields(args, result),
  "date.getTime": ({ self }) => timeOf(self.value),
  "date.valueOf": ({ self }) => timeOf(self.value),
  "date.setTime": ({ self, args }) => setTime(self.value, truncate(args[0])),
  "date.getTimezoneOffset"() {},
};
for (const [name, [meaning, most]] of Object.entries(FIELDS)) {
  for (const zone of ["UTC", ""]) {
    DATES[`date.get${zone}${name}`] = ({ result, self: { value } }) => {
      const time = plus(timeOf(value), zone ? 0 : offsetOf(value));
      if (time.live) return integer(result, meaning(time), name === "FullYear" ? -most : 0, most);
    };
  }
}

module.exports = { DATES, setTime, timeOf };
