"use strict";
// Turning a formula's text into code over snapshots, so that what is checked is what is shown.

const { MISSING, asData, asLength, member, pathOf, textOf } = require("./values.js");

/** @typedef {Record<string, unknown>} Scope A point's variables, by name. */

/**
 * @typedef {object} Slot One reading of one variable.
 * @property {string} name
 * @property {string} source What is read, such as `xs.length`.
 * @property {string[]} path
 * @property {boolean} old It is read at the function's entry.
 * @property {(value: unknown) => unknown} snapshot
 */

/** What formulas use that JavaScript has no short way to say. */
const HELPERS = {
  isDeepEqual: (/** @type {unknown} */ a, /** @type {unknown} */ b) => textOf(a) === textOf(b),
  isSorted: (/** @type {any[]} */ items) =>
    items.every((item, index) => index === 0 || items[index - 1] <= item),
};

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*`;
const PATH = String.raw`${NAME}(?:\.${NAME}(?![\p{ID_Continue}(])|\[\d+\])*`;
/** The dialect's own words and literals, or else a variable. */
const TOKEN = new RegExp(
  String.raw`\/\^.*?\$\/|"[^"]*"|\d[\w.]*|\.${NAME}|(?:typeof|new|null)(?![\p{ID_Continue}$])|` +
    String.raw`(?:Number\.\w+|Array\.isArray|Set|${Object.keys(HELPERS).join("|")})\(|` +
    String.raw`old\((${PATH})\)(\.length)?|(${PATH})`,
  "gu",
);

const asIs = (/** @type {unknown} */ value) => value;

/** @type {Map<string, Slot>} */
const knownSlots = new Map();

/**
 * @param {string} text
 * @param {boolean} old
 * @param {Slot["snapshot"]} snapshot
 */
function slotFor(text, old, snapshot) {
  const key = `${text} ${old} ${snapshot.name}`;
  const source = snapshot === asLength ? `${text}.length` : text;
  const name = `slot${knownSlots.size}`;
  const slot = knownSlots.get(key) ?? { name, source, path: pathOf(text), old, snapshot };
  knownSlots.set(key, slot);
  return slot;
}

/**
 * A whole variable, as the core names it in a row.
 * @param {string} text
 * @returns {Slot}
 */
function variableSlot(text) {
  const inner = /^old\((.*)\)$/.exec(text)?.[1];
  return { ...slotFor(inner ?? text, inner !== undefined, asIs), name: text };
}

/**
 * @param {Slot} slot
 * @param {Scope} scope
 */
function read({ path, snapshot }, scope) {
  let value = Object.hasOwn(scope, path[0]) ? scope[path[0]] : MISSING;
  for (let index = 1; index < path.length; index++) value = member(value, path[index]);
  return value === MISSING ? value : snapshot(value);
}

/**
 * @param {string[]} names
 * @param {string} source
 * @returns {(...values: unknown[]) => boolean}
 */
function compile(names, source) {
  const make = new Function(...Object.keys(HELPERS), `return (${names}) => !!(${source});`);
  return make(...Object.values(HELPERS));
}

class Formula {
  /** @type {Slot[]} */
  slots = [];
  #holds;

  /** @param {string} text */
  constructor(text) {
    const isAboutKind = /^typeof |^Array\.isArray\(| [!=]= null$/.test(text);
    /** With a slot's name in place of each variable. */
    this.source = text.replace(TOKEN, (token, old, oldLength, present) => {
      if (!old && !present) return token;
      const path = old ?? present.replace(/\.length$/, "");
      const isLength = old ? oldLength : path !== present;
      const slot = slotFor(path, Boolean(old), isLength ? asLength : isAboutKind ? asIs : asData);
      if (!this.slots.includes(slot)) this.slots.push(slot);
      return slot.name;
    });
    this.#holds = compile(
      this.slots.map((slot) => slot.name),
      this.source,
    );
  }

  /**
   * Null where a variable could not be read. A formula that throws does not hold.
   * @param {Scope} readings By slot name.
   */
  evaluate(readings) {
    const values = this.slots.map((slot) =>
      slot.name in readings ? readings[slot.name] : MISSING,
    );
    if (values.includes(MISSING)) return null;
    try {
      return this.#holds(...values);
    } catch (error) {
      if (error instanceof TypeError) return false;
      throw error;
    }
  }
}

/** @type {Map<string, Formula>} */
const knownFormulas = new Map();

/** @param {string} text */
function formulaOf(text) {
  const formula = knownFormulas.get(text) ?? new Formula(text);
  knownFormulas.set(text, formula);
  return formula;
}

module.exports = { compile, formulaOf, read, variableSlot };
