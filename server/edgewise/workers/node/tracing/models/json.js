"use strict";
// Writing JSON, parsing back what was written, and finding members in any other.

const { isProxy } = require("node:util").types;
const { ownKeys, peek } = require("../heap.js");
const { OPAQUE, derived, isObject, plain, run, term } = require("../shadows.js");
const { copyDeeply, propertiesOf } = require("./collections.js");
const { toNumeric, toText } = require("./conversions.js");
const { JSON_VALUE } = require("./grammars.js");
const { allItems, isList } = require("./items.js");
const { noteReader } = require("./lookups.js");
const { escapeRegex } = require("./regex_syntax.js");
const { concatenate } = require("./ropes.js");
const { search, trySpecial } = require("./searches.js");

const ESCAPED = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @type {(open: string, entries: Shadow[][], close: string) => Shadow[]} */
const enclosed = (open, entries, close) => [
  plain(open),
  ...entries.flatMap((entry, index) => [plain(index ? "," : ""), ...entry]),
  plain(close),
];

/** @param {Shadow} data @returns {Shadow[]} */
function pieces(data) {
  const { value } = data;
  if (isList(value)) return enclosed("[", allItems(data).map(pieces), "]");
  if (isObject(value)) {
    if (isProxy(value) || peek(value, "toJSON")) throw OPAQUE;
    const present = propertiesOf(value).filter(([, each]) => each.value !== undefined);
    const entries = present.map(([key, each]) => [...pieces(key), plain(":"), ...pieces(each)]);
    return enclosed("{", entries, "}");
  }
  if (data.live && (typeof value === "boolean" || Number.isFinite(value))) return [toText(data)];
  const text = JSON.stringify(value) ?? "null";
  if (!data.live || typeof value !== "string") return [plain(text)];
  trySpecial(data, ESCAPED);
  return [plain('"'), derived(text.slice(1, -1), term("quote_json", data)), plain('"')];
}

/** @param {Shadow} text @param {string} before A pattern for what comes before the value. */
function valueIn(text, before) {
  const match = search(text, new RegExp(before + JSON_VALUE));
  const [string, number] = [match?.group(1), match?.group(2)];
  return number?.live ? toNumeric(number) : string;
}

/** @param {unknown} data @param {Shadow} text */
function noteMembers(data, text) {
  if (!isObject(data)) return;
  for (const key of ownKeys(data)) noteMembers(data[key], text);
  if (!isList(data)) noteReader(data, (key) => valueIn(text, `[{,] ?"${escapeRegex(key)}": ?`));
}

/** @type {import("../calls.js").Models} */
const JSON_MODELS = {
  stringify({ result, args }) {
    if (args.slice(1).some(({ value }) => value)) throw OPAQUE;
    const text = concatenate(pieces(args[0]));
    run().notes.set(result, args[0]);
    return text;
  },
  parse({ result, args }) {
    const written = args.length === 1 && run().notes.get(args[0].value);
    if (written) return copyDeeply(written, result);
    return isObject(result) ? noteMembers(result, args[0]) : valueIn(toText(args[0]), "^");
  },
};

module.exports = { JSON_MODELS };
