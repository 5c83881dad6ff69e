"use strict";
// Dates, as their time in milliseconds. Local time is taken to keep its present offset.

const { keep, kept } = require("../heap.js");
const { integer, of, plain, run } = require("../shadows.js");
const {
  FIELDS,
  LIMIT,
  fieldOf,
  fromFields,
  isBetween,
  weekdayOf,
  withFields,
} = require("./calendar.js");
const { plus, truncate } = require("./numbers.js");

const TIME = Symbol("time");
const { getTime, getTimezoneOffset } = Date.prototype;

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @param {Date} date */
const timeOf = (date) => of(kept(date, TIME), getTime.call(date));

/**
 * Called before a method that changes the date runs, since it may have no shadow to tell its time.
 * @param {Date} date
 */
const noteTime = (date) => run().notes.set(date, timeOf(date));

/** @param {Date} date @param {Shadow} time */
function setTime(date, time) {
  keep(date, TIME, isBetween(time, -LIMIT, LIMIT, "valid date") ? time : plain(NaN));
}

/**
 * The time of `Date.UTC`'s arguments.
 * @param {Shadow[]} args
 * @param {number} result
 */
function fromArguments([given, ...rest], result) {
  const year = truncate(given);
  return fromFields(
    [plus(year, isBetween(year, 0, 99, "two-digit year") ? 1900 : 0), ...rest],
    result,
  );
}

/**
 * What local time is ahead of UTC.
 * @param {Date} date
 */
const offsetOf = (date) => Math.round(-getTimezoneOffset.call(date) * 60_000) || 0;

/** @type {import("../calls.js").Models} */
const DATES = {
  UTC: ({ result, args }) => fromArguments(args, result),
  "date.getTime": ({ self }) => timeOf(self.value),
  "date.valueOf": ({ self }) => timeOf(self.value),
  "date.setTime": ({ self, args }) => setTime(self.value, truncate(args[0])),
  "date.getTimezoneOffset"() {},
};
for (const zone of ["UTC", ""]) {
  const offset = (/** @type {Date} */ date) => (zone ? 0 : offsetOf(date));
  const clock = (/** @type {Shadow} */ { value }) => plus(timeOf(value), offset(value));
  DATES[`date.get${zone}Day`] = ({ result, self }) => integer(result, weekdayOf(clock(self)), 0, 6);
  FIELDS.forEach((name, rank) => {
    DATES[`date.get${zone}${name}`] = ({ self }) => fieldOf(clock(self), rank);
    DATES[`date.set${zone}${name}`] = ({ result, self: { value }, args }) => {
      const [before, ahead] = [kept(value, TIME) ?? run().notes.get(value), offset(value)];
      setTime(value, plus(withFields(plus(before, ahead), rank, args, result + ahead), -ahead));
      return timeOf(value);
    };
  });
}

module.exports = { DATES, fromArguments, noteTime, offsetOf, setTime, timeOf };
