"use strict";
// Which model a built-in function has. Functions are known by name, which holds in any realm.

const types = require("node:util").types;
const { peek } = require("../heap.js");
const { ADDRESSES } = require("./addresses.js");
const { ARRAY_OFFERS } = require("./array_offers.js");
const { ARRAYS } = require("./arrays.js");
const { BYTES, accessor } = require("./bytes.js");
const { CODINGS } = require("./codings.js");
const { COLLECTIONS, COLLECTION_OFFERS } = require("./collections.js");
const { CONVERSIONS } = require("./conversions.js");
const { DATE_TEXTS } = require("./date_texts.js");
const { DATES } = require("./dates.js");
const { isList } = require("./items.js");
const { JSON_MODELS } = require("./json.js");
const { MATH } = require("./math.js");
const { REGEXES, REGEX_OFFERS } = require("./regexes.js");
const { TEXTS } = require("./texts.js");

const MODELS = new Map(
  Object.entries({
    ...ADDRESSES,
    ...ARRAYS,
    ...BYTES,
    ...CODINGS,
    ...COLLECTIONS,
    ...CONVERSIONS,
    ...DATES,
    ...DATE_TEXTS,
    ...JSON_MODELS,
    ...MATH,
    ...REGEXES,
    ...TEXTS,
  }),
);
const OFFERS = new Map(Object.entries({ ...ARRAY_OFFERS, ...COLLECTION_OFFERS, ...REGEX_OFFERS }));
const BYTE_CLASS = /^(?:Buffer|DataView|(?:Big)?(?:Uint|Int|Float)\d+Array)$/;
/** Node writes these in JavaScript, as it does the methods of the kinds named. */
const NODES_OWN = /^(?:structuredClone|atob|btoa|URL|URLSearchParams)$|^(?:bytes|coder|query)\./;
const sourceOf = Function.prototype.toString;

/** @type {WeakMap<Function, boolean>} */
const natives = new WeakMap();

/** @param {Function} callee */
function isNative(callee) {
  if (!natives.has(callee))
    natives.set(callee, sourceOf.call(callee).endsWith("{ [native code] }"));
  return natives.get(callee);
}

/** @param {any} receiver */
function kindOf(receiver) {
  const type = typeof receiver;
  if (type === "string" || type === "number" || type === "boolean") return type;
  if (type === "bigint") return "number";
  if (type === "function") return BYTE_CLASS.test(peek(receiver, "name")) ? "bytes" : "";
  if (isList(receiver)) return "array";
  if (ArrayBuffer.isView(receiver)) return "bytes";
  if (types.isRegExp(receiver)) return "regex";
  if (types.isDate(receiver)) return "date";
  if (types.isMap(receiver) || types.isSet(receiver)) return types.isMap(receiver) ? "map" : "set";
  const maker = peek(peek(receiver, "constructor"), "name");
  return /^Text(?:En|De)coder$/.test(maker) ? "coder" : maker === "URLSearchParams" ? "query" : "";
}

/**
 * The name under which a built-in function's model would be listed, or "" for any other function.
 * @param {unknown} callee
 * @param {unknown} receiver
 */
function nameOf(callee, receiver, isNew = false) {
  if (typeof callee !== "function") return "";
  const name = peek(callee, "name");
  if (isNew && BYTE_CLASS.test(name)) return "new bytes";
  if (name === "parse" && peek(receiver, "name") === "Date") return "Date.parse";
  // Packages such as safe-buffer hand these on under another receiver.
  if (callee === peek(Buffer, name) && !isNative(callee)) return `bytes.${name}`;
  if (name === "toString" && callee === Object.prototype.toString) return name;
  const kind = name === "hasOwnProperty" ? "" : kindOf(receiver);
  const full = kind ? `${kind}.${name}` : name;
  const isNodes = NODES_OWN.test(full) && (kind || callee === Reflect.get(globalThis, name));
  if (!isNodes && !isNative(callee)) return "";
  return isNew ? `new ${name}` : full || "resolve";
}

/** @param {string} name */
const modelOf = (name) => MODELS.get(name) ?? accessor(name);

module.exports = { OFFERS, modelOf, nameOf };
