"use strict";
// The shadows that an array's methods give their callbacks, on each turn.

const { NOTHING } = require("../shadows.js");
const { itemAt, itemsOf } = require("./items.js");

/** @type {import("../calls.js").Offers[string]} */
const offerItem = ({ self }, turn) => [itemAt(self, turn), NOTHING, self];
/** @type {import("../calls.js").Offers[string]} */
const offerFromEnd = (call, turn) => offerItem(call, call.self.value.length - 1 - turn);
/** @type {(offer: typeof offerItem) => typeof offerItem} */
const offerTotal = (offer) => (call, turn) => {
  const hasStart = call.args.length > 1;
  const total = call.returns[turn - 1] ?? (hasStart ? call.args[1] : offer(call, 0)[0]);
  return [total, ...offer(call, hasStart ? turn : turn + 1)];
};

/** @type {import("../calls.js").Offers} */
const OFFERS = {
  ...Object.fromEntries(
    ["forEach", "map", "flatMap", "filter", "every", "some", "find", "findIndex"].map((name) => [
      name,
      offerItem,
    ]),
  ),
  findLast: offerFromEnd,
  findLastIndex: offerFromEnd,
  reduce: offerTotal(offerItem),
  reduceRight: offerTotal(offerFromEnd),
};

/**
 * Typed arrays have the same methods.
 * @template Value
 * @param {Record<string, Value>} table
 * @param {RegExp} except
 */
const named = (table, except) =>
  Object.fromEntries(
    Object.entries(table).flatMap(([name, value]) =>
      (except.test(name) ? ["array"] : ["array", "bytes"]).map((kind) => [
        `${kind}.${name}`,
        value,
      ]),
    ),
  );

/** @type {import("../calls.js").Offers} */
const ARRAY_OFFERS = {
  ...named(OFFERS, /^$/),
  from: (call, turn) => [(call.memory ??= itemsOf(call.args[0]) ?? [])[turn] ?? NOTHING],
};

module.exports = { ARRAY_OFFERS, named };
