"use strict";
// One run of one rewritten function: its branches, loops, calls and pauses.

const { Call } = require("./calls.js");
const { isInvolved, keyOf, peek } = require("./heap.js");
const { toTruth } = require("./models/conversions.js");
const {
  decideSize,
  fill,
  isIndexed,
  isList,
  itemAt,
  itemsOf,
  takeFrom,
} = require("./models/items.js");
const { equal } = require("./models/operators.js");
const { Operations } = require("./operations.js");
const { Recording } = require("./recording.js");
const { NOTHING, attempt, decide, of, plain, run } = require("./shadows.js");
const { Variables } = require("./variables.js");
const { WrittenCall } = require("./written_calls.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */

class Frame extends Operations {
  /**
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   * @param {(number | undefined)[]} edges For a true and for a false outcome.
   * @param {import("./rewriting_expressions.js").Purpose} purpose
   */
  test(value, slot, site, edges = [], purpose = "") {
    if (!Recording.active) return value;
    const [shadow, taken] = [of(this.slots[slot], value), Boolean(value)];
    const edge = edges[Number(!taken)];
    if (purpose === "fixed" && edge !== undefined && !Variables.top.locals.size) {
      run().concrete.set(edge, null);
      return value;
    }
    const isJudged = this.isCheck || /^(?:assert|expect)/.test(Call.current?.role ?? "");
    const kind = isJudged && purpose === (taken ? "holds" : "fails") ? "assertion" : "branch";
    this.#branch(site, shadow, edge, () => toTruth(shadow), {
      kind,
      // A loop over a text leaves it free to grow.
      binding: !(purpose === "loop" && !taken && isAboutLength(shadow)),
    });
    return value;
  }

  /**
   * A `case`, in the slot after what is switched on.
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   * @param {(number | undefined)[]} edges
   */
  arm(value, slot, site, edges) {
    if (!Recording.active) return value;
    const [subject, label] = [this.slots[slot], of(this.slots[slot + 1], value)];
    const edge = edges[Number(subject.value !== value)];
    this.#branch(site, subject.live ? subject : label, edge, () => equal(subject, label), {});
    return value;
  }

  /**
   * @param {string} site
   * @param {Shadow} tested
   * @param {number | undefined} edge
   * @param {() => Shadow} truth
   * @param {import("./recording.js").Manner} manner
   */
  #branch(site, tested, edge, truth, manner) {
    const { concrete, lastLoss } = run();
    if (!tested.live) {
      if (edge !== undefined && lastLoss && !concrete.get(edge)) concrete.set(edge, lastLoss);
      return;
    }
    this.visit(site);
    attempt("if", () => {
      const { term, value } = truth();
      if (term) decide(term, value, "condition", { ...manner, edge });
    });
  }

  /**
   * What a loop goes over.
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   * @param {number[]} edges Entered, left.
   */
  loop(value, slot, site, edges) {
    const source = of(this.slots[slot], value);
    this.loops.set(site, { source, turn: 0 });
    this.compute(value, slot, site, "for", [source], () => {
      decideSize(source, edges[Number(peek(value, "length") === 0)]);
    });
    return value;
  }

  /**
   * The next item of a loop, put into a slot.
   * @param {number} slot
   * @param {string} site
   * @param {unknown[]} key Its key, if it goes over keys.
   */
  next(slot, site, ...key) {
    const loop = this.loops.get(site);
    if (!loop) return;
    const { source } = loop;
    const turn = loop.turn++;
    const item = () => {
      if (key.length) return keyOf(source.value, key[0]);
      if (isIndexed(source.value) && typeof source.value !== "string") return itemAt(source, turn);
      return (loop.items ??= itemsOf(source))?.[turn];
    };
    this.slots[slot] = (isInvolved(source) && attempt("for", item)) || NOTHING;
  }

  /**
   * @param {number} slot
   * @param {string} site
   * @param {[string, string, string]} description
   * @param {unknown} [callee]
   */
  call(slot, site, description, callee) {
    return (Call.current = new WrittenCall(this, slot, site, description, callee));
  }

  /** A `catch` has begun, so the calls that were under way inside its `try` are over. */
  caught() {
    const { current } = Call;
    if (!Recording.active || current === this.caller) return;
    if (current instanceof WrittenCall) current.abandon();
    Call.current = this.caller;
  }

  /**
   * Other code runs during an `await` or a `yield`.
   * @param {number} slot
   */
  pause(slot) {
    const { current } = Call;
    return (/** @type {unknown} */ value) => {
      Call.current = current;
      const awaited = this.slots[slot];
      const pool = Object.is(awaited?.value, value) ? [awaited] : Call.settled.toReversed();
      if (isList(value) && pool.length && pool[0] !== awaited && !isInvolved(plain(value))) {
        attempt("await", () =>
          fill(
            value,
            Array.from(value, (each) => takeFrom(pool, each)),
          ),
        );
      }
      this.slots[slot] = takeFrom(pool, value);
      return value;
    };
  }

  /** @param {unknown} value @param {number} slot */
  yield(value, slot) {
    this.caller?.yields.push(of(this.slots[slot], value));
    return value;
  }
}

/**
 * Whether it compares a text's length with something.
 * @param {Shadow} truth
 */
function isAboutLength({ term }) {
  const { definitions } = run();
  const operands = term ? definitions[term.index].slice(1) : [];
  return operands.some((operand) => definitions[Number(operand)]?.[0] === "length");
}

module.exports = { Frame };
