"use strict";
// What one traced run has recorded so far, within fixed bounds.

const { encodeChoice } = require("../choices.js");

const MAX_TERMS = 6000;
const MAX_DECISIONS = 500;
const MAX_DECISIONS_AT_SITE = 32;
/** Past this many operations on shadows, the rest of the run is concrete. */
const MAX_STEPS = 30_000;
const MAX_LOSSES = 50;
const MAX_TOKENS = 200;
const MAX_TOKEN_SIZE = 100;

/** @typedef {import("../choices.js").Choice} Choice */
/** @typedef {import("./shadows.js").Shadow} Shadow */
/** @typedef {"branch" | "assertion" | "implicit" | "precondition" | "goal"} Kind */
/** @typedef {{kind?: Kind, binding?: boolean, edge?: number}} Manner */

class Term {
  /** @param {number} index @param {boolean} constant */
  constructor(index, constant) {
    this.index = index;
    this.constant = constant;
  }
}

class Recording {
  /** @type {Recording | null} Shadows made for any other recording are plain values. */
  static active = null;

  /** @type {(string | number)[][]} */
  definitions = [];
  /** @type {Record<string, unknown>[]} */
  variables = [];
  /** @type {number[]} */
  domain = [];
  /** @type {({site: string, term: number, taken: boolean} & Manner)[]} */
  decisions = [];
  /** @type {Map<string, {name: string, site: string}>} */
  losses = new Map();
  /** @type {string | null} */
  lastLoss = null;
  /** @type {Set<string>} */
  tokens = new Set();
  /**
   * @type {Map<number, string | null>} Edges with no decision: the loss before each, or null if it
   * is fixed.
   */
  concrete = new Map();
  /** @type {WeakMap<object, Map<unknown, Shadow>>} The shadows of each object's contents. */
  fields = new WeakMap();
  /** @type {WeakMap<object, Map<unknown, Shadow>>} The shadows of its keys. */
  keys = new WeakMap();
  /** @type {Map<unknown, any>} What models know of values that have no fields to show it. */
  notes = new Map();
  /** @type {WeakMap<object, Shadow>} What each object's last method without parameters returned. */
  primitives = new WeakMap();
  /** @type {Term[] | null} While a goal is evaluated, the conditions that held go here. */
  captured = null;
  /** Where the running operation stands in the source. */
  site = "generator:0:0";
  inPrecondition = false;
  /** @type {{site: string, term: Term, what: string}[]} */
  #postponed = [];
  /** A text that was drawn may have characters of two code units. */
  hasPairs = false;
  truncated = false;
  steps = 0;
  /** @type {Map<string, Term>} */
  #terms = new Map();
  /** @type {Map<string, Term>} A long pattern is slow to encode, and each group names it again. */
  #texts = new Map();
  /** @type {Set<string | number>} */
  #decided = new Set();
  /** @type {Map<string, number>} */
  #atSite = new Map();

  /** Counts an operation, and ends the recording if it has grown too long. */
  step() {
    if (++this.steps <= MAX_STEPS && this.definitions.length <= MAX_TERMS) return;
    this.truncated = true;
    Recording.active = null;
  }

  /** @param {(string | number)[]} definition @param {boolean} constant */
  #intern(definition, constant) {
    const key = definition.join();
    let term = this.#terms.get(key);
    if (!term) {
      term = new Term(this.definitions.push(definition) - 1, constant);
      this.#terms.set(key, term);
    }
    return term;
  }

  /** @param {string} name @param {Term[]} operands */
  term(name, operands) {
    const constant = operands.every((operand) => operand.constant);
    return this.#intern([name, ...operands.map((operand) => operand.index)], constant);
  }

  /** @param {Choice} value A text stays one of UTF-16 code units. */
  constant(value) {
    if (typeof value !== "string") return this.#intern(["const", encodeChoice(value)], true);
    let term = this.#texts.get(value);
    if (!term) {
      const pieces = value
        .split(/(?<=[\ud800-\udbff])/)
        .map((piece) => encodeChoice(piece).slice(1));
      this.#texts.set(value, (term = this.#intern(["const", `s${pieces.join("")}`], true)));
    }
    return term;
  }

  /** @param {Record<string, unknown>} description */
  variable(description) {
    return this.#intern(["var", this.variables.push(description) - 1], false);
  }

  /**
   * @param {Term} term
   * @param {boolean} taken
   * @param {string} what
   * @param {Manner} manner
   */
  decide(term, taken, what, { kind = "branch", binding = true, edge } = {}) {
    if (term.constant) return;
    if (this.captured) {
      if (binding) this.captured.push(taken ? term : this.term("not", [term]));
      return;
    }
    let { index } = term;
    // The solver knows a repeated condition by its term.
    while (kind !== "goal" && this.definitions[index][0] === "not") {
      [index, taken] = [Number(this.definitions[index][1]), !taken];
    }
    const site = kind === "goal" ? what : `${this.site} ${what}`;
    // A condition that only keeps a model valid need not be stated again at every use.
    const identity = edge !== undefined || kind === "assertion" || kind === "goal" ? site : binding;
    if (this.#decided.has(`${identity} ${index}`)) return;
    // What the path has already settled cannot be asserted otherwise.
    if (kind === "assertion" && edge === undefined && this.#decided.has(`true ${index}`)) return;
    const count = (this.#atSite.get(site) ?? 0) + 1;
    this.#atSite.set(site, count);
    // A long run must leave room for the sites after it, where the assertions are.
    const most = this.decisions.length >= MAX_DECISIONS ? 2 : MAX_DECISIONS_AT_SITE;
    if (count > most || this.decisions.length >= 2 * MAX_DECISIONS) {
      this.truncated = true;
      return;
    }
    this.#decided.add(`${identity} ${index}`).add(`${binding} ${index}`);
    if (kind === "branch" && this.inPrecondition) kind = "precondition";
    this.decisions.push({ site, kind, term: index, taken, binding, edge });
  }

  /**
   * A condition that holds, and that nothing rests on. It comes last among the decisions, so that
   * an input that breaks it keeps as much as it can of what this one achieved.
   * @param {Term} term
   * @param {string} what
   */
  postpone(term, what) {
    if (!this.captured) this.#postponed.push({ site: this.site, term, what });
  }

  finish() {
    this.inPrecondition = false;
    for (const { site, term, what } of this.#postponed) {
      this.site = site;
      this.decide(term, true, what, { binding: false });
    }
  }

  /** @param {string} name What took a value derived from the input and ran concretely. */
  lose(name) {
    this.lastLoss = name;
    if (this.losses.size >= MAX_LOSSES) return;
    this.losses.set(`${name} ${this.site}`, { name, site: this.site });
  }

  /** @param {Choice} value */
  suggest(value) {
    if (this.tokens.size >= MAX_TOKENS) return;
    const token = encodeChoice(value);
    if (token.length < 2 * MAX_TOKEN_SIZE) this.tokens.add(token);
  }
}

module.exports = { Recording, Term };
