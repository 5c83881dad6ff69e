"use strict";
// The calls that stand in rewritten code, assertions among them.

const { Call } = require("./calls.js");
const { isInvolved, peek } = require("./heap.js");
const { conditionOf } = require("./models/assertions.js");
const { decideAcceptance } = require("./models/grammars.js");
const { Recording } = require("./recording.js");
const { NOTHING, attempt, decide, isObject, of } = require("./shadows.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */
/** @typedef {import("./calls.js").Role} Role */

/** @param {string} matcher @param {Shadow[]} operands */
function recordAssertion(matcher, operands) {
  if (!operands.some(isInvolved)) return;
  const { term: condition, value } = conditionOf(matcher, operands);
  if (condition) decide(condition, value, "assertion", { kind: "assertion" });
}

/** A call in rewritten code. Its frame holds the receiver, the method's name, then the arguments. */
class WrittenCall extends Call {
  #isResolved = false;

  /**
   * @param {import("./frames.js").Frame} frame
   * @param {number} slot
   * @param {string} site
   * @param {[Role, string, string]} description Its role, its label, and a letter for each
   * argument: "s" if it is spread.
   * @param {unknown} callee Unless it is a method.
   */
  constructor(frame, slot, site, [role, label, shape], callee) {
    super(role, label);
    this.frame = frame;
    this.slot = slot;
    this.site = site;
    this.shape = shape;
    this.callee = callee;
    frame.slots[slot] = frame.slots[slot + 1] = NOTHING;
  }

  resolve() {
    if (this.#isResolved) return;
    this.#isResolved = true;
    const { slots } = this.frame;
    const [self, key] = [slots[this.slot], slots[this.slot + 1]];
    const args = [...this.shape].flatMap((letter, index) => {
      const given = slots[this.slot + 2 + index] ?? NOTHING;
      return letter === "s" ? this.frame.spread(given) : given;
    });
    const [holder, name] =
      this.role === "new" ? [this.result, "constructor"] : [self.value, key.value];
    this.aim(this.callee ?? (isObject(name) ? null : peek(holder, name)), self, args);
  }

  /** It has thrown, or one of its arguments has. */
  abandon() {
    this.frame.visit(this.site);
    attempt(this.label, () => {
      this.resolve();
      decideAcceptance(this, false);
    });
  }

  /** @param {unknown} result */
  end(result) {
    const { frame, role, parent } = this;
    const [kind, matcher] = role.split(" ");
    if (Recording.active) frame.visit(this.site);
    const shadow = attempt(this.label, () => {
      // An optional chain that was cut short has evaluated no argument.
      const [self, key] = frame.slots.slice(this.slot, this.slot + 2);
      if (key.value !== undefined && (self.value === null || self.value === undefined)) return;
      if (kind !== "expect" && (!matcher || this.returns.length)) return this.conclude(result);
      this.resolve();
      if (kind === "assert") return recordAssertion(matcher, this.args);
      if (kind === "matcher") return recordAssertion(matcher, [frame.subject, ...this.args]);
      frame.subject = this.args[0] ?? NOTHING;
      // Chai asserts some things by reading a property, which is no call.
      if (typeof frame.subject.value === "boolean") recordAssertion("ok", [frame.subject]);
    });
    Call.current = parent;
    frame.slots[this.slot] = of(shadow, result);
    return result;
  }
}

module.exports = { WrittenCall };
