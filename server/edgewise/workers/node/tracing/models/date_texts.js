"use strict";
// Dates to and from ISO text, and the constructor, which may be given such a text.

const { OPAQUE, derived, plain, term } = require("../shadows.js");
const { FIELDS, fieldOf, fromFields, isBetween } = require("./calendar.js");
const { toNumeric } = require("./conversions.js");
const { fromArguments, offsetOf, setTime, timeOf } = require("./dates.js");
const { plus, truncate } = require("./numbers.js");
const { concatenate } = require("./ropes.js");
const { search } = require("./searches.js");

const ISO = /^(\d{4})-(\d{2})-(\d{2})(?:T(\d{2}):(\d{2})(?::(\d{2})(?:\.(\d{3}))?)?Z?)?$/;
const VALID =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:$|T(?:[01]\d|2[0-3])(?::[0-5]\d)+(?:$|[.Z]))/;
const WIDTHS = [4, 2, 2, 2, 2, 2, 3];
const SEPARATORS = "--T::.Z";

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @param {Shadow} text @param {number} result */
function parseTime(text, result) {
  const match = search(text, VALID) && search(text, ISO);
  if (!match && Number.isNaN(result)) return plain(NaN);
  if (!match) throw OPAQUE;
  const groups = match.groups().slice(1);
  const fields = groups.map((group, at) =>
    plus(group.value ? toNumeric(group) : plain(0), at === 1 ? -1 : 0),
  );
  const offset = /T[^Z]*$/.test(text.value) ? offsetOf(new Date(result)) : 0;
  return plus(fromFields(fields, result + offset), -offset);
}

/** @type {import("../calls.js").Models[string]} */
function writeTime({ self }) {
  const time = timeOf(self.value);
  if (!isBetween(fieldOf(time, 0), 0, 9999, "four-digit year")) throw OPAQUE;
  const parts = FIELDS.flatMap((name, at) => {
    const source = plus(fieldOf(time, at), Number(name === "Month"));
    const digits = term("pad_zeros", term("digits", source, 10), WIDTHS[at]);
    const text = derived(String(source.value).padStart(WIDTHS[at], "0"), digits);
    return [Object.assign(text, { source }), plain(SEPARATORS[at])];
  });
  return concatenate(parts);
}

/** @type {import("../calls.js").Models} */
const DATE_TEXTS = {
  "new Date"({ result, args }) {
    const [[given], time, offset] = [args, timeOf(result).value, offsetOf(result)];
    if (args.length > 1) return setTime(result, plus(fromArguments(args, time + offset), -offset));
    if (typeof given.value === "string") return setTime(result, parseTime(given, time));
    setTime(result, truncate(toNumeric(given)));
  },
  "Date.parse": ({ result, args }) => parseTime(args[0], result),
  "date.toISOString": writeTime,
  "date.toJSON": writeTime,
};

module.exports = { DATE_TEXTS };
