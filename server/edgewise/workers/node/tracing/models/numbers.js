"use strict";
// Arithmetic. A number keeps an integer term, which solves fast, while it is a safe integer.

const { OPAQUE, decide, float, integer, plain, run, term, termOf } = require("../shadows.js");

const SAFE = Number.MAX_SAFE_INTEGER;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../recording.js").Term} Term */
/** @typedef {(result: any, left: Shadow, right: Shadow) => Shadow} Operation */

/** @param {Shadow} number */
function floatTerm(number) {
  if (!number.live) return run().constant(Number(number.value));
  return number.integral ? term("to_float", number) : termOf(number);
}

/** @param {Shadow} number */
const magnitude = ({ low, high }) => Math.max(-low, high);

/**
 * The exact result of an operation on integers, which a number holds only while it is safe.
 * @param {number | bigint} result
 * @param {Term} exact
 * @param {number[]} extremes
 */
function whole(result, exact, extremes) {
  const [low, high] = [Math.min(...extremes), Math.max(...extremes)];
  if (typeof result === "bigint" || (low >= -SAFE && high <= SAFE)) {
    return integer(result, exact, low, high);
  }
  const fits = term("le", low >= 0 ? exact : term("abs", exact), SAFE);
  return decide(fits, Number.isSafeInteger(result), "safe integer")
    ? integer(result, exact, low >= 0 ? low : -SAFE, SAFE)
    : float(result, term("to_float", exact), low, high);
}

/** @type {(name: string, extremes: (left: Shadow, right: Shadow) => number[]) => Operation} */
const ring = (name, extremes) => (result, left, right) => {
  const ends = extremes(left, right);
  if (left.integral && right.integral) return whole(result, term(name, left, right), ends);
  const meaning = term(`f${name}`, floatTerm(left), floatTerm(right));
  return float(result, meaning, Math.min(...ends), Math.max(...ends));
};

/** @param {Shadow} left @param {Shadow} right */
const products = ({ low, high }, right) =>
  [low, high].flatMap((end) => [end * right.low, end * right.high].map((each) => each || 0));

const add = ring("add", (left, right) => [left.low + right.low, left.high + right.high]);
const subtract = ring("sub", (left, right) => [left.low - right.high, left.high - right.low]);
const multiply = ring("mul", products);

/**
 * Dividing by zero throws nothing, but its NaN or infinity seldom ends well.
 * @param {Shadow} dividend
 * @param {Shadow} divisor
 */
function dividesByZero(dividend, divisor) {
  const isZero = Number(divisor.value) === 0;
  if (!(divisor.low > 0 || divisor.high < 0)) {
    decide(term("eq", divisor, 0), isZero, "zero divisor", { kind: "implicit" });
  }
  if (isZero) decide(term("eq", dividend, 0), dividend.value === 0, "zero dividend");
  return isZero;
}

/** @type {(name: "quot" | "rem") => Operation} */
const truncating = (name) => (result, dividend, divisor) => {
  const isNatural = dividend.low >= 0 && divisor.low >= 0;
  const floored = name === "quot" ? "floordiv" : "mod";
  const most = Math.min(magnitude(dividend), name === "rem" ? magnitude(divisor) - 1 : Infinity);
  const isPositive = name === "rem" ? dividend.low >= 0 : isNatural;
  return integer(
    result,
    term(isNatural ? floored : name, dividend, divisor),
    isPositive ? 0 : -most,
    most,
  );
};

/** @type {Operation} */
function divide(result, dividend, divisor) {
  if (dividesByZero(dividend, divisor)) return plain(result);
  if (typeof result === "bigint") return truncating("quot")(result, dividend, divisor);
  const areWhole = dividend.integral && divisor.integral;
  const least = Math.max(divisor.low, -divisor.high, Number(areWhole));
  const most = magnitude(dividend) / least;
  const low = dividend.low >= 0 && divisor.low >= 0 ? 0 : -most;
  if (!areWhole)
    return float(result, term("fdiv", floatTerm(dividend), floatTerm(divisor)), low, most);
  const quotient = float(result, term("ratio", dividend, divisor), low, most);
  quotient.parts = [dividend, divisor];
  return quotient;
}

/** @type {Operation} */
function remainder(result, dividend, divisor) {
  if (dividesByZero(dividend, divisor) || Number.isNaN(result)) return plain(result);
  if (dividend.integral && divisor.integral) return truncating("rem")(result, dividend, divisor);
  const meaning = term("frem", floatTerm(dividend), floatTerm(divisor));
  const most = Number.isFinite(magnitude(dividend)) ? magnitude(divisor) : Infinity;
  return float(result, meaning, dividend.low >= 0 ? 0 : -most, most);
}

/** @type {Operation} */
function power(result, base, exponent) {
  const most = magnitude(base) ** exponent.high;
  if (base.integral && exponent.integral && exponent.low >= 0 && Math.abs(Number(result)) <= SAFE) {
    const isShift = !base.live && Number(base.value) === 2;
    const meaning = isShift ? term("shl", 1, exponent) : term("pow", base, exponent);
    return whole(result, meaning, [base.low >= 0 ? 0 : -most, Math.max(most, 1)]);
  }
  if (typeof result === "bigint") return integer(result, term("pow", base, exponent));
  if (!Number.isFinite(result)) throw OPAQUE;
  return float(result, term("fpow", floatTerm(base), floatTerm(exponent)));
}

/** @param {any} result @param {Shadow} number */
function negate(result, number) {
  const [make, name] = number.integral ? [integer, "neg"] : [float, "fneg"];
  return make(result, term(name, number), -number.high, -number.low);
}

/** @type {Record<string, (dividend: Shadow, divisor: Shadow) => Term>} */
const ROUNDED_QUOTIENTS = {
  floor: (a, b) => term("floordiv", a, b),
  ceil: (a, b) => term("neg", term("floordiv", term("neg", a), b)),
  trunc: (a, b) => term(a.low >= 0 && b.low >= 0 ? "floordiv" : "quot", a, b),
  round_up: (a, b) => term("floordiv", term("add", term("mul", a, 2), b), term("mul", b, 2)),
};

/**
 * NaN, the infinities and huge numbers are their own rounding, and stay floats.
 * @param {"floor" | "ceil" | "trunc" | "round_up"} name
 * @param {number} result
 * @param {Shadow} number
 */
function round(name, result, number) {
  if (!number.live) return plain(result);
  if (number.integral) return number;
  const [low, high] = [
    Math.max(Math.floor(number.low), -SAFE),
    Math.min(Math.ceil(number.high), SAFE),
  ];
  if (number.parts) {
    return integer(result, ROUNDED_QUOTIENTS[name](number.parts[0], number.parts[1]), low, high);
  }
  const isSafe = Math.abs(number.value) <= SAFE;
  if (magnitude(number) > SAFE)
    decide(term("le", term("fabs", number), SAFE), isSafe, "safe integer");
  return isSafe ? integer(result, term(name, number), low, high) : number;
}

/**
 * A number as the integer that an index or a bit operation takes it for.
 * @param {Shadow} number
 */
function truncate(number) {
  if (typeof number.value === "bigint") return number;
  const result = round("trunc", Math.trunc(number.value) || 0, number);
  if (!result.integral && result.live) throw OPAQUE;
  return result;
}

/**
 * An integer plus a constant.
 * @param {Shadow} number
 * @param {number} offset
 */
const plus = (number, offset) =>
  offset ? add(number.value + offset, number, plain(offset)) : number;

/** @type {Record<string, Operation>} */
const ARITHMETIC = {
  "+": add,
  "-": subtract,
  "*": multiply,
  "/": divide,
  "%": remainder,
  "**": power,
};

module.exports = { ARITHMETIC, floatTerm, magnitude, negate, plus, products, round, truncate };
