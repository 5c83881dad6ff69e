"use strict";
// A regular expression in the syntax of the solver's patterns.

const { OPAQUE } = require("../shadows.js");

const SPACES = String.raw`\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff`;
const BREAKS = String.raw`\n\r\u2028\u2029`;
const ANYTHING = String.raw`[\s\S]`;
const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|[upP]\{[\w=]+\}|k<\w+>|[^])`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[(?:\\[^]|[^\]])*\]|\(\?<(?![=!])[^>]*>|\(\??|\{\d+,?\d*\}|[{.^$]`,
  "g",
);
const DIGITS_GROUP =
  /^(?:(?:0\|)?(?:\\d|\[[01]-9\])(?:\+|\{[1-9]\d*,?\d*\})?(?:(?:\\d|\[0-9\])[*?]?)*)\)/;
const IN_CLASS = new RegExp(String.raw`(?<=\\[dDwWsS])-|-(?=\\[dDwWsS]|-)|${ESCAPE}|[[&~|]`, "g");

/** @typedef {{pattern: string, groups: {name: string, isDigits: boolean}[]}} Translation */
/** @type {Map<string, Translation>} */
const translations = new Map();

/** @type {string | undefined} */
let everyUnit;

/**
 * The engine itself says which code units have a Unicode property.
 * @param {string} escape
 */
function rangesOf(escape) {
  // A pair of surrogates would be read as one character, so they are left out.
  everyUnit ??= Array.from({ length: 0xd800 }, (_, code) => String.fromCharCode(code)).join("");
  const runs = everyUnit.match(new RegExp(`${escape}+`, "gu")) ?? [];
  const ends = (/** @type {string} */ run) => (run[1] ? [run[0], run.slice(-1)] : [run]);
  return runs.map((run) => ends(run).map(escapeRegex).join("-")).join("");
}

/** @param {string} text */
const escapeRegex = (text) => text.replace(/[!-/:-@[-^{-~]/g, "\\$&");

/** @param {string} escape @param {boolean} inClass */
function translateEscape(escape, inClass) {
  const letter = escape[1];
  if (escape.startsWith("\\u{")) return `\\U${escape.slice(3, -1).padStart(8, "0")}`;
  if (/[pP]/.test(letter)) return inClass ? rangesOf(escape) : `[${rangesOf(escape)}]`;
  if (/[1-9ck]/.test(letter)) throw OPAQUE;
  if (escape.length > 2 || "dDwWbBfnrtv".includes(letter)) return escape;
  if (letter === "s") return inClass ? SPACES : `[${SPACES}]`;
  if (letter === "S") return inClass ? escape : `[^${SPACES}]`;
  if (letter === "0") return "\\x00";
  return /[a-z]/i.test(letter) ? letter : escape;
}

/** @param {string} token */
function translateClass(token) {
  if (token === "[]" || token === "[^]") return token === "[]" ? String.raw`[^\s\S]` : ANYTHING;
  const inside = token
    .slice(1, -1)
    .replace(IN_CLASS, (found) =>
      found[0] === "\\" ? translateEscape(found, true) : `\\${found}`,
    );
  return `[${inside}]`;
}

/**
 * Set notation has no model.
 * @param {RegExp} regex A sticky one becomes one that is anchored.
 */
function translate({ source, flags }) {
  const known = translations.get(`${flags}/${source}`);
  if (known) return known;
  if (flags.includes("v")) throw OPAQUE;
  const groups = [{ name: "", isDigits: DIGITS_GROUP.test(`${source})`) }];
  /** @type {Record<string, string>} */
  const special = {
    "{": "\\{",
    ".": flags.includes("s") ? ANYTHING : `[^${BREAKS}]`,
    "^": flags.includes("m") ? `(?<![^${BREAKS}])` : "\\A",
    $: flags.includes("m") ? `(?![^${BREAKS}])` : "\\Z",
  };
  const body = source.replace(TOKEN, (token, offset) => {
    if (token.startsWith("\\k<"))
      return `(?:\\${groups.findIndex(({ name }) => name === token.slice(3, -1))})`;
    if (/^\\[1-9]/.test(token)) return token;
    if (token[0] === "\\") return translateEscape(token, false);
    if (token[0] === "[") return translateClass(token);
    if (token[0] !== "(" || token === "(?") return special[token] ?? token;
    const isDigits = DIGITS_GROUP.test(source.slice(offset + token.length));
    groups.push({ name: token.slice(3, -1), isDigits });
    return "(";
  });
  const pattern =
    (flags.includes("i") ? "(?i)" : "") + (flags.includes("y") ? `\\A(?:${body})` : body);
  translations.set(`${flags}/${source}`, { pattern, groups });
  return { pattern, groups };
}

module.exports = { escapeRegex, translate };
