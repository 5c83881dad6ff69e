"use strict";
// What rewritten code calls. Each method returns the real value that it was given, and leaves that
// value's shadow in a numbered slot; an operation's operands are in its own slot and the next.

const { isDate, isRegExp } = require("node:util").types;
const { follow } = require("./bindings.js");
const { copyFields, isInvolved, keep, keepKey, kept, peek } = require("./heap.js");
const { hasProperty } = require("./models/collections.js");
const { toText } = require("./models/conversions.js");
const { noteTime } = require("./models/dates.js");
const { allItems, fill, isIndexed, itemsOf, sizeOf } = require("./models/items.js");
const { readMember, writeMember } = require("./models/lookups.js");
const { binary, unary } = require("./models/operators.js");
const { noteStart } = require("./models/regexes.js");
const { concatenate } = require("./models/ropes.js");
const { Recording } = require("./recording.js");
const { NOTHING, isObject, of, plain } = require("./shadows.js");
const { Variables } = require("./variables.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */

/** Every value is passed first, so that it is evaluated first. */
class Operations extends Variables {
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
    return this.compute(value, slot, site, "${…}", holes, () => concatenate(pieces()));
  }

  /** @param {unknown[]} value @param {number} slot @param {string} site @param {string} shape */
  array(value, slot, site, shape) {
    const given = this.slots.slice(slot, slot + shape.length);
    return this.compute(value, slot, site, "...", given, () => {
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
    return this.compute(value, slot, site, "{…}", given, () => {
      for (let at = 0; at < keys.length; at++) {
        if (keys[at] === true) copyFields(given[at].value, value);
        else if (keys[at] === false) keepKey(value, given[at++]);
        if (keys[at] !== true)
          keep(value, keys[at] === false ? given[at - 1].value : keys[at], given[at]);
      }
    });
  }

  /**
   * An object whose named member comes next.
   * @param {unknown} value
   * @param {number} slot
   * @param {string} key
   */
  named(value, slot, key) {
    this.slots[slot] = of(this.slots[slot], value);
    this.slots[slot + 1] = plain(key);
    if (Recording.active && isRegExp(value)) noteStart(value);
    if (Recording.active && isDate(value) && key.startsWith("set")) noteTime(value);
    return value;
  }

  /** @param {unknown} value @param {number} slot @param {string} site */
  member(value, slot, site) {
    const [holder, key] = [this.slots[slot], this.slots[slot + 1] ?? NOTHING];
    const got = Variables.takeGot();
    if (got) this.slots[slot] = of(got, value);
    else
      this.compute(value, slot, site, "[…]", [holder, key], () => readMember(holder, key, value));
    return value;
  }

  /**
   * The end of an optional chain, whose first object and key are in this slot and the next.
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   * @param {string[]} keys Those after the first.
   */
  chain(value, slot, site, keys) {
    const [holder, first] = [this.slots[slot], this.slots[slot + 1] ?? NOTHING];
    return this.compute(value, slot, site, "[…]", [holder], () =>
      follow(holder, [first.value, ...keys]),
    );
  }

  /**
   * Reads the member that is about to be changed.
   * @param {number} slot
   * @param {string} site
   * @param {unknown[]} known Its value, if private.
   */
  aim(slot, site, ...known) {
    const [holder, key] = [this.slots[slot], this.slots[slot + 1]];
    const value = known.length || isObject(key.value) ? known[0] : peek(holder.value, key.value);
    this.compute(value, slot + 2, site, "[…]", [holder, key], () => readMember(holder, key, value));
  }

  /**
   * A member has been given the value in the slot after its key.
   * @param {unknown} value
   * @param {number} slot
   * @param {string} site
   */
  store(value, slot, site) {
    const [holder, key, given] = [
      this.slots[slot],
      this.slots[slot + 1],
      of(this.slots[slot + 2], value),
    ];
    this.compute(value, slot, site, "[…] =", [holder, key, given], () =>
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
}

module.exports = { Operations };
