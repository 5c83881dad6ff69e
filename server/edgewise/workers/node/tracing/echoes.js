"use strict";
// Guesses at a call that has no model, from what its result and its arguments have in common.

const { keep, ownKeys, peek } = require("./heap.js");
const { concatenate, cut } = require("./models/ropes.js");
const { derived, float, integer, isObject, plain, term } = require("./shadows.js");

/** Shorter texts and smaller numbers are too often alike by chance. */
const SHORTEST_ECHO = 3;
const SMALLEST_ECHO = 100;
const MOST_FIELDS = 32;

/** @typedef {import("./shadows.js").Shadow} Shadow */

/** @param {Shadow} text */
const guessed = (text) => derived(text.value, term("guess", text));

/**
 * The result as those of the texts that stand in it, in their order, with something between them.
 * @param {string} result
 * @param {Shadow[]} texts
 */
function assembled(result, texts) {
  let end = 0;
  const pieces = texts.flatMap((text) => {
    const [from, start] = [end, result.indexOf(text.value, end)];
    if (start < 0) return [];
    end = start + text.value.length;
    return [plain(result.slice(from, start)), text];
  });
  return concatenate([...pieces, plain(result.slice(end))]);
}

/**
 * The result as a cut of one of the texts, or as the texts with something round them.
 * @param {string} result
 * @param {Shadow[]} texts
 */
function textEcho(result, texts) {
  const whole = texts.find(({ value }) =>
    result.length < SHORTEST_ECHO ? value === result : value.includes(result),
  );
  if (!whole)
    return assembled(
      result,
      texts.filter(({ value }) => value.length >= SHORTEST_ECHO).map(guessed),
    );
  const start = whole.value.indexOf(result);
  // An end that is counted from behind lets the cut change its length.
  const stop = start + result.length - whole.value.length;
  return guessed(cut(whole, plain(start), stop ? plain(stop) : undefined));
}

/** @param {unknown} result @param {Shadow[]} given */
function scalarEcho(result, given) {
  const alike = given.filter(({ live, value }) => live && typeof value === typeof result);
  if (typeof result === "string") return textEcho(result, alike);
  const same = alike.find(({ value }) => value === result);
  if (same && typeof result === "number" && Math.abs(result) >= SMALLEST_ECHO)
    return (same.integral ? integer : float)(result, term("guess", same), same.low, same.high);
}

/** @param {unknown} result @param {Shadow[]} given The receiver and the arguments. */
function echo(result, given) {
  if (!isObject(result)) return scalarEcho(result, given);
  if (ArrayBuffer.isView(result) || given.some(({ value }) => value === result)) return;
  for (const key of ownKeys(result).slice(0, MOST_FIELDS)) {
    const echoed = scalarEcho(peek(result, key), given);
    if (echoed) keep(result, key, echoed);
  }
}

module.exports = { assembled, echo };
