"use strict";
// The methods of dense arrays. Those that take a callback learn what it returned from the call.

const { isTypedArray } = require("node:util").types;
const { keep, kept } = require("../heap.js");
const { NOTHING, OPAQUE, decide, pinned, plain, run } = require("../shadows.js");
const { named } = require("./array_offers.js");
const { store } = require("./bytes.js");
const { toNumeric, toText, toTruth } = require("./conversions.js");
const {
  allItems,
  decideSize,
  fill,
  isIndexed,
  isList,
  itemAt,
  itemsOf,
  listOf,
  noteItems,
  sizeOf,
  takeFrom,
} = require("./items.js");
const { among, lookUp, readMember } = require("./lookups.js");
const { plus } = require("./numbers.js");
const { binary, connect, equal } = require("./operators.js");
const { concatenate } = require("./ropes.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../calls.js").Call} Call */
/** @typedef {import("../calls.js").Models[string]} Model */

/** @param {Shadow} shadow @param {string} what */
function holds(shadow, what) {
  const { term: condition, value } = toTruth(shadow);
  return condition ? decide(condition, value, what) : value;
}

/**
 * @param {any} result An array or a typed array.
 * @param {Shadow[]} items
 * @param {Shadow} [length]
 */
function hold(result, items, length) {
  if (isTypedArray(result)) store(result, items);
  else fill(result, items, length);
}

/**
 * Repeats on the shadows what a method has done to the array.
 * @param {(items: any[], call: Call) => unknown} change
 * @param {(call: Call) => number} growth
 * @returns {Model}
 */
const changing = (change, growth) => (call) => {
  const array = call.self.value;
  const before = kept(array, "length");
  const items = Array.from({ length: array.length - growth(call) }, (_, index) =>
    kept(array, index),
  );
  const removed = change(items, call);
  run().fields.delete(array);
  fill(array, items, before?.live ? plus(before, array.length - before.value) : undefined);
  if (Array.isArray(removed) && call.result !== array) fill(call.result, removed);
  else return /** @type {Shadow} */ (removed);
};

/** @type {Model} */
function sort(call) {
  const { result, self, args } = call;
  const isCopy = result !== self.value;
  if (isTypedArray(result)) throw OPAQUE;
  decideSize(self);
  const pool = Array.from(result, (_, index) =>
    isCopy ? itemAt(self, index) : kept(result, index),
  );
  const sorted = Array.from(result, (value) => takeFrom(pool, value));
  const isCompared = args[0]?.value !== undefined;
  const orders = isCompared
    ? call.returns.map((order) => binary("<", order.value < 0, toNumeric(order), plain(0)))
    : sorted.slice(1).map((next, index) => binary("<=", true, toText(sorted[index]), toText(next)));
  for (const order of orders) holds(order, "order");
  fill(result, sorted, sizeOf(self));
}

/** @type {(isFromEnd: boolean, givesItem: boolean) => Model} */
const finding = (isFromEnd, givesItem) => (call) => {
  const items = isFromEnd ? allItems(call.self).reverse() : allItems(call.self);
  const index = call.results(items).findIndex((verdict) => holds(verdict, "found"));
  return givesItem ? items[index] : null;
};

/** @type {(name: "all" | "any") => Model} */
const quantifying = (name) => (call) =>
  connect(name, call.results(allItems(call.self)).map(toTruth));

/** @type {Model} */
function reduce({ self, args, returns }) {
  decideSize(self);
  return returns.at(-1) ?? args[1] ?? itemAt(self, 0);
}

/** @type {Model} */
function indexOf({ result, self, name, args: [wanted] }) {
  const items = allItems(self);
  if (!items.some((item) => item.live)) {
    const firsts = items.filter(
      (item, at) => items.findIndex(({ value }) => value === item.value) === at,
    );
    const isListed = holds(among(wanted, firsts), "found");
    if (!isListed || name.endsWith("lastIndexOf")) return;
    return lookUp(
      wanted,
      firsts.map((item) => [item, plain(items.indexOf(item))]),
    );
  }
  const passed =
    result < 0
      ? items
      : name.endsWith("lastIndexOf")
        ? items.slice(result + 1)
        : items.slice(0, result);
  holds(among(wanted, passed), "found earlier");
  if (result >= 0) holds(equal(wanted, items[result]), "found");
}

/** @param {Shadow[]} shadows @param {number} depth @returns {Shadow[]} */
const flattened = (shadows, depth = 1) =>
  shadows.flatMap((each) =>
    depth > 0 && isList(each.value) ? flattened(allItems(each), depth - 1) : [each],
  );

/** @type {Model} */
function join({ self, args: [separator] }) {
  const glue = separator?.value === undefined ? plain(",") : toText(separator);
  const texts = allItems(self).map((item) =>
    item.value === null || item.value === undefined ? plain("") : toText(item),
  );
  return concatenate(texts.flatMap((text, index) => (index ? [glue, text] : [text])));
}

/** @type {Model} */
function from(call) {
  const {
    result,
    args: [source, mapper],
  } = call;
  const length = isIndexed(source.value)
    ? sizeOf(source)
    : readMember(source, plain("length"), result.length);
  const items = itemsOf(source) ?? Array.from(result, () => NOTHING);
  hold(result, mapper ? call.results(items, mapper) : items, length ?? undefined);
}

/** @type {Model} */
const sized = ({ result, args }) =>
  args.length === 1 && result.length !== 1 ? keep(result, "length", args[0]) : fill(result, args);

/** @type {Record<string, Model>} */
const METHODS = {
  push({ self: { value: array }, args }) {
    const before = kept(array, "length");
    args.forEach((item, index) => keep(array, array.length - args.length + index, item));
    if (before?.live) keep(array, "length", plus(before, array.length - before.value));
    return kept(array, "length");
  },
  pop: changing(
    (items) => items.pop(),
    ({ result }) => -Number(result !== undefined),
  ),
  shift: changing(
    (items) => items.shift(),
    ({ result }) => -Number(result !== undefined),
  ),
  unshift: changing(
    (items, { args }) => void items.unshift(...args),
    ({ args }) => args.length,
  ),
  reverse: changing(
    (items) => items.reverse(),
    () => 0,
  ),
  fill: changing(
    (items, { args }) => items.fill(args[0], ...args.slice(1).map(pinned)),
    () => 0,
  ),
  splice: changing(
    (items, { args, result }) =>
      items.splice(args.slice(0, 2).map(pinned)[0], result.length, ...args.slice(2)),
    ({ args, result }) => args.slice(2).length - result.length,
  ),
  sort,
  toSorted: sort,
  toReversed: ({ result, self }) => hold(result, allItems(self).reverse()),
  slice({ result, self, args }) {
    const [start = 0, stop] = args.map(pinned);
    const isTail = stop === undefined && start >= 0 && start <= self.value.length;
    const items = (isTail && itemsOf(self)) || allItems(self);
    fill(result, items.slice(start, stop), isTail ? plus(sizeOf(self), -start) : undefined);
  },
  concat: ({ result, self, args }) => fill(result, flattened([self, ...args])),
  flat: ({ result, self, args }) => fill(result, flattened(allItems(self), args[0]?.value)),
  at({ result, self, args: [index] }) {
    if (index.value < 0) decideSize(self);
    return readMember(self, plus(index, index.value < 0 ? self.value.length : 0), result);
  },
  join,
  includes: ({ self, args }) => among(args[0], allItems(self)),
  indexOf,
  lastIndexOf: indexOf,
  forEach: ({ self }) => void decideSize(self),
  map: (call) => hold(call.result, call.results(itemsOf(call.self) ?? []), sizeOf(call.self)),
  flatMap: (call) => fill(call.result, flattened(call.results(allItems(call.self)))),
  filter(call) {
    const items = allItems(call.self);
    const verdicts = call.results(items);
    hold(
      call.result,
      items.filter((_, index) => holds(verdicts[index], "kept")),
    );
  },
  every: quantifying("all"),
  some: quantifying("any"),
  find: finding(false, true),
  findIndex: finding(false, false),
  findLast: finding(true, true),
  findLastIndex: finding(true, false),
  reduce,
  reduceRight: reduce,
  keys: ({ self }) => void decideSize(self),
  values: ({ result, self }) => noteItems(result, allItems(self)),
  entries: ({ result, self }) =>
    noteItems(
      result,
      allItems(self).map((item, index) => listOf([plain(index), item])),
    ),
};

/** @type {import("../calls.js").Models} */
const ARRAYS = {
  ...named(METHODS, /^(?:slice|reverse|fill)$/),
  from,
  of: ({ result, args }) => fill(result, args),
  Array: sized,
  "new Array": sized,
  isArray() {},
};

module.exports = { ARRAYS };
