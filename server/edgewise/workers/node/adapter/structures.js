"use strict";
// Arbitraries that are made of others, laid out so that a run of choices can be moved or deleted.

const { Limit } = require("../generation/limits.js");

/** @typedef {import("./cursor.js").Cursor} Cursor */
/** @typedef {import("../generation/generator.js").Generator} Generator */

const MOST_REJECTIONS = 400;
const MOST_DUPLICATES = 6;
const REJECTIONS_IN_ONE_STYLE = 4;
const MUST_END = new Limit("forced", false, false, "more");
/** On one of fast-check's depth counters: how much deeper the values made under it could lie. */
const HEADROOM = Symbol("headroom");

/**
 * A value that is accepted, or null. Rejected ones leave no choices behind.
 * @param {any} arbitrary
 * @param {Cursor} cursor
 * @param {(generated: any) => boolean} accepts
 * @param {number} attempts
 */
function firstAccepted(arbitrary, cursor, accepts, attempts) {
  const { draws } = cursor;
  const { improvising } = draws;
  try {
    for (let attempt = 1; attempt <= attempts; attempt++) {
      const [at, start, repeated] = [cursor.at, draws.values.length, draws.repeated];
      const generated = arbitrary.generate(cursor, undefined);
      if (accepts(generated)) return generated;
      // Choices that were made for another cursor would only be repeated.
      if (draws.repeated !== repeated) continue;
      draws.rewind(start);
      cursor.at = at;
      draws.improvising = improvising + 1;
      if (attempt % REJECTIONS_IN_ONE_STYLE === 0) draws.generator?.restyle();
    }
    return null;
  } finally {
    draws.improvising = improvising;
  }
}

/** @type {import("./draws.js").Maker} */
function makeFiltered(filter, cursor) {
  /** @param {any} generated */
  const accepts = (generated) => {
    const verdict = filter.refinement(generated.value);
    if (typeof verdict === "boolean") return verdict;
    const type = verdict === null ? "null" : typeof verdict;
    throw new TypeError(`A filter must return true or false, but its result was of type ${type}.`);
  };
  return firstAccepted(filter.arb, cursor, accepts, MOST_REJECTIONS) ?? cursor.draws.giveUp();
}

/**
 * One choice picks among the alternatives that have any weight.
 * @type {import("./draws.js").Maker}
 */
function makeOneOf(oneof, cursor) {
  const options = optionsOf(oneof);
  const { context } = oneof;
  let index = oneof.mustGenerateFirst() ? 0 : options[0];
  if (options.length > 1 && !oneof.mustGenerateFirst()) {
    const { draws } = cursor;
    const limit = new Limit("integer", 0, options.length - 1, "option");
    limit.owner = oneof;
    const size = draws.values.length;
    index = options[draws.draw(cursor, limit, (it) => freshOption(oneof, options, it, size))];
  }
  if (index !== 0) {
    const headroom = oneof.constraints.maxDepth - context.depth - 1;
    if (headroom < context[HEADROOM]) context[HEADROOM] = headroom;
  }
  return oneof.safeGenerateForIndex(cursor, index, undefined);
}

/**
 * @param {any} oneof
 * @returns {number[]} The indexes of the alternatives that can be chosen.
 */
function optionsOf({ warbs }) {
  const options = [];
  for (let index = 0; index < warbs.length; index++) if (warbs[index].weight) options.push(index);
  return options;
}

/** @type {(oneof: any, options: number[], generator: Generator, size: number) => number} */
function freshOption(oneof, options, generator, size) {
  const { depth } = oneof.context;
  if (depth === 0 && generator.random() < 0.3) return generator.below(options.length);
  // As in fast-check, the first alternative is taken to end a recursion.
  if (depth > 0 && generator.isFull(size) && generator.random() < 0.6) return 0;
  const least = oneof.computeNegDepthBenefit();
  for (let tries = depth === 0 ? 4 : 0; ; tries--) {
    const point = least + generator.below(oneof.totalWeight - least);
    const option = options.findIndex((index) => point < oneof.cumulatedWeights[index]);
    if (tries === 0 || !generator.avoids(option)) return option;
  }
}

/**
 * Unless the length is fixed, a true choice comes before each item and a false one at the end.
 * @param {Cursor} cursor
 * @param {{element: any, least: number, most: number, label: object}} shape
 * @param {any} [context] The depth counter, which the items of a long collection raise.
 * @param {any} [unique] One of fast-check's sets.
 */
function makeItems(cursor, shape, context, unique) {
  const { element, least, most, label } = shape;
  const { draws } = cursor;
  const limit = new Limit("boolean", least, most, "more");
  const required = least > 0 ? new Limit("forced", true, true, "more") : limit;
  limit.owner = required.owner = shape;
  const shallow = context ? least + (31 - Math.clz32(most - least || 1)) : most;
  const accepts = unique && ((/** @type {any} */ item) => unique.tryAdd(item));
  /** @type {any[]} */
  const items = [];
  let length = -1;
  /** @param {Generator} generator */
  const fresh = (generator) => {
    if (length < 0) length = generator.length(least, most, draws.values.length);
    return items.length < length;
  };
  for (;;) {
    const count = items.length;
    const [at, start] = [cursor.at, draws.values.length];
    // One more item would put the earlier ones past a `maxDepth`.
    const full = count >= most || (count >= shallow && context[HEADROOM] < 1);
    if (least === most) {
      if (full) break;
    } else if (count < least) draws.draw(cursor, required);
    else if (!(full ? draws.draw(cursor, MUST_END) : draws.draw(cursor, limit, fresh))) break;
    if (count >= shallow) {
      context.depth++;
      context[HEADROOM]--;
    }
    const attempts = count < least ? MOST_REJECTIONS : MOST_DUPLICATES;
    const item = accepts
      ? firstAccepted(element, cursor, accepts, attempts)
      : element.generate(cursor, undefined);
    if (item === null) {
      if (count < least || draws.values.length !== start + 1) draws.giveUp();
      draws.rewind(start);
      cursor.at = at;
      draws.improvising++;
      draws.draw(cursor, limit, () => false);
      draws.improvising--;
      break;
    }
    items.push(item);
    if (draws.values.length > start) draws.spans.push(label, start, draws.values.length);
  }
  return items;
}

/** @type {import("./draws.js").Maker} */
function makeArray(array, cursor) {
  const { arb, minLength, maxGeneratedLength, lengthArb, depthContext: context } = array;
  const shape = { element: arb, least: minLength, most: maxGeneratedLength, label: lengthArb };
  const { depth, [HEADROOM]: headroom = Infinity } = context;
  context[HEADROOM] = Infinity;
  try {
    const items = makeItems(cursor, shape, context, array.setBuilder?.());
    return array.wrapper(items, false, undefined, 0);
  } finally {
    context.depth = depth;
    context[HEADROOM] = Math.min(headroom, context[HEADROOM]);
  }
}

/** @type {import("./draws.js").Maker} */
function makeCommands(commands, cursor) {
  const { oneCommandArb: element, lengthArb: label } = commands;
  const most = (label.generatorArbitrary ?? label).max;
  cursor.draws.hasCommands = true;
  const items = makeItems(cursor, { element, least: 0, most, label });
  commands.replayPathPosition = 0;
  return commands.buildValueFor(items, false);
}

module.exports = { makeArray, makeCommands, makeFiltered, makeOneOf };
