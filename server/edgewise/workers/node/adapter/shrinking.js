"use strict";
// Finds a simpler input with fast-check's own shrinker.

const { replaying } = require("./draws.js");
const { reduceChoices } = require("./reducing.js");
const { Snapshot, restoreConstants } = require("./snapshots.js");

/** @typedef {import("../types").Input} Input */
/** @typedef {import("../types").Supply} Supply */
/** @template Result @typedef {import("../types").Steps<Result>} Steps */

/**
 * @param {{property: import("../types").Property}} runner
 * @param {Input} input
 * @param {(supply: Supply) => Steps<boolean>} keeps Whether a run shows what the input shows.
 * @param {() => boolean} mayGoOn Asked before each run.
 * @returns {Steps<{input: Input, finished: boolean}>}
 */
function* shrink({ property }, input, keeps, mayGoOn) {
  if (typeof input.example === "number") return { input, finished: true };
  if (!mayGoOn()) return { input, finished: false };
  const first = replaying(input);
  if (!(yield* keeps(first))) return { input, finished: true };
  let best = first.input();
  if (!best.shrinks && (first.hasCommands || first.eager < first.values.length)) {
    best = yield* reduceChoices(first, keeps, mayGoOn);
  }

  let shrunk = yield* takeOffers(property, best, keeps, mayGoOn, true);
  if (shrunk.spoilt) shrunk = yield* takeOffers(property, shrunk.input, keeps, mayGoOn, false);
  return { input: shrunk.input, finished: mayGoOn() };
}

/**
 * An offer shares its parts with the value that it came from, and the check may change them. So
 * the check gets an offer itself only if all of it can be put back, and else a replay of it.
 * @param {import("../types").Property} property
 * @param {Input} input
 * @param {(supply: Supply) => Steps<boolean>} keeps
 * @param {() => boolean} mayGoOn
 * @param {boolean} mayLend
 * @returns {Steps<{input: Input, spoilt: boolean}>} Spoilt if the check froze what it was lent.
 */
function* takeOffers(property, input, keeps, mayGoOn, mayLend) {
  const draws = replaying(input);
  let offers = yield* call(() => draws.offers(property, draws.generate(property)));
  for (let index = 0; mayGoOn(); index++) {
    restoreConstants();
    /** @type {import("../types").Generated | undefined} */
    const offer = (yield* call(() => offers?.next()))?.value;
    if (offer === undefined) break;
    /** @type {Input} */
    const candidate = { choices: input.choices, shrinks: [...(input.shrinks ?? []), index] };
    const snapshot = new Snapshot(offer.value_);
    const lends = mayLend && snapshot.complete;
    const itself = { generate: () => offer, input: () => candidate, overrun: false };
    if (yield* keeps(lends ? itself : replaying(candidate))) {
      [input, offers, index] = [candidate, draws.offers(property, offer), -1];
    }
    if (lends && !snapshot.restore()) return { input, spoilt: true };
  }
  return { input, spoilt: false };
}

/**
 * @template Result
 * @param {() => Result} generate
 * @returns {Steps<Result | null>} Null if it throws, as it does for a definition error.
 */
function* call(generate) {
  try {
    return /** @type {Result} */ (yield generate);
  } catch {
    return null;
  }
}

module.exports = { shrink };
