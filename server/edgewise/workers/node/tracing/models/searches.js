"use strict";
// Where a regular expression matches in a text that depends on the input.

const { NOTHING, OPAQUE, decide, derived, plain, run, size, term } = require("../shadows.js");
const { plus } = require("./numbers.js");
const { translate } = require("./regex_syntax.js");
const { cut, isInert, section } = require("./ropes.js");

const MAX_MATCHES = 40;

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** One search, run again on a copy so that the user's `lastIndex` stays as it is. */
class Match {
  /** @param {Shadow} text @param {RegExp} regex @param {Shadow} from */
  constructor(text, regex, from) {
    const copy = new RegExp(regex.source, `${regex.flags.replace(/[dg]/g, "")}dg`);
    copy.lastIndex = from.value;
    this.found = copy.exec(text.value);
    this.text = text;
    this.regex = regex;
    this.from = from;
    this.inert = isInert(text);
  }

  /** @param {string} name @param {number[]} mark */
  #term(name, ...mark) {
    const { pattern } = translate(this.regex);
    if (!this.regex.sticky) return term(name, this.text, pattern, this.from, ...mark);
    return term(name, cut(this.text, this.from), pattern, 0, ...mark);
  }

  get succeeds() {
    return derived(this.found !== null, this.#term("matches"));
  }

  /**
   * Where group `mark / 2` starts or, if `mark` is odd, ends.
   * @param {number} mark
   */
  edge(mark) {
    const place = this.found?.indices?.[mark >> 1]?.[mark & 1] ?? -1;
    if (this.inert) return plain(place);
    const edge = this.#term("match_edge", mark);
    return size(place, this.regex.sticky ? term("add", this.from, edge) : edge);
  }

  /** @param {Shadow} start @param {Shadow} [stop] */
  between(start, stop) {
    return this.inert ? section(this.text, start.value, stop?.value) : cut(this.text, start, stop);
  }

  /** @param {number} number */
  group(number) {
    if (this.found?.[number] !== undefined) {
      const group = this.between(this.edge(2 * number), this.edge(2 * number + 1));
      if (!this.inert) group.isDigits = translate(this.regex).groups[number].isDigits;
      return group;
    }
    if (!this.inert) {
      const isMissing = term("eq", this.#term("match_edge", 2 * number), -1);
      run().postpone(isMissing, `group ${number}`);
    }
    return NOTHING;
  }

  groups() {
    return (this.found ?? []).map((_, number) => this.group(number));
  }
}

/**
 * The first match, if there is one. That there is, or is not, becomes a decision.
 * @param {Shadow} text
 * @param {RegExp} regex
 * @param {{from?: Shadow, what?: string, always?: boolean}
 * & import("../recording.js").Manner} options `always`: follow the match even through a template
 * of numbers, in which it is otherwise taken to stay as it is.
 */
function search(text, regex, { from = plain(0), what, always = false, ...manner } = {}) {
  const match = new Match(text, regex, from);
  match.inert &&= !always || !text.live;
  const { term: succeeds } = match.inert ? NOTHING : match.succeeds;
  if (succeeds)
    decide(succeeds, match.found !== null, what ?? `/${regex.source.slice(0, 40)}/`, manner);
  return match.found && match;
}

/**
 * Has the solver try a text with something in it that a built-in function treats specially.
 * @param {Shadow} text
 * @param {RegExp} special
 */
function trySpecial(text, special) {
  if (!isInert(text)) search(text, special, { binding: false });
}

/**
 * Every match if the expression is global, or else the first.
 * @param {Shadow} text
 * @param {RegExp} regex
 */
function searchAll(text, regex, global = regex.global) {
  const matches = [];
  let from = plain(0);
  while (from.value <= text.value.length) {
    const match = search(text, regex, { from });
    if (!match) break;
    if (matches.push(match) > MAX_MATCHES) throw OPAQUE;
    if (!global) break;
    from = plus(match.edge(1), match.found?.[0] ? 0 : 1);
  }
  return matches;
}

module.exports = { Match, search, searchAll, trySpecial };
