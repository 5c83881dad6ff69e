"use strict";
// Matchers as conditions. Whichever way one was asserted, its other outcome fails the check.

const { isDate, isRegExp } = require("node:util").types;
const { field, ownKeys } = require("../heap.js");
const { OPAQUE, derived, isObject, plain, term } = require("../shadows.js");
const { toNumeric, toTruth } = require("./conversions.js");
const { timeOf } = require("./dates.js");
const { allItems, isIndexed, itemsOf, sizeOf } = require("./items.js");
const { among } = require("./lookups.js");
const { MATH } = require("./math.js");
const { binary, connect, equal, identical } = require("./operators.js");
const { Match } = require("./searches.js");

const DEEPEST = 8;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {(actual: Shadow, ...expected: Shadow[]) => Shadow} Matcher */

/** @param {Shadow} actual @param {Shadow} expected @returns {Shadow} */
function alike(actual, expected, depth = 0) {
  const [left, right] = [actual.value, expected.value];
  if (!isObject(left) || !isObject(right)) return identical(actual, expected);
  if (left === right || depth > DEEPEST) return plain(true);
  if (isDate(left) && isDate(right)) return identical(timeOf(left), timeOf(right));
  const [ours, theirs] = [itemsOf(actual), itemsOf(expected)];
  // Sets and maps are equal in any order, and what is not compared is taken to be equal.
  if (ours && theirs && !isIndexed(left)) return plain(true);
  const pairs =
    ours && theirs
      ? [
          [sizeOf(actual), sizeOf(expected)],
          ...theirs.slice(0, ours.length).map((item, at) => [ours[at], item]),
        ]
      : ownKeys(right)
          .filter((key) => key in left)
          .map((key) => [field(left, key), field(right, key)]);
  return connect(
    "all",
    pairs.map(([one, other]) => alike(one, other, depth + 1)),
  );
}

/** @type {(operator: string, holds: (left: any, right: any) => boolean) => Matcher} */
const comparing = (operator, holds) => (actual, expected) => {
  const [left, right] = [toNumeric(actual), toNumeric(expected)];
  return binary(operator, holds(left.value, right.value), left, right);
};

const below = comparing("<", (left, right) => left < right);
const atMost = comparing("<=", (left, right) => left <= right);

/** @param {Shadow} actual @param {Shadow} expected */
function distance(actual, expected) {
  const difference = binary("-", actual.value - expected.value, actual, expected);
  return applied("abs", Math.abs(difference.value), difference);
}

/** @param {string} name @param {unknown} result @param {Shadow} number */
function applied(name, result, number) {
  const call = /** @type {any} */ ({ result, self: plain(undefined), args: [number] });
  return MATH[name](call) || plain(result);
}

/** @type {Matcher} */
function contains(whole, part) {
  if (typeof whole.value !== "string") return among(part, allItems(whole));
  if (isRegExp(part.value)) return new Match(whole, part.value, plain(0)).succeeds;
  return derived(whole.value.includes(part.value), term("contains", whole, part));
}

/** @type {[RegExp, Matcher][]} By the name in lower case, without its "to", "be", "is" or "not". */
const MATCHERS = [
  [/^(?:ok|true|false|truthy|falsy|assert)$/, toTruth],
  [
    /^(?:|eql?|(?:deep)?(?:strict)?equals?|matchobject)$/,
    (actual, expected) => alike(actual, expected),
  ],
  [/^(?:lessthan|below|lt)$/, below],
  [/^(?:lessthanorequal|(?:at)?most|lte)$/, atMost],
  [/^(?:greaterthan|above|gt)$/, (actual, expected) => below(expected, actual)],
  [/^(?:greaterthanorequal|(?:at)?least|gte)$/, (actual, expected) => atMost(expected, actual)],
  [/^within$/, (actual, low, high) => connect("all", [atMost(low, actual), atMost(actual, high)])],
  [
    /^(?:closeto|approximately)$/,
    (actual, expected, most) => atMost(distance(actual, expected), most),
  ],
  [/^(?:contains?|includes?|match(?:es)?|string)$/, contains],
  [/^oneof$/, (actual, options) => contains(options, actual)],
  [/^(?:havelength|length(?:of)?)$/, (actual, length) => equal(sizeOf(actual), length)],
  [/^nan$/, (actual) => applied("isNaN", Number.isNaN(actual.value), actual)],
  [/^finite$/, (actual) => applied("isFinite", Number.isFinite(actual.value), actual)],
  [/^(?:defined|undefined|null|instanceof|typeof|an?|throws?(?:error)?|fail)$/, () => plain(true)],
];

/** @param {string} name @param {Shadow[]} operands The value under test comes first. */
function conditionOf(name, [actual, ...expected]) {
  if (name === "toBeCloseTo") {
    return below(distance(actual, expected[0]), plain(10 ** -(expected[1]?.value ?? 2) / 2));
  }
  const bare = name.replace(/^(?:to(?:Be)?|is|does)?(?:[nN]ot)?(?=[A-Z]|$)/, "").toLowerCase();
  const matcher = MATCHERS.find(([names]) => names.test(bare));
  if (!matcher) throw OPAQUE;
  return matcher[1](actual, ...expected);
}

module.exports = { conditionOf };
