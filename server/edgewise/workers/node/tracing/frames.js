"use strict";
// What rewritten code calls. Each method returns the real value that it was given, and leaves that
// value's shadow in a numbered slot; an operation's operands are in its own slot and the next.

const { isRegExp } = require("node:util").types;
const { Call, WrittenCall } = require("./calls.js");
const { copyFields, isInvolved, keep, keepKey, keyOf, kept, peek } = require("./heap.js");
const { hasProperty } = require("./models/collections.js");
const { toText, toTruth } = require("./models/conversions.js");
const {
  allItems,
  decideSize,
  fill,
  isIndexed,
  itemAt,
  itemsOf,
  sizeOf,
  takeFrom,
} = require("./models/items.js");
const { readMember, writeMember } = require("./models/lookups.js");
const { binary, equal, unary } = require("./models/operators.js");
const { noteStart } = require("./models/regexes.js");
const { concatenate } = require("./models/ropes.js");
const { Recording } = require("./recording.js");
const { NOTHING, attempt, decide, isObject, of, plain, run } = require("./shadows.js");
const { Variables } = require("./variables.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */

/** One run of one function. Every value is passed first, so that it is evaluated first. */
class Frame extends Variables {
  /** @param {unknown} value @param {number} slot */
  plain(value, slot) {
    this.slots[slot] = plain(value);
    return value;
  }

  /** @param {unknown} value @param {number} slot @param {string} site @param {string} operator */
  binary(value, slot, site, operator) {
    const [left, right] = [this.slots[slot], this.slots[slot + 1]];
    return this.compute(value, slot, site, operator, [left, right], () =>
      operator === "in" ? hasProperty(left, right) : binary(operator, value, left, right),
    );
  }

  /** @param {unknown} value @param {number} slot @param {string} site @param {string} operator */
  unary(value, slot, site, operator) {
    const operand = this.slots[slot];
    return this.compute(value, slot, site, operator, [operand], () =>
      unary(operator, value, operand),
    );
  }

  /** @param {string} value @param {number} slot @param {string} site @param {string[]} texts */
  template(value, slot, site, texts) {
    const holes = this.slots.slice(slot, slot + texts.length - 1);
    const pieces = () =>
      texts.flatMap((text, at) => [plain(text), ...holes.slice(at, at + 1).map(toText)]);
    return this.compute(value, slot, site, "a template", holes, () => concatenate(pieces()));
  }

  /** @param {unknown[]} value @param {number} slot @param {string} site @param {string} shape */
  array(value, slot, site, shape) {
    const given = this.slots.slice(slot, slot + shape.length);
    return this.compute(value, slot, site, "a spread", given, () => {
      const isCopy = shape === "s" && isIndexed(given[0].value);
      if (isCopy) return fill(value, itemsOf(given[0]) ?? [], sizeOf(given[0]));
      fill(
        value,
        given.flatMap((each, at) => (shape[at] === "s" ? this.spread(each) : each)),
      );
    });
  }

  /** @param {Shadow} given */
  spread(given) {
    return isInvolved(given) || isIndexed(given.value) ? allItems(given) : (itemsOf(given) ?? []);
  }

  /**
   * @param {object} value
   * @param {number} slot
   * @param {string} site
   * @param {(string | boolean)[]} keys For each slot: true for a spread, false for a computed key
   * and for the value after it, or else the property's name.
   */
  object(value, slot, site, keys) {
    const given = this.slots.slice(slot, slot + keys.length);
    return this.compute(value, slot, site, "an object", given, () => {
      for (let at = 0; at < keys.length; at++) {
        if (keys[at] === true) copyFields(given[at].value, value);
        else if (keys[at] === false) keepKey(value, given[at++]);
        if (keys[at] !== true)
          keep(value, keys[at] === false ? given[at - 1].value : keys[at], given[at]);
      }
    });
  }

  /** An object whose named member comes next. @param {unknown} value @param {number} slot @param {string} key */
  named(value, slot, key) {
    this.slots[slot] = of(this.slots[slot], value);
    this.slots[slot + 1] = plain(key);
    if (Recording.active && isRegExp(value)) noteStart(value);
    return value;
  }

  /** @param {unknown} value @param {number} slot @param {string} site */
  member(value, slot, site) {
    const [holder, key] = [this.slots[slot], this.slots[slot + 1] ?? NOTHING];
    const got = Variables.takeGot();
    if (got) this.slots[slot] = of(got, value);
    else
      this.compute(value, slot, site, "a lookup", [holder, key], () =>
        readMember(holder, key, value),
      );
    return value;
  }

  /** Reads the member that is about to be changed. @param {number} slot @param {string} site @param {unknown[]} known Its value, if private. */
  aim(slot, site, ...known) {
    const [holder, key] = [this.slots[slot], this.slots[slot + 1]];
    const value = known.length || isObject(key.value) ? known[0] : peek(holder.value, key.value);
    this.compute(value, slot + 2, site, "a lookup", [holder, key], () =>
      readMember(holder, key, value),
    );
  }

  /** A member has been given the value in the slot after its key. @param {unknown} value @param {number} slot @param {string} site */
  store(value, slot, site) {
    const [holder, key, given] = [
      this.slots[slot],
      this.slots[slot + 1],
      of(this.slots[slot + 2], value),
    ];
    this.compute(value, slot, site, "a store", [holder, key, given], () =>
      writeMember(holder, key, given),
    );
    this.slots[slot] = given;
    return value;
  }

  /**
   * `++` or `--`, of a variable or else of the member in this slot and the next.
   * @param {any} value
   * @param {number} slot
   * @param {string} site
   * @param {string} form Such as "++x" or "x--".
   * @param {Variables} [owner]
   */
  step(value, slot, site, form, owner, name = "") {
    const [operator, one] = [form[1], typeof value === "bigint" ? 1n : 1];
    const change = /** @type {any} */ (operator === "+" ? one : -one);
    const [before, after] = form[0] === "x" ? [value, value + change] : [value - change, value];
    const old = of(
      owner ? owner.locals.get(name) : kept(this.slots[slot].value, this.slots[slot + 1].value),
      before,
    );
    this.compute(after, slot + 2, site, operator, [old], () =>
      binary(operator, after, old, plain(one)),
    );
    const now = this.slots[slot + 2];
    if (owner) owner.locals.set(name, now);
    else this.store(after, slot, site);
    this.slots[slot] = form[0] === "x" ? old : now;
    return value;
  }

  /**
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   * @param {(number | undefined)[]} edges For a true and for a false outcome.
   * @param {"" | "loop" | "holds" | "fails"} purpose The last two give the outcome that an
   * assertion, or the check itself, may need.
   */
  test(value, slot, site, edges = [], purpose = "") {
    if (!Recording.active) return value;
    const [shadow, taken] = [of(this.slots[slot], value), Boolean(value)];
    const isJudged = this.isCheck || /^(?:assert|expect)/.test(Call.current?.role ?? "");
    const kind = isJudged && purpose === (taken ? "holds" : "fails") ? "assertion" : "branch";
    this.#branch(site, shadow, edges[Number(!taken)], () => toTruth(shadow), {
      kind,
      // A loop over a text leaves it free to grow.
      binding: !(purpose === "loop" && !taken && isAboutLength(shadow)),
    });
    return value;
  }

  /** A `case`, in the slot after what is switched on. @param {unknown} value @param {number} slot @param {string} site @param {(number | undefined)[]} edges */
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
    if (!tested.live)
      return edge === undefined || concrete.set(edge, concrete.get(edge) ?? lastLoss);
    this.visit(site);
    attempt("a condition", () => {
      const { term, value } = truth();
      if (term) decide(term, value, "condition", { ...manner, edge });
    });
  }

  /** What a loop goes over. @param {unknown} value @param {number} slot @param {string} site @param {number[]} edges Entered, left. */
  loop(value, slot, site, edges) {
    const source = of(this.slots[slot], value);
    this.loops.set(site, { source, turn: 0 });
    this.compute(value, slot, site, "a loop", [source], () => {
      decideSize(source, edges[Number(peek(value, "length") === 0)]);
    });
    return value;
  }

  /** The next item of a loop, put into a slot. @param {number} slot @param {string} site @param {unknown[]} key Its key, if it goes over keys. */
  next(slot, site, ...key) {
    const loop = this.loops.get(site);
    if (!loop) return;
    const { source } = loop;
    const turn = loop.turn++;
    const item = () => {
      if (key.length) return keyOf(source.value, key[0]);
      if (isIndexed(source.value)) return itemAt(source, turn);
      return (loop.items ??= itemsOf(source))?.[turn];
    };
    this.slots[slot] = (isInvolved(source) && attempt("a loop", item)) || NOTHING;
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

  /** Other code runs during an `await` or a `yield`. @param {number} slot */
  pause(slot) {
    const { current } = Call;
    return (/** @type {unknown} */ value) => {
      Call.current = current;
      const awaited = this.slots[slot];
      const pool = Object.is(awaited?.value, value) ? [awaited] : Call.settled.toReversed();
      if (Array.isArray(value) && pool.length && pool[0] !== awaited && !isInvolved(plain(value))) {
        attempt("await", () =>
          fill(
            value,
            value.map((each) => takeFrom(pool, each)),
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

/** Whether it compares a text's length with something. @param {Shadow} truth */
function isAboutLength({ term }) {
  const { definitions } = run();
  const operands = term ? definitions[term.index].slice(1) : [];
  return operands.some((operand) => definitions[Number(operand)]?.[0] === "length");
}

module.exports = { Frame };
