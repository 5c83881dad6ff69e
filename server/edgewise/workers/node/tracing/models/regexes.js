"use strict";
// The methods that take a regular expression, and those of strings that may.

const { isRegExp } = require("node:util").types;
const { field, keep } = require("../heap.js");
const {
  OPAQUE,
  decide,
  derived,
  plain,
  run,
  size,
  standIn,
  suggest,
  term,
} = require("../shadows.js");
const { toText } = require("./conversions.js");
const { fill, noteItems } = require("./items.js");
const { plus } = require("./numbers.js");
const { escapeRegex, translate } = require("./regex_syntax.js");
const { concatenate, cut, isInert, lengthOf, section } = require("./ropes.js");
const { Match, search, searchAll, trySpecial } = require("./searches.js");

const MAX_PIECES = 40;
const LITERAL = /^(?:[^\\^$.*+?()[\]{}|]|\\[^\w])+$/;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../calls.js").Call} Call */

/**
 * Called before a method of the expression runs, since that moves `lastIndex`.
 * @param {RegExp} regex
 */
function noteStart(regex) {
  if (regex.global || regex.sticky) run().notes.set(regex, field(regex, "lastIndex"));
}

/** @param {RegExp} regex @returns {Shadow} */
const startOf = (regex) => run().notes.get(regex) ?? plain(0);

/** @param {any} result What `exec` returned. @param {Match | null} match */
function describeMatch(result, match) {
  if (!match || !result) return;
  const groups = match.groups();
  fill(result, groups);
  keep(result, "index", match.edge(0));
  keep(match.regex, "lastIndex", match.edge(1));
  if (!result.groups) return;
  translate(match.regex).groups.forEach(
    ({ name }, number) => name && keep(result.groups, name, groups[number]),
  );
  keep(result, "groups", standIn(result.groups));
}

/** @param {Shadow} given */
const regexOf = ({ value }) => (isRegExp(value) ? value : new RegExp(toText(plain(value)).value));

/** @param {Call} call @returns {Match[]} */
function matchesToReplace(call) {
  const { self, args, name } = call;
  if (args[0].live) throw OPAQUE;
  const literal = () => new RegExp(escapeRegex(args[0].value), name.endsWith("All") ? "g" : "");
  return (call.memory ??= searchAll(self, isRegExp(args[0].value) ? args[0].value : literal()));
}

/** @param {Shadow} template @param {Match} match */
function expand(template, match) {
  if (template.live) return [template];
  return template.value.split(/(\$(?:[$&`'<]|\d))/).map((/** @type {string} */ piece) => {
    if (!/^\$[$&`'<\d]$/.test(piece) || piece === "$$") return plain(piece === "$$" ? "$" : piece);
    if (!/[&1-9]/.test(piece)) throw OPAQUE;
    const group = match.group(Number(piece[1]) || 0);
    return group.value === undefined ? plain("") : group;
  });
}

/**
 * The solver can undo the replacing of one fixed text by another.
 * @param {Call} call
 */
function replaceLiteral({ result, self, name, args: [old, replacement] }) {
  const isPattern = isRegExp(old.value);
  if (isPattern && !(LITERAL.test(old.value.source) && /^g?$/.test(old.value.flags))) return null;
  const needle = isPattern ? plain(old.value.source.replace(/\\(.)/g, "$1")) : toText(old);
  if (typeof replacement.value !== "string" || replacement.value.includes("$")) return null;
  if (!needle.value || (!needle.live && isInert(self, needle.value))) return null;
  suggest(needle);
  const [found, count] = [self.value.split(needle.value).length - 1, term("count", self, needle)];
  decide(term("le", 1, count), found >= 1, "found", { binding: false });
  decide(term("le", 2, count), found >= 2, "found twice", { binding: false });
  const isGlobal = name.endsWith("All") || (isPattern && old.value.global);
  return derived(result, term(isGlobal ? "replace" : "replace_first", self, needle, replacement));
}

/** @param {Call} call */
function replace(call) {
  if (typeof call.args[1].value === "string") trySpecial(call.args[1], /\$[$&`']/);
  const literal = replaceLiteral(call);
  if (literal) return literal;
  const [matches, replacement] = [matchesToReplace(call), call.args[1]];
  let end = plain(0);
  const pieces = matches.flatMap((match, turn) => {
    const before = match.between(end, match.edge(0));
    end = match.edge(1);
    if (typeof replacement.value !== "function")
      return [before, ...expand(toText(replacement), match)];
    return [before, toText(call.returns[turn])];
  });
  return matches.length ? concatenate([...pieces, matches[0].between(end)]) : call.self;
}

/** @param {string[]} result @param {Shadow} text @param {RegExp} regex */
function splitAtMatches(result, text, regex) {
  let end = plain(0);
  const matches = searchAll(text, regex, true);
  const isInside = (/** @type {Match} */ match) =>
    match.edge(1).value > end.value && match.edge(0).value < text.value.length;
  const pieces = matches.flatMap((match) => {
    if (!isInside(match)) return [];
    const before = match.between(end, match.edge(0));
    end = match.edge(1);
    return [before, ...match.groups().slice(1)];
  });
  fill(result, [...pieces, matches[0]?.between(end) ?? text]);
}

/** @param {Call} call */
function split({ result, self, args: [given, limit] }) {
  if (given?.value === undefined) return fill(result, [self]);
  if (isRegExp(given.value)) return splitAtMatches(result, self, given.value);
  const separator = toText(given);
  const width = separator.value.length;
  const inert = width > 0 && !separator.live && isInert(self, separator.value);
  const closed = term("concat", self, separator);
  let start = plain(0);
  const pieces = result
    .slice(0, width ? MAX_PIECES : undefined)
    .map((/** @type {string} */ piece) => {
      const [from, end] = [start, start.value + piece.length];
      const stop = inert || !width ? plain(end) : size(end, term("find", closed, separator, start));
      start = plus(stop, width);
      return inert ? section(self, from.value, end) : cut(self, from, stop);
    });
  if (inert || !width) return fill(result, pieces, inert || limit ? undefined : lengthOf(self));
  suggest(separator);
  const [found, count] = [
    self.value.split(separator.value).length - 1,
    term("count", self, separator),
  ];
  decide(term("le", count, found), true, "more pieces", { binding: false });
  if (found) decide(term("le", found, count), true, "fewer pieces", { binding: false });
  fill(result, pieces, limit ? undefined : size(result.length, term("add", count, 1), 1));
}

/** @type {import("../calls.js").Models} */
const REGEXES = {
  "new RegExp"({ args: [source] }) {
    trySpecial(toText(source), /[.|^$]|\w[*+?]/);
    throw OPAQUE;
  },
  "regex.test"({ self, args }) {
    const match = new Match(toText(args[0]), self.value, startOf(self.value));
    if (match.found && self.value.lastIndex) keep(self.value, "lastIndex", match.edge(1));
    return match.succeeds;
  },
  "regex.exec": ({ result, self, args }) =>
    describeMatch(result, search(toText(args[0]), self.value, { from: startOf(self.value) })),
  "string.match"({ result, self, args }) {
    const matches = searchAll(self, regexOf(args[0]));
    if (!regexOf(args[0]).global) describeMatch(result, matches[0]);
    else if (result)
      fill(
        result,
        matches.map((match) => match.group(0)),
      );
  },
  "string.matchAll"({ result, self, args }) {
    const found = searchAll(self, regexOf(args[0])).map((match) => {
      describeMatch(match.found, match);
      return standIn(match.found ?? []);
    });
    noteItems(result, found);
  },
  "string.search": ({ self, args }) => search(self, regexOf(args[0]))?.edge(0),
  "string.replace": replace,
  "string.replaceAll": replace,
  "string.split": split,
};

/** @type {import("../calls.js").Offers[string]} */
function offerGroups(call, turn) {
  const match = matchesToReplace(call)[turn];
  return [...match.groups(), match.edge(0), call.self];
}

const REGEX_OFFERS = { "string.replace": offerGroups, "string.replaceAll": offerGroups };

module.exports = { REGEXES, REGEX_OFFERS, noteStart };
