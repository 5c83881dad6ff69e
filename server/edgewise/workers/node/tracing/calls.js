"use strict";
// One call: it hands its arguments' shadows to whatever it enters, and finds its result's.

const { isGeneratorObject } = require("node:util").types;
const { echo } = require("./echoes.js");
const { isInvolved, peek } = require("./heap.js");
const { toTruth } = require("./models/conversions.js");
const { decideAcceptance } = require("./models/grammars.js");
const { OFFERS, modelOf, nameOf } = require("./models/index.js");
const { allItems, isList, itemsOf, noteItems, takeFrom } = require("./models/items.js");
const { NOTHING, OPAQUE, decide, isObject, of, plain, run } = require("./shadows.js");

const MOST_SETTLED = 32;
/** They take input without anything coming of it. */
const SINKS =
  /^(?:console\.|(?:new )?(?:\w+\.)?\w*Error$|(?:new )?Promise\b|Object\.(?:define|setProto|create))|\.(?:then|catch|finally|bind)$/;

/** @typedef {import("./shadows.js").Shadow} Shadow */
/** @typedef {Record<string, (call: Call) => Shadow | null | void>} Models */
/** @typedef {Record<string, (call: Call, turn: number) => Shadow[]>} Offers A callback's arguments. */

/**
 * What the source says that a call is. An assertion's role is "assert" or "matcher", then a space
 * and the matcher's name. "check" and "generator" stand for calls that fast-check makes.
 * @typedef {string} Role
 */

class Call {
  /** @type {Call | null} The innermost call that has begun and not ended. */
  static current = null;
  /** @type {Call | null} A generator's body runs only after the call that made it has ended. */
  static unstarted = null;
  /** @type {Shadow[]} What asynchronous work has lately come to. Promises are followed by value. */
  static settled = [];

  /** The name of its model, if it calls a built-in function. */
  name = "";
  self = NOTHING;
  /** @type {Shadow[]} */
  args = [];
  /** @type {Shadow[]} What each traced function that it entered returned. */
  returns = [];
  /** @type {Shadow[]} */
  yields = [];
  /** @type {any} */
  result;
  /** @type {any} For its model to keep between callbacks. */
  memory;

  /** @param {Role} role @param {string} label The callee's source, which names a loss. */
  constructor(role, label) {
    this.role = role;
    this.label = label;
    this.parent = Call.current;
    /** @type {boolean} */
    this.inPrecondition =
      role === "pre" || role === "generator" || Boolean(this.parent?.inPrecondition);
  }

  /** Sets `name`, `self` and `args`, once the arguments have been evaluated. */
  resolve() {}

  /** @param {unknown} callee @param {Shadow} self @param {Shadow[]} args */
  aim(callee, self, args) {
    const isRelay =
      typeof self.value === "function" && ["call", "apply"].includes(nameOf(callee, null));
    if (isRelay) {
      const rest =
        peek(callee, "name") === "call" ? args.slice(1) : args[1]?.value ? allItems(args[1]) : [];
      [callee, self, args] = [self.value, args[0] ?? NOTHING, rest];
    }
    [this.name, this.self, this.args] = [
      nameOf(callee, self.value, this.role === "new"),
      self,
      args,
    ];
    return this;
  }

  /**
   * The shadows for a traced function that is being entered.
   * @param {unknown[]} values Of its parameters, where those are plain names.
   */
  offer(turn = 0, values = []) {
    this.resolve();
    const offered = OFFERS.get(this.name)?.(this, turn);
    if (offered) return offered;
    const args = [...this.args];
    const isInPlace = (/** @type {unknown} */ value, /** @type {number} */ index) =>
      value === undefined || isObject(value) || Object.is(value, args[index]?.value);
    if (!this.name && values.every(isInPlace)) return args;
    // A library, a sort or a promise is calling back with values that it was given.
    const holders = [this.self, ...args].filter((each) => isList(each.value) && isInvolved(each));
    const pool = [
      ...holders.flatMap((each) => itemsOf(each) ?? []),
      ...args,
      ...Call.settled.toReversed(),
    ];
    return values.map((value, index) =>
      !this.name && isInPlace(value, index) ? args[index] : takeFrom(pool, value),
    );
  }

  /**
   * What a callback returned for each item. A built-in function stands for its model.
   * @param {Shadow[]} items
   */
  results(items, callback = this.args[0]) {
    if (this.returns.length || !items.length) return this.returns;
    const given = (/** @type {Shadow} */ item, /** @type {number} */ index) =>
      peek(callback.value, "length") > 1 ? [item, plain(index)] : [item];
    return items.map((item, index) => applyModel(callback.value, given(item, index)));
  }

  /** @param {unknown} result @returns {Shadow | null | void} */
  conclude(result) {
    this.result = result;
    this.resolve();
    const { name, args, returns, role } = this;
    if (isGeneratorObject(result) && !returns.length) {
      Call.unstarted = this;
      return noteItems(/** @type {object} */ (result), this.yields);
    }
    const model = modelOf(name);
    if (returns.length && !model) return returns.findLast((each) => Object.is(each.value, result));
    if (
      role === "pre" ||
      !(isInvolved(this.self) || args.some(isInvolved) || returns.some(isInvolved))
    )
      return;
    if (role === "arbitrary") return void run().notes.set(result, { args });
    if (name === "resolve") return settle(args[0]);
    decideAcceptance(this, true);
    if (model) return model(this);
    if (!SINKS.test(this.label)) return this.#lose();
  }

  #lose() {
    run().lose(this.label);
    for (const { live, value, term: condition } of this.args) {
      if (live && condition && typeof value === "boolean") decide(condition, value, "argument");
    }
    return echo(this.result, [this.self, ...this.args]);
  }
}

/** @param {Shadow} shadow */
function settle(shadow) {
  if (shadow.live && Call.settled.push(shadow) > MOST_SETTLED) Call.settled.shift();
}

/**
 * Calls a built-in function again, which is harmless if it has a model and takes no object.
 * @param {any} callee
 * @param {Shadow[]} args
 */
function applyModel(callee, args) {
  const call = new Call("", "").aim(callee, NOTHING, args);
  const model = modelOf(call.name);
  if (call.name === "Boolean") return toTruth(args[0]);
  if (!model || args.some(({ value }) => isObject(value))) throw OPAQUE;
  call.result = callee(...args.map(({ value }) => value));
  return of(args[0].live ? model(call) : null, call.result);
}

module.exports = { Call, applyModel, settle };
