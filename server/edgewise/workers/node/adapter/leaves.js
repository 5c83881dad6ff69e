"use strict";
// Makes fast-check's arbitraries draw typed choices when they are given a Cursor. With any other
// `Random` they are unchanged. Load this before fast-check.
//
// `Draws.make` is told one of these kinds:
//   integer, bigint, float, boolean, string   the value is the last choice
//   date                                      the last choice is its time
//   constant                                  the last choice, if there are several, is its index
//   tuple, array, subarray, commands, oneof, filter, map, chain

const { nextFloat } = require("../generation/floats.js");
const { Limit } = require("../generation/limits.js");
const { Cursor } = require("./cursor.js");
const { onClass, onFunction } = require("./patching.js");
const { lend } = require("./snapshots.js");
const { makeArray, makeCommands, makeFiltered, makeOneOf } = require("./structures.js");
const { unitsOf } = require("./units.js");

/** @typedef {import("./draws.js").Maker} Maker */
/** @typedef {{kind: string, maker: Maker}} Leaf */

/** On a mapped arbitrary: the Leaf that stands in for it, or null. */
const LEAF = Symbol("leaf");
const STRING_MAPPERS = ["patternsToStringMapper", "codePointsToStringMapper"];
const LARGEST_SINGLE = 2 ** 128 - 2 ** 104;

/**
 * What fast-check calls a Value. Without a context, its shrinker works back from the value.
 * @type {(value: unknown, context?: unknown) => unknown}
 */
function valueOf(value, context) {
  return { value_: value, context, hasToBeCloned: false, readOnce: false, value };
}

/** The context of a mapped array of characters, worked out only if the string is shrunk. */
class StringContext {
  /**
   * @param {string} text
   * @param {Map<string, unknown>} contexts
   */
  constructor(text, contexts) {
    this.text = text;
    this.contexts = contexts;
  }

  get originalValue() {
    return [...this.text];
  }

  get originalContext() {
    const itemsContexts = this.originalValue.map((character) => this.contexts.get(character));
    return { shrunkOnce: false, lengthContext: undefined, itemsContexts, startIndex: 0 };
  }
}

/** @type {(mapped: any, makeMapped: Maker) => Leaf | null} */
function recognise({ mapper, arb }, makeMapped) {
  if (mapper.name === "booleanMapper" && arb.min === 0 && arb.max === 1) {
    return { kind: "boolean", maker: (_, cursor) => valueOf(cursor.nextBoolean()) };
  }
  const units = STRING_MAPPERS.includes(mapper.name) && arb.lengthArb && unitsOf(arb.arb);
  if (!units) return null;
  const limit = new Limit("string", arb.minLength, arb.maxGeneratedLength);
  limit.alphabet = units.alphabet;
  /** @type {Maker} */
  const maker = (_, cursor) => {
    const text = cursor.draw(limit);
    return valueOf(text, new StringContext(text, units.contexts));
  };
  if (units.whole) return { kind: "string", maker };
  // Units of several code points can only be drawn one by one.
  return {
    kind: "map",
    maker: (mapped, cursor) =>
      cursor.nextBoolean()
        ? cursor.draws.make("string", limit, maker, cursor)
        : makeMapped(mapped, cursor),
  };
}

/** @param {boolean} single */
function drawingFloats(single) {
  return (/** @type {Function} */ original) => (/** @type {any} */ constraints) => {
    const arbitrary = original(constraints);
    const largest = single ? LARGEST_SINGLE : Number.MAX_VALUE;
    const bound = constraints.noDefaultInfinity ? largest : Infinity;
    const { min = -bound, max = bound, minExcluded, maxExcluded, noNaN } = constraints;
    const low = minExcluded ? nextFloat(min, 1, single) : min;
    const high = maxExcluded ? nextFloat(max, -1, single) : max;
    const limit = new Limit("float", low, high, single ? "single" : "");
    limit.allowsNaN = !noNaN;
    /** @type {Maker} */
    const maker = (_, cursor) => valueOf(cursor.draw(limit));
    arbitrary[LEAF] = { kind: "float", maker };
    return arbitrary;
  };
}

onFunction("anyDouble", drawingFloats(false));
onFunction("anyFloat", drawingFloats(true));

onFunction("date", (original) => (/** @type {unknown} */ constraints) => {
  const arbitrary = original(constraints);
  const limit = new Limit("integer", arbitrary.arb.min, arbitrary.arb.max, "time");
  /** @type {Maker} */
  const maker = ({ mapper }, cursor) => {
    const time = cursor.draw(limit);
    return valueOf(mapper(time), { originalValue: time, originalContext: undefined });
  };
  arbitrary[LEAF] = { kind: "date", maker };
  return arbitrary;
});

/**
 * @param {string} name A class of fast-check's.
 * @param {string} kind
 * @param {(own: Maker) => Maker} replace Is given the class's own way to generate.
 */
function route(name, kind, replace = (own) => own) {
  onClass(name, ({ prototype }) => {
    const original = prototype.generate;
    const maker = replace((arbitrary, cursor) => original.call(arbitrary, cursor, undefined));
    prototype.generate = function (/** @type {unknown} */ random, /** @type {unknown} */ bias) {
      if (!(random instanceof Cursor)) return original.call(this, random, bias);
      if (kind === "map" && this[LEAF] === undefined) this[LEAF] = recognise(this, maker);
      const leaf = kind === "map" ? this[LEAF] : null;
      return random.draws.make(leaf?.kind ?? kind, this, leaf?.maker ?? maker, random);
    };
  });
}

route("IntegerArbitrary", "integer", () => ({ min, max }, cursor) => {
  return valueOf(cursor.draw(new Limit("integer", min, max)));
});
route("BigIntArbitrary", "bigint");
route("ConstantArbitrary", "constant", (own) => (constant, cursor) => {
  const { values } = constant;
  const index =
    values.length > 1 ? cursor.draw(new Limit("integer", 0, values.length - 1, "index")) : 0;
  const value = values[index];
  if (Object(value) !== value) return valueOf(value, index);
  lend(value);
  // fast-check has its own way with objects that can clone themselves.
  return own(constant, /** @type {any} */ ({ nextInt: () => index }));
});
route("SubarrayArbitrary", "subarray", (own) => (subarray, cursor) => {
  const generated = own(subarray, cursor);
  generated.value_.forEach(lend);
  return generated;
});
route("TupleArbitrary", "tuple");
route("MapArbitrary", "map");
route("ChainArbitrary", "chain");
route("FilterArbitrary", "filter", () => makeFiltered);
route("FrequencyArbitrary", "oneof", () => makeOneOf);
route("ArrayArbitrary", "array", () => makeArray);
route("CommandsArbitrary", "commands", () => makeCommands);
