"use strict";
// What each operator means for the types that it is given.

const { OPAQUE, derived, isObject, isScalar, plain, suggest, term } = require("../shadows.js");
const { BITWISE, invert } = require("./bits.js");
const { toNumeric, toText, toTruth } = require("./conversions.js");
const { ARITHMETIC, negate } = require("./numbers.js");
const { concatenate } = require("./ropes.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @param {Shadow} truth */
const not = (truth) =>
  truth.live ? derived(!truth.value, term("not", truth)) : plain(!truth.value);

/** @param {"all" | "any"} name @param {Shadow[]} truths */
function connect(name, truths) {
  const decisive = name === "any";
  const settled = truths.filter((truth) => truth.value === decisive);
  const open = truths.filter((truth) => truth.live);
  const value = settled.length > 0 === decisive;
  if (!open.length || settled.some((truth) => !truth.live)) return plain(value);
  return open.length === 1 ? open[0] : derived(value, term(name, ...open));
}

/**
 * @param {"eq" | "lt" | "le"} name
 * @param {boolean} result
 * @param {Shadow} left
 * @param {Shadow} right
 */
function compare(name, result, left, right) {
  if (!left.live && !right.live) return plain(result);
  suggest(left, right);
  for (const [code, other] of [
    [left, right],
    [right, left],
  ]) {
    const isCode = typeof code.value === "number" && code.source && other.integral && !other.live;
    if (isCode && other.value >= 0 && other.value < 0xd800)
      suggest(plain(String.fromCharCode(other.value)));
  }
  const [dividend, divisor] = (typeof left.value === "number" && left.live && left.parts) || [];
  // A quotient of integers against an integer needs no float.
  if (divisor?.low > 0 && right.integral) {
    return derived(result, term(name, dividend, term("mul", right, divisor)));
  }
  return derived(result, term(name, left, right));
}

/**
 * As `===`.
 * @param {Shadow} left
 * @param {Shadow} right
 * @returns {Shadow}
 */
function equal(left, right) {
  const result = left.value === right.value;
  if (typeof left.value !== typeof right.value || !isScalar(left.value)) return plain(result);
  return compare("eq", result, left, right);
}

/**
 * As `Object.is`. An integer's term has no negative zero.
 * @param {Shadow} left
 * @param {Shadow} right
 */
function identical(left, right) {
  const areFloats = [left, right].every((each) => typeof each.value === "number");
  const result = Object.is(left.value, right.value);
  if (!areFloats || !(left.live || right.live))
    return areFloats ? plain(result) : equal(left, right);
  const isPlainCase =
    left.integral || right.integral || [left, right].some((each) => !each.live && each.value);
  if (!isPlainCase) return derived(result, term("identical", left, right));
  return result === (left.value === right.value) ? equal(left, right) : plain(result);
}

/**
 * As `==`.
 * @param {Shadow} left
 * @param {Shadow} right
 * @param {boolean} result
 */
function looselyEqual(left, right, result) {
  if (typeof left.value === typeof right.value) return equal(left, right);
  if ([left, right].some(({ value }) => value === null || value === undefined))
    return plain(result);
  if (isObject(left.value) || isObject(right.value)) throw OPAQUE;
  return compare("eq", result, toNumeric(left), toNumeric(right));
}

/** @param {"lt" | "le"} name @param {boolean} result @param {Shadow} left @param {Shadow} right */
function ordered(name, result, left, right) {
  const areTexts = typeof left.value === "string" && typeof right.value === "string";
  return areTexts
    ? compare(name, result, left, right)
    : compare(name, result, toNumeric(left), toNumeric(right));
}

/** @type {Record<string, import("./numbers.js").Operation>} */
const COMPARISONS = {
  "===": (_, left, right) => equal(left, right),
  "!==": (_, left, right) => not(equal(left, right)),
  "==": (result, left, right) => looselyEqual(left, right, result),
  "!=": (result, left, right) => not(looselyEqual(left, right, !result)),
  "<": (result, left, right) => ordered("lt", result, left, right),
  "<=": (result, left, right) => ordered("le", result, left, right),
  ">": (result, left, right) => ordered("lt", result, right, left),
  ">=": (result, left, right) => ordered("le", result, right, left),
  instanceof: (result) => plain(result),
};

/** @param {string} operator @param {unknown} result @param {Shadow} left @param {Shadow} right */
function binary(operator, result, left, right) {
  if (operator in COMPARISONS) return COMPARISONS[operator](result, left, right);
  if (typeof result === "string") return concatenate([toText(left), toText(right)]);
  const operands = [toNumeric(left), toNumeric(right)];
  if (!operands.some((each) => each.live)) return plain(result);
  return (ARITHMETIC[operator] ?? BITWISE[operator])(result, operands[0], operands[1]);
}

/** @param {string} operator @param {unknown} result @param {Shadow} operand */
function unary(operator, result, operand) {
  if (operator === "!") return not(toTruth(operand));
  const number = toNumeric(operand);
  if (operator === "+" || !number.live) return number;
  return operator === "-" ? negate(result, number) : invert(result, number);
}

module.exports = { binary, compare, connect, equal, identical, not, unary };
