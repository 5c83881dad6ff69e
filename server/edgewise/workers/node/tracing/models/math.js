"use strict";
// The functions of Math, Number and BigInt.

const { OPAQUE, decide, derived, float, integer, plain, term } = require("../shadows.js");
const { multiplyWrapping, wrap } = require("./bits.js");
const { toNumeric } = require("./conversions.js");
const { ARITHMETIC, floatTerm, magnitude, round, truncate } = require("./numbers.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {(result: any, ...numbers: Shadow[]) => Shadow | undefined} NumberModel */

/** @type {(name: "floor" | "ceil" | "trunc" | "round_up") => NumberModel} */
const rounding = (name) => (result, number) => round(name, result, number);

/** @type {(name: string, positive?: boolean) => NumberModel} */
const smooth =
  (name, positive) =>
  (result, ...numbers) => {
    const [first] = numbers;
    if (positive && !(first.low > 0)) {
      decide(term("lt", first, 0), first.value < 0, "negative argument", { kind: "implicit" });
    }
    if (Number.isFinite(result)) return float(result, term(name, ...numbers.map(floatTerm)));
  };

/** @type {(isLeast: boolean) => NumberModel} */
const extreme =
  (isLeast) =>
  (result, ...numbers) => {
    if (Number.isNaN(result)) return numbers.find((number) => Number.isNaN(number.value));
    const pick = isLeast ? Math.min : Math.max;
    const contenders = numbers.filter(
      (each) => each.live || each.value !== (isLeast ? Infinity : -Infinity),
    );
    return contenders.reduce((best, next) => {
      const isWhole = best.integral && next.integral;
      const [kept, other] = isWhole ? [best, next] : [floatTerm(best), floatTerm(next)];
      const wins = isLeast ? term("lt", other, kept) : term("lt", kept, other);
      const meaning = term("ite", wins, other, kept);
      const [low, high] = [pick(best.low, next.low), pick(best.high, next.high)];
      return (isWhole ? integer : float)(pick(best.value, next.value), meaning, low, high);
    });
  };

/** @param {Shadow} number */
const finiteness = (number) => term("le", term("fabs", number), Number.MAX_VALUE);

/** @type {(limit: number) => NumberModel} */
const wholeness = (limit) => (result, number) => {
  if (number.integral) return;
  if (number.parts)
    return derived(result, term("eq", term("mod", number.parts[0], number.parts[1]), 0));
  const isWithin = term("le", term("fabs", number), limit);
  if (!Number.isFinite(number.value)) return derived(result, isWithin);
  return derived(
    result,
    term("all", isWithin, term("eq", term("to_float", term("floor", number)), number)),
  );
};

/** @type {Record<string, NumberModel>} */
const FUNCTIONS = {
  floor: rounding("floor"),
  ceil: rounding("ceil"),
  trunc: rounding("trunc"),
  round: rounding("round_up"),
  abs(result, number) {
    const [make, name] = number.integral ? [integer, "abs"] : [float, "fabs"];
    return make(result, term(name, number), 0, magnitude(number));
  },
  sign(result, number) {
    const notNegative = term("ite", term("lt", 0, number), 1, 0);
    if (!Number.isNaN(result))
      return integer(result, term("ite", term("lt", number, 0), -1, notNegative), -1, 1);
  },
  min: extreme(true),
  max: extreme(false),
  pow: ARITHMETIC["**"],
  imul: multiplyWrapping,
  clz32: (result, number) =>
    integer(result, term("sub", 32, term("bit_length", wrap(truncate(number), 32, false))), 0, 32),
  sqrt: smooth("sqrt", true),
  log: smooth("log", true),
  log2: smooth("log2", true),
  log10: smooth("log10", true),
  ...Object.fromEntries(
    ["exp", "sin", "cos", "tan", "atan2", "hypot"].map((name) => [name, smooth(name)]),
  ),
  asIntN: (result, bits, number) => wrap(number, fixed(bits), true, result),
  asUintN: (result, bits, number) => wrap(number, fixed(bits), false, result),
};

/** @type {Record<string, NumberModel>} Those of Number do not convert their argument. */
const TESTS = {
  isNaN: (result, number) =>
    number.integral ? undefined : derived(result, term("is_nan", number)),
  isFinite: (result, number) => (number.integral ? undefined : derived(result, finiteness(number))),
  isInteger: wholeness(Number.MAX_VALUE),
  isSafeInteger: wholeness(Number.MAX_SAFE_INTEGER),
};

/** @param {Shadow} number */
function fixed({ live, value }) {
  if (live || !(value > 0)) throw OPAQUE;
  return value;
}

/** @type {import("../calls.js").Models} */
const MATH = {};
for (const [name, model] of Object.entries({ ...FUNCTIONS, ...TESTS })) {
  MATH[name] = ({ result, self, args }) => {
    if (name in TESTS && typeof args[0].value !== "number" && typeof self.value === "function")
      return;
    const numbers = args.map(toNumeric);
    return numbers.some((number) => number.live) ? model(result, ...numbers) : plain(result);
  };
}

module.exports = { MATH };
