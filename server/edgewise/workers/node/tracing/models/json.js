"use strict";
// JSON of plain data whose strings need no escape, and parsing back what was written.

const { isProxy } = require("node:util").types;
const { peek } = require("../heap.js");
const { OPAQUE, isObject, plain, run } = require("../shadows.js");
const { copyDeeply, propertiesOf } = require("./collections.js");
const { toText } = require("./conversions.js");
const { allItems, isList } = require("./items.js");
const { concatenate } = require("./ropes.js");
const { search } = require("./searches.js");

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
  if (data.live && typeof value === "string" && !search(data, ESCAPED))
    return [plain('"'), data, plain('"')];
  return [plain(JSON.stringify(value) ?? "null")];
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
    if (!written) throw OPAQUE;
    return copyDeeply(written, result);
  },
};

module.exports = { JSON_MODELS };
