"use strict";
// The shadows of one running function's parameters, variables and result.

const { follow } = require("./bindings.js");
const { Call, settle } = require("./calls.js");
const { isInvolved, keep } = require("./heap.js");
const { OFFERS } = require("./models/index.js");
const { fill, listOf } = require("./models/items.js");
const { writeMember } = require("./models/lookups.js");
const { Recording } = require("./recording.js");
const { NOTHING, attempt, decide, isObject, of, run } = require("./shadows.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */
/** @typedef {import("./bindings.js").Path} Path */

/**
 * A variable with its owner, or a member whose object and key are in a slot and the next. A null
 * owner is the running function.
 * @typedef {[Variables | number | null, string, ...Path]} Target
 */

class Variables {
  /** Owns the variables outside every function. */
  static top = new Variables("");
  /** @type {Variables} The last to have been entered or to have evaluated anything. */
  static running = Variables.top;
  /** @type {Shadow | null} What a getter has just returned. */
  static #got = null;

  /** @type {Shadow[]} */
  slots = [];
  /** @type {Map<string, Shadow>} Blocks share their function's names: values tell them apart. */
  locals = new Map();
  /** @type {Map<string, {source: Shadow, turn: number, items?: Shadow[] | null}>} */
  loops = new Map();
  /** @type {Shadow[]} */
  parameters = [];
  /** What the last `expect` was given. */
  subject = NOTHING;
  result = NOTHING;
  /** @type {Call | null} */
  caller = null;
  turn = 0;
  kind = "";
  /** @type {unknown} */
  receiver;

  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }

  get top() {
    return Variables.top;
  }

  get isCheck() {
    return this.caller?.role === "check" && this.turn === 0;
  }

  static takeGot() {
    const got = Variables.#got;
    Variables.#got = null;
    return got;
  }

  /**
   * @param {"" | "async" | "generator" | "accessor"} kind
   * @param {Target[]} targets Their paths start at the list of arguments.
   * @param {unknown[]} values Of the parameters that are plain names.
   * @param {any} [all] Its `arguments`, if it uses them.
   * @param {unknown} [receiver] Its `this`, if it could be a `toString` or a `valueOf`.
   */
  enter(kind, targets, values, all, receiver) {
    [this.kind, this.receiver] = [kind, receiver];
    Variables.running = this;
    const caller = (kind === "generator" && Call.unstarted) || Call.current;
    if (!Recording.active || !caller || kind === "accessor") return this;
    if (kind === "generator") Call.unstarted = null;
    // An object that is converted inside a callback is not the next callback.
    if (isObject(receiver) && caller.returns.length && OFFERS.has(caller.name)) return this;
    this.caller = caller;
    this.turn = caller.returns.push(NOTHING) - 1;
    if (this.isCheck) caller.memory = namesOf(targets);
    if (!targets.length && !all) return this;
    attempt(caller.label, () => {
      this.parameters = Array.from(caller.offer(this.turn, values), (each) => each ?? NOTHING);
      if (!this.parameters.some(isInvolved)) return;
      if (all) fill(all, this.parameters);
      this.#assign(listOf(this.parameters), targets);
    });
    return this;
  }

  /** @param {string} site */
  visit(site) {
    const recording = run();
    recording.site = `${this.path}:${site}`;
    recording.inPrecondition = Boolean(Call.current?.inPrecondition);
  }

  /**
   * Runs a model, if any operand may depend on the input, and puts its result into the slot.
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   * @param {string} name
   * @param {Shadow[]} operands
   * @param {() => Shadow | null | void} model
   */
  compute(value, slot, site, name, operands, model) {
    const isNeeded = Recording.active !== null && operands.some(isInvolved);
    if (isNeeded) this.visit(site);
    this.slots[slot] = of(isNeeded ? attempt(name, model) : null, value);
    return value;
  }

  /** @param {unknown} value @param {number} slot @param {Variables} owner @param {string} name */
  read(value, slot, owner, name) {
    Variables.running = this;
    this.slots[slot] = of(owner.locals.get(name), value);
    return value;
  }

  /** @param {unknown} value @param {number} slot @param {Variables} owner @param {string} name */
  write(value, slot, owner, name) {
    owner.locals.set(name, (this.slots[slot] = of(this.slots[slot], value)));
    return value;
  }

  /**
   * Gives the parts of what is in the slot to a pattern's targets.
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   * @param {Target[]} targets
   */
  unpack(value, slot, site, targets) {
    const whole = this.slots[slot] ?? NOTHING;
    for (const [owner, name] of targets) if (owner instanceof Variables) owner.locals.delete(name);
    this.compute(value, slot, site, "{…} =", [whole], () => this.#assign(whole, targets));
    return value;
  }

  /** @param {Shadow} whole @param {Target[]} targets */
  #assign(whole, targets) {
    const parts = targets.map(([, , ...path]) => follow(whole, path));
    targets.forEach(([given, name], index) => {
      if (typeof given === "number")
        return writeMember(this.slots[given], this.slots[given + 1], parts[index]);
      (given ?? this).locals.set(name, parts[index]);
    });
  }

  /**
   * A constructor's parameters that are also its fields.
   * @param {object} instance
   * @param {string[]} names
   */
  assignFields(instance, names) {
    if (!Recording.active) return;
    for (const name of names) keep(instance, name, this.locals.get(name) ?? NOTHING);
  }

  /** @param {unknown} value @param {number} slot @param {string} site */
  leave(value, slot, site) {
    const { caller } = this;
    const shadow = (this.result = of(this.slots[slot], value));
    Variables.running = this;
    if (this.kind === "accessor") Variables.#got = shadow.live ? shadow : null;
    if (isObject(this.receiver)) Recording.active?.primitives.set(this.receiver, shadow);
    if (!caller || !Recording.active) return value;
    caller.returns[this.turn] = shadow;
    if (this.kind === "async" || caller.role === "check") settle(shadow);
    if (shadow.term && typeof value === "boolean" && (this.isCheck || caller.label === "filter")) {
      this.visit(site);
      decide(shadow.term, value, "result", { kind: this.isCheck ? "assertion" : "precondition" });
    }
    return value;
  }
}

/**
 * The names of the parameters that are plain names, by position.
 * @param {Target[]} targets
 */
function namesOf(targets) {
  /** @type {string[]} */
  const names = [];
  for (const [, name, at, ...deeper] of targets)
    if (typeof at === "number" && !deeper.length) names[at] = name;
  return names;
}

module.exports = { Variables };
