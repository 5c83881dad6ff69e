"use strict";
// Bit operations: on numbers they wrap to 32 bits, and on bigints they do not.

const { OPAQUE, decide, integer, plain, term } = require("../shadows.js");
const { magnitude, products, truncate } = require("./numbers.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("./numbers.js").Operation} Operation */

/** @type {WeakMap<Shadow, {word: Shadow, left: number}>} A word moved by a fixed number of bits. */
const shifts = new WeakMap();

/**
 * An integer's low bits. One that always fits is left as it is.
 * @param {Shadow} number
 * @param {number} bits
 * @param {boolean} signed
 * @param {number | bigint} [result] Needed where the number's own value is not exact.
 */
function wrap(number, bits, signed, result) {
  const [low, high] = signed ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
  result ??= Number((signed ? BigInt.asIntN : BigInt.asUintN)(bits, BigInt(number.value)));
  if (!number.live) return plain(result);
  if (number.low >= low && number.high <= high && Math.max(-number.low, number.high) < 2 ** 53) {
    return integer(result, /** @type {any} */ (number.term), number.low, number.high);
  }
  // The least integer has no opposite, so negating it or taking its absolute value overflows.
  if (signed && number.low >= low && number.high === high + 1 && bits <= 32)
    decide(term("eq", number, high + 1), number.value > high, "overflow", { kind: "implicit" });
  const mask = (1n << BigInt(bits)) - 1n;
  return integer(
    result,
    signed ? term("signed", number, bits) : term("and", number, mask),
    low,
    high,
  );
}

/**
 * Wrapping the result does for the operands too.
 * @param {Shadow} number
 */
const operand = (number) =>
  number.live || typeof number.value === "bigint" ? truncate(number) : plain(number.value | 0);

/** @param {number | bigint} result @param {Shadow} exact */
const fitted = (result, exact) =>
  typeof result === "bigint" ? exact : wrap(exact, 32, true, result);

/** @type {(name: string) => Operation} */
const logical = (name) => (result, first, second) => {
  const [left, right] = [operand(first), operand(second)].sort(
    (a, b) => Number(b.live) - Number(a.live),
  );
  const [one, other] = [shifts.get(first), shifts.get(second)];
  // The solver can undo a rotation, but not its two halves apart.
  if (
    name !== "and" &&
    one &&
    one.word.term === other?.word.term &&
    Math.abs(one.left - other.left) === 32
  ) {
    const rotated = term("rotate", operand(one.word), Math.max(one.left, other.left));
    return fitted(result, integer(result >>> 0, rotated, 0, 2 ** 32 - 1));
  }
  if (name !== "and" && !right.live && !right.value) return fitted(result, left);
  const naturals = [left, right].filter((each) => each.low >= 0);
  const meaning = term(name, left, right);
  if (name === "and" && naturals.length) {
    return fitted(
      result,
      integer(result, meaning, 0, Math.min(...naturals.map((each) => each.high))),
    );
  }
  const limit =
    2 ** Math.ceil(Math.log2(Math.max(-left.low, -right.low, left.high + 1, right.high + 1)));
  return fitted(result, integer(result, meaning, naturals.length === 2 ? 0 : -limit, limit - 1));
};

/** @param {Shadow} count */
function shiftCount(count) {
  if (typeof count.value !== "bigint") return wrap(operand(count), 5, false);
  if (count.value < 0n) throw OPAQUE;
  return count;
}

/** @type {Operation} */
function shiftLeft(result, left, right) {
  const [number, count] = [operand(left), shiftCount(right)];
  const most = magnitude(number) * 2 ** count.high;
  return fitted(
    result,
    integer(result, term("shl", number, count), number.low >= 0 ? 0 : -most, most),
  );
}

/** @type {(signed: boolean) => Operation} */
const shiftRight = (signed) => (result, left, right) => {
  const number = typeof result === "bigint" ? left : wrap(operand(left), 32, signed);
  const count = shiftCount(right);
  if (!count.live && !count.value) return number;
  const shifted = (/** @type {number} */ end) => Math.floor(end / 2 ** Math.max(count.low, 0));
  const [low, high] = [Math.min(shifted(number.low), 0), Math.max(shifted(number.high), 0)];
  return integer(result, term("shr", number, count), low, high);
};

/** @param {any} result @param {Shadow} value */
function invert(result, value) {
  const number = operand(value);
  return fitted(
    result,
    integer(result, term("sub", -1, number), -1 - number.high, -1 - number.low),
  );
}

/** @type {(shift: Operation, direction: number) => Operation} */
const noting = (shift, direction) => (result, word, count) => {
  const shifted = shift(result, word, count);
  if (typeof result === "number" && !count.live && count.value > 0 && count.value < 32)
    shifts.set(shifted, { word, left: direction * count.value });
  return shifted;
};

/** @type {Operation} */
function multiplyWrapping(result, first, second) {
  const [left, right] = [operand(first), operand(second)];
  const ends = products(left, right);
  return fitted(
    result,
    integer(result, term("mul", left, right), Math.min(...ends), Math.max(...ends)),
  );
}

/** @type {Record<string, Operation>} */
const BITWISE = {
  "&": logical("and"),
  "|": logical("or"),
  "^": logical("xor"),
  "<<": noting(shiftLeft, 1),
  ">>": shiftRight(true),
  ">>>": noting(shiftRight(false), -1),
};

module.exports = { BITWISE, invert, multiplyWrapping, wrap };
