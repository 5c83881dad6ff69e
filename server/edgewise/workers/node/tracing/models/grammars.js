"use strict";
// What the built-in parsers accept, near enough that a pattern's outcome tells whether one throws.

const { search } = require("./searches.js");

const { raw } = String;
const TAIL = raw`%[89ab][\da-f]`;
const SEQUENCES = [
  raw`%[0-7][\da-f]`,
  raw`%(?:c[2-9a-f]|d[\da-f])${TAIL}`,
  raw`%e(?:[1-9a-cef]${TAIL}|0%[ab][\da-f]|d%[89][\da-f])${TAIL}`,
  raw`%f(?:[1-3]${TAIL}|0%[9ab][\da-f]|4%8[\da-f])${TAIL}${TAIL}`,
];
const ESCAPED = new RegExp(`^(?:[^%]|${SEQUENCES.join("|")})*$`, "i");
const WELL_FORMED = /^(?:[^\ud800-\udfff]|[\ud800-\udbff][\udc00-\udfff])*$/;

const JSON_TEXT = raw`(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*`;
const JSON_NUMBER = raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const ITEM = raw`(?:"${JSON_TEXT}"|${JSON_NUMBER}|true|false|null|\[\]|\{\})`;
const MEMBER = `"${JSON_TEXT}":${ITEM}`;
/** Its groups are the contents of a string, and a number. */
const JSON_VALUE = raw`(?:"(${JSON_TEXT})"|(${JSON_NUMBER})|true|false|null|\[|\{)`;
const FLAT_JSON = raw`^(?:${ITEM}|\[${ITEM}(?:,${ITEM})*\]|\{${MEMBER}(?:,${MEMBER})*\})$`;

/** Each group is named after the field of a `URL` that it becomes. */
const ADDRESS =
  /^(?<protocol>[a-z]+:)\/\/(?<host>(?<hostname>[a-z][a-z\d.-]*)(?::(?<port>\d{1,4}))?)(?<pathname>\/[^?#]*)?(?<search>\?[^#]*)?(?<hash>#.*)?$/;

/** @type {Map<string, RegExp>} For the first argument, by the name of the function's model. */
const GRAMMARS = new Map(
  Object.entries({
    decodeURIComponent: ESCAPED,
    decodeURI: ESCAPED,
    encodeURIComponent: WELL_FORMED,
    encodeURI: WELL_FORMED,
    atob: /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?$/,
    btoa: /^[^\u0100-\uffff]*$/,
    BigInt: /^\s*(?:[+-]?\d+|0[xX][\da-fA-F]+)?\s*$/,
    parse: new RegExp(FLAT_JSON),
    "new URL": ADDRESS,
    "new RegExp": /^(?:(?:[^\\()[*+?{|^$]|\\.)[*+?]?|[|^$])*$/,
  }),
);

/**
 * Makes it a decision that the call accepted its text, or that it threw.
 * @param {import("../calls.js").Call} call
 * @param {boolean} returned
 */
function decideAcceptance({ name, args: [text] }, returned) {
  const grammar = GRAMMARS.get(name);
  if (!grammar || !text?.live || typeof text.value !== "string") return;
  if (grammar.test(text.value) === returned)
    search(text, grammar, { what: "accepted", kind: returned ? "implicit" : "branch" });
}

module.exports = { ADDRESS, JSON_VALUE, decideAcceptance };
