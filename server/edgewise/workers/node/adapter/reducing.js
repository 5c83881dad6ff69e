"use strict";
// Simplifies choices directly. fast-check shrinks commands, and what a check draws as it runs, by
// what it saw the check do, so another process could not follow its path.

const { Draws } = require("./draws.js");

/** @typedef {import("../types").Input} Input */
/** @template Result @typedef {import("../types").Steps<Result>} Steps */

/**
 * Simpler choices for one draw, the simplest first.
 * @param {any} value
 * @param {import("../generation/limits.js").Limit} limit
 */
function* simpler(value, { kind, low, high, alphabet }) {
  if (kind === "boolean" && value) yield false;
  if (kind === "float") {
    const options = [0, 1, Math.trunc(value), Number(value.toPrecision(3))];
    yield* options.filter((option) => String(option).length < String(value).length);
  } else if (kind === "integer" || kind === "bigint") {
    const target = BigInt(low > 0 ? low : high < 0 ? high : 0);
    for (let step = BigInt(value) - target; step !== 0n; step /= 2n) yield BigInt(value) - step;
  } else if (alphabet !== null) {
    const characters = [...value];
    for (let size = characters.length; size > 0; size >>= 1) {
      for (let at = 0; at < characters.length; at += size) {
        yield characters.toSpliced(at, size).join("");
      }
    }
  }
}

/** @param {Draws} draws */
function* deletions({ values, limits, spans }) {
  for (let index = spans.length - 3; index >= 0; index -= 3) {
    const [, start, end] = spans.slice(index, index + 3);
    if (limits[start]?.flavor === "more") yield values.toSpliced(start, end - start);
  }
}

/** @type {(draws: Draws, position: number) => Iterable<unknown[]>} */
function* replacements({ values, limits }, position) {
  for (const option of simpler(values[position], limits[position])) {
    const choice = limits[position].admit(option);
    if (choice !== undefined) yield values.with(position, choice);
  }
}

/**
 * @param {Draws} best The draws of a run that showed the thing to keep.
 * @param {(supply: Draws) => Steps<boolean>} keeps
 * @param {() => boolean} mayGoOn
 * @returns {Steps<Input>}
 */
function* reduceChoices(best, keeps, mayGoOn) {
  /** @type {(prefixes: Iterable<unknown[]>) => Steps<boolean>} */
  function* improves(prefixes) {
    for (const prefix of prefixes) {
      if (!mayGoOn()) break;
      const draws = new Draws(prefix);
      const kept = yield* keeps(draws);
      // Choices that were made up in place of ours need not be simpler.
      const followed = draws.values.every((value, index) => Object.is(value, prefix[index]));
      if (kept && (followed || draws.values.length < best.values.length)) {
        best = draws;
        return true;
      }
    }
    return false;
  }

  for (let before = null; before !== best;) {
    before = best;
    while (yield* improves(deletions(best)));
    for (let position = 0; position < best.values.length; position++) {
      while (position < best.values.length && (yield* improves(replacements(best, position))));
    }
  }
  return best.input();
}

module.exports = { reduceChoices };
