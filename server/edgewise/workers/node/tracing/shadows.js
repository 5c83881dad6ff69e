"use strict";
// A shadow travels beside a value, never in place of it, and says how it depends on the input.

const { Recording, Term } = require("./recording.js");

const MAX_TEXT = 4096;
const MAX_INTEGER = 1n << 65_536n;
/** Thrown by a model that does not cover its arguments. */
const OPAQUE = new Error("There is no model for this.");

/** @typedef {Shadow | Term | import("../choices.js").Choice} Operand */

class Shadow {
  /** @type {Term | null} */
  term = null;
  /** @type {Recording | null} */
  recording = null;
  /** A number whose term is an integer, as those of bigints and of most safe integers are. */
  integral = false;
  /** For any input, a number or a text's length lies between these, if both are finite. */
  low = -Infinity;
  high = Infinity;
  /** @type {Shadow[] | null} What a text was joined from, or the two sides of a quotient. */
  parts = null;
  /** @type {Shadow | null} The number that a text spells in base ten, or a code's character. */
  source = null;
  /** A text that is nothing but digits, for any input that keeps the path. */
  isDigits = false;
  /** Its value is a likeness of an object that the real code makes out of sight. */
  standsIn = false;

  /** @param {any} value */
  constructor(value) {
    this.value = value;
  }

  /** Whether it depends on the input of the run that is being recorded. */
  get live() {
    return this.term !== null && this.recording === Recording.active;
  }
}

/** @param {unknown} value */
function plain(value) {
  const shadow = new Shadow(value);
  if (typeof value === "number" || typeof value === "bigint") {
    shadow.integral = typeof value === "bigint" || Number.isSafeInteger(value);
    shadow.low = shadow.high = Number(value);
  }
  return shadow;
}

/**
 * The object that turns up in its place takes on the shadows of its contents.
 * @param {object} likeness
 */
const standIn = (likeness) => Object.assign(plain(likeness), { standsIn: true });

const NOTHING = plain(undefined);

/**
 * The shadow, if it is this value's and not left over from another run.
 * @param {Shadow | null | void} shadow
 * @param {unknown} value
 */
function of(shadow, value) {
  const fields = shadow?.standsIn && isObject(value) && Recording.active?.fields;
  if (fields && !fields.has(value) && fields.has(shadow.value))
    fields.set(value, new Map(fields.get(shadow.value)));
  const fits = shadow && Object.is(shadow.value, value) && (shadow.term === null || shadow.live);
  return fits ? shadow : plain(value);
}

const run = () => /** @type {Recording} */ (Recording.active);

/** @param {Operand} operand A safe integer becomes an integer, and any other number a float. */
function termOf(operand) {
  if (operand instanceof Term) return operand;
  if (operand instanceof Shadow && operand.live) return /** @type {Term} */ (operand.term);
  const value = operand instanceof Shadow ? operand.value : operand;
  if (!isScalar(value) || value.length > MAX_TEXT) throw OPAQUE;
  return run().constant(Number.isSafeInteger(value) ? BigInt(value) : value);
}

/** @type {(name: string, ...operands: Operand[]) => Term} */
const term = (name, ...operands) => run().term(name, operands.map(termOf));

/** @param {unknown} value */
const isScalar = (value) => ["boolean", "number", "bigint", "string"].includes(typeof value);

/** @type {(value: unknown) => value is Record<any, any>} */
const isObject = (value) => Object(value) === value;

/** @param {unknown} value @param {Term} meaning */
function derived(value, meaning) {
  if (meaning.constant) return plain(value);
  if (typeof value === "string" && value.length > MAX_TEXT) throw OPAQUE;
  if (typeof value === "bigint" && (value > MAX_INTEGER || -value > MAX_INTEGER)) throw OPAQUE;
  const shadow = new Shadow(value);
  shadow.term = meaning;
  shadow.recording = Recording.active;
  return shadow;
}

/** @param {number} value @param {Term} meaning */
function float(value, meaning, low = -Infinity, high = Infinity) {
  const shadow = derived(value, meaning);
  const isBounded = low <= high;
  if (shadow.term && isBounded) [shadow.low, shadow.high] = [low, high];
  return shadow;
}

/** @param {number | bigint} value @param {Term} meaning */
function integer(value, meaning, low = -Infinity, high = Infinity) {
  const shadow = float(/** @type {number} */ (value), meaning, low, high);
  if (shadow.term) shadow.integral = true;
  return shadow;
}

/**
 * A length of, or a place in, a text or collection.
 * @param {number} value
 * @param {Term} meaning
 */
const size = (value, meaning, low = 0) => integer(value, meaning, low, MAX_TEXT);

/**
 * @param {Term} condition
 * @param {boolean} taken
 * @param {string} what
 * @param {import("./recording.js").Manner} [manner]
 */
function decide(condition, taken, what, manner) {
  run().decide(condition, taken, what, manner);
  return taken;
}

/**
 * The value of something that a model cannot let vary, such as a place. That it stays is a decision.
 * @param {Shadow | undefined} given
 */
function pinned(given) {
  if (given?.live) decide(term("eq", given, given.value), true, "same value");
  return given?.value;
}

/**
 * Gives the generator the constants that input was compared with.
 * @param {Shadow[]} shadows
 */
function suggest(...shadows) {
  for (const { live, value } of shadows) {
    if (live || !isScalar(value) || typeof value === "boolean" || value === "") continue;
    run().suggest(Number.isSafeInteger(value) ? BigInt(value) : value);
  }
}

/**
 * Runs a model. Whatever goes wrong in it, the user's code carries on, and the loss is named.
 * @template Result
 * @param {string} name
 * @param {() => Result} model
 */
function attempt(name, model) {
  const recording = Recording.active;
  recording?.step();
  try {
    return Recording.active ? model() : undefined;
  } catch {
    recording?.lose(name);
  }
}

module.exports = {
  MAX_TEXT,
  NOTHING,
  OPAQUE,
  Shadow,
  attempt,
  decide,
  derived,
  float,
  integer,
  isObject,
  isScalar,
  of,
  pinned,
  plain,
  run,
  size,
  standIn,
  suggest,
  term,
  termOf,
};
