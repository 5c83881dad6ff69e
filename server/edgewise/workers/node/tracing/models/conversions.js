"use strict";
// Between truth, numbers and text, as JavaScript converts them.

const { isDate } = require("node:util").types;
const {
  OPAQUE,
  decide,
  derived,
  float,
  integer,
  isObject,
  pinned,
  plain,
  run,
  term,
} = require("../shadows.js");
const { timeOf } = require("./dates.js");
const { floatTerm, magnitude } = require("./numbers.js");
const { search } = require("./searches.js");
const { lengthOf } = require("./ropes.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */

const DECIMAL = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?`;
const WHOLE_INTEGER = /^(-?\d+)$/;
const WHOLE_DECIMAL = new RegExp(String.raw`^\s*(${DECIMAL})\s*$`);
const OTHER_NUMBERS = /^\s*(?:|0[xX]([\da-fA-F]+)|0[bB]([01]+)|0[oO]([0-7]+)|[+-]?Infinity)\s*$/;
const LEADING_DECIMAL = new RegExp(String.raw`^\s*(${DECIMAL})`);
const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz";
/** Short of the safe limit, so that sums of parsed numbers need no check. */
const PARSED_LIMIT = 1e15;

/** @param {number} radix */
function leadingInteger(radix) {
  const last = DIGITS[radix - 1];
  const digit = radix > 10 ? `[0-9a-${last}A-${last.toUpperCase()}]` : `[0-${last}]`;
  return new RegExp(String.raw`^\s*([+-]?${radix === 16 ? "(?:0[xX])?" : ""}${digit}+)`);
}

/** @param {Shadow} shadow */
function toTruth(shadow) {
  const { value } = shadow;
  if (!shadow.live) return plain(Boolean(value));
  if (typeof value === "boolean") return shadow;
  if (typeof value === "string") return derived(value !== "", term("lt", 0, lengthOf(shadow)));
  const isNonZero = shadow.integral
    ? term("not", term("eq", shadow, 0))
    : term("lt", 0, term("fabs", shadow));
  return derived(Boolean(value), isNonZero);
}

/** @param {number | bigint} result @param {Shadow} digits @param {number} radix */
function parsedInteger(result, digits, radix) {
  const meaning = term("parse_int", digits, radix);
  if (typeof result === "bigint") return integer(result, meaning);
  if (!Number.isSafeInteger(result)) return float(result, term("to_float", meaning));
  const most = Math.min(radix ** digits.high, PARSED_LIMIT);
  return integer(result, meaning, digits.isDigits ? 0 : -most, most);
}

/**
 * The number that the text was written from, if parsing gives it back.
 * @param {number} result
 * @param {Shadow} text
 */
function readBack(result, text) {
  const { source } = text;
  if (!source?.term || Number(source.value) !== result) return;
  if (source.integral && !Number.isSafeInteger(result)) return;
  return (source.integral ? integer : float)(result, source.term, source.low, source.high);
}

/**
 * The commonest spelling has the simplest term. The solver may leave any other for it.
 * @param {Shadow} text
 */
const isWholeInteger = (text) =>
  text.isDigits ||
  search(text, WHOLE_INTEGER, { binding: WHOLE_INTEGER.test(text.value) }) !== null;

/** @param {Shadow} text @param {RegExp} decimal @param {number} result */
function parseDecimal(text, decimal, result) {
  const known = readBack(result, text);
  if (known) return known;
  if (isWholeInteger(text)) return parsedInteger(result, text, 10);
  const found = search(text, decimal);
  const digits = found?.group(1);
  if (digits) return readBack(result, digits) ?? float(result, term("parse_float", digits));
  const other = decimal === WHOLE_DECIMAL ? search(text, OTHER_NUMBERS) : null;
  const place = [1, 2, 3].find((number) => other?.found?.[number]);
  return other && place
    ? parsedInteger(result, other.group(place), [16, 2, 8][place - 1])
    : plain(result);
}

/**
 * What an object's own `toString` or `valueOf` has just given.
 * @param {object} object
 */
function converted(object) {
  const primitive = run().primitives.get(object);
  if (!primitive || isObject(primitive.value)) throw OPAQUE;
  return primitive;
}

/**
 * A bigint stays one.
 * @param {Shadow} shadow
 * @returns {Shadow}
 */
function toNumeric(shadow) {
  const { value } = shadow;
  if (typeof value === "number" || typeof value === "bigint") return shadow;
  if (isDate(value)) return timeOf(value);
  if (isObject(value)) return toNumeric(converted(value));
  if (!shadow.live) return plain(Number(value));
  if (typeof value === "boolean") return integer(Number(value), term("ite", shadow, 1, 0), 0, 1);
  return parseDecimal(shadow, WHOLE_DECIMAL, Number(value));
}

/** @param {Shadow} number @param {number} radix */
function spell(number, radix) {
  const value = number.value.toString(radix);
  if (radix !== 10 && !number.integral) throw OPAQUE;
  if (!number.integral) decideNotation(number);
  const meaning = number.integral ? term("digits", number, radix) : term("shortest_bare", number);
  const text = derived(value, meaning);
  if (radix === 10) text.source = number;
  return text;
}

/**
 * Tiny and huge numbers are written with an exponent, which few callers expect.
 * @param {Shadow} number
 */
function decideNotation(number) {
  const [size, meaning] = [Math.abs(number.value), term("fabs", number)];
  const isTiny = term("all", term("lt", 0, meaning), term("lt", meaning, 1e-6));
  if (!number.parts) decide(isTiny, size > 0 && size < 1e-6, "tiny", { binding: false });
  if (magnitude(number) >= 1e21)
    decide(term("lt", meaning, 1e21), size < 1e21, "huge", { binding: false });
}

/** @param {Shadow} shadow @returns {Shadow} */
function toText(shadow) {
  const { value } = shadow;
  if (typeof value === "string") return shadow;
  if (isObject(value)) return toText(converted(value));
  if (!shadow.live) return plain(String(value));
  if (typeof value !== "boolean") return spell(shadow, 10);
  return derived(
    String(value),
    term("lookup", shadow, term("table", true, "true", false, "false")),
  );
}

/** @type {import("../calls.js").Models} */
const CONVERSIONS = {
  Boolean: ({ args }) => toTruth(args[0]),
  String: ({ args }) => toText(args[0]),
  Number({ result, args }) {
    const number = toNumeric(args[0]);
    if (typeof number.value === "number") return number;
    const meaning = /** @type {any} */ (number.term);
    const isSafe = Number.isSafeInteger(result);
    if (magnitude(number) >= 2 ** 53)
      decide(term("lt", term("abs", number), 2n ** 53n), isSafe, "safe integer");
    const limit = Math.min(magnitude(number), Number.MAX_SAFE_INTEGER);
    return isSafe ? integer(result, meaning, -limit, limit) : float(result, floatTerm(number));
  },
  BigInt({ result, args: [given] }) {
    const number = typeof given.value === "string" ? given.source : toNumeric(given);
    if (!number) return isWholeInteger(given) ? parsedInteger(result, given, 10) : plain(result);
    const meaning = number.integral ? number.term : term("trunc", number);
    return integer(result, /** @type {any} */ (meaning), number.low, number.high);
  },
  parseFloat: ({ result, args }) => parseDecimal(toText(args[0]), LEADING_DECIMAL, result),
  parseInt({ result, args }) {
    const text = toText(args[0]);
    const radix = pinned(args[1]) || (/^\s*[+-]?0x/i.test(text.value) ? 16 : 10);
    const known = radix === 10 && text.source?.integral && readBack(result, text);
    if (known) return known;
    if (radix === 10 && !text.source && isWholeInteger(text))
      return parsedInteger(result, text, 10);
    const found = search(text, leadingInteger(radix), { always: true });
    return found ? parsedInteger(result, found.group(1), radix) : plain(result);
  },
  "number.toString": ({ self, args }) => spell(self, pinned(args[0]) ?? 10),
  "number.valueOf": ({ self }) => self,
  "number.toFixed"({ result, self, args }) {
    if (!(Math.abs(self.value) < 1e21)) return toText(self);
    return derived(result, term("fixed_away", floatTerm(self), Math.trunc(pinned(args[0]) ?? 0)));
  },
  "number.toPrecision"({ result, self, args }) {
    if (args[0]?.value === undefined || !Number.isFinite(self.value)) return toText(self);
    return derived(result, term("significant", floatTerm(self), pinned(args[0])));
  },
  "number.toExponential"({ result, self, args }) {
    if (args[0]?.value === undefined || !Number.isFinite(self.value)) throw OPAQUE;
    return derived(result, term("exponential", floatTerm(self), pinned(args[0]) + 1));
  },
  "boolean.toString": ({ self }) => toText(self),
};

module.exports = { CONVERSIONS, toNumeric, toText, toTruth };
