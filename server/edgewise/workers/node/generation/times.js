"use strict";
// Dates as milliseconds, weighted towards the places where calendars change behaviour.

const { Source } = require("./source.js");

// Tests may replace the global with a fake.
const RealDate = Date;
const YEARS = [
  ...[-1, 0, 1, 99, 100, 999, 1000, 1582, 1600, 1899, 1900, 1901, 1969, 1970, 1999, 2000, 2001],
  ...[2016, 2020, 2024, 2038, 2069, 2100, 2400, 9999, 10000],
];
const MONTHS = [0, 0, 1, 2, 2, 11];
/** Day 0 is the last of the month before. */
const DAYS = [0, 0, 1, 1, 1, 2, 3, 4, 28, 29, 30, 31];
const DAY = 864e5;
const CLOCKS = [0, 0, 0, 1, DAY - 1, DAY - 1000, DAY / 2, DAY / 2 - 1];
const UNITS = [1, 1000, 6e4, 36e5, DAY, DAY, 7 * DAY];

class Times extends Source {
  #date = new RealDate(0);

  /** @param {import("./integers.js").Integers} integers */
  constructor(integers) {
    super(integers.stream, integers.dictionary);
    this.integers = integers;
  }

  /** @type {(low: number, high: number, earlier: unknown[]) => number} */
  draw(low, high, earlier) {
    const kind = this.random();
    const other = kind < 0.2 ? this.earlier(earlier, "number") : undefined;
    const time = Number.isInteger(other) ? this.nudge(other) : this.#onCalendar(low, high);
    const fits = kind < 0.75 && low <= time && time <= high;
    return fits ? time : this.integers.draw(low, high, earlier);
  }

  /** @type {(low: number, high: number) => number} */
  #onCalendar(low, high) {
    const date = this.#date;
    const kind = this.random();
    let year;
    if (kind < 0.25 || high - low < 100 * 365 * DAY) {
      date.setTime(low + this.below(high - low));
      year = date.getUTCFullYear();
    } else if (kind < 0.55) year = this.pick(YEARS);
    else if (kind < 0.85) year = 1960 + this.below(90);
    else year = this.integers.draw(-9999, 9999, []);
    const month = this.random() < 0.5 ? this.pick(MONTHS) : this.below(12);
    const day = this.random() < 0.6 ? this.pick(DAYS) : 1 + this.below(31);
    const unit = this.pick(UNITS.slice(0, 4));
    date.setTime(this.random() < 0.5 ? this.pick(CLOCKS) : this.below(DAY / unit) * unit);
    return date.setUTCFullYear(year, month, day);
  }

  /** @param {number} time */
  nudge(time) {
    const kind = this.random();
    const count = this.random() < 0.6 ? this.below(3) - 1 : this.below(121) - 60;
    const unit = this.pick(UNITS);
    if (kind < 0.5) return time + count * unit;
    if (kind < 0.65) return time - (time % unit) + Math.sign(count);
    const date = this.#date;
    date.setTime(time);
    return date.setUTCMonth(date.getUTCMonth() + count * (kind < 0.85 ? 1 : 12));
  }
}

module.exports = { Times };
