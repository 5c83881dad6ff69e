"use strict";
// Buffers, typed arrays and data views.

const { isTypedArray } = require("node:util").types;
const { keep, kept } = require("../heap.js");
const { decide, pinned, plain, term } = require("../shadows.js");
const { bytesOf, joined, narrowed, textOf } = require("./codings.js");
const { toNumeric } = require("./conversions.js");
const { allItems, itemsOf, sizeOf } = require("./items.js");
const { byteAt, readNumber, setBytes, writeElement, writeNumber } = require("./memory.js");

const TEXT = Symbol("text");
const ACCESSOR = /^bytes\.(read|write|get|set)(?:Big)?(U?int|Float|Double)(\d*)([BL]E)?$/i;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../calls.js").Models[string]} Model */

/** @param {Shadow | undefined} given */
const place = (given) => pinned(given) ?? 0;

/**
 * The model of `readUInt16BE`, `setInt32` and their kin.
 * @param {string} name
 * @returns {Model | undefined}
 */
function accessor(name) {
  const [, verb, type, bits, order] = ACCESSOR.exec(name) ?? [];
  if (!verb) return;
  return ({ result, self, args }) => {
    const given = verb === "write" ? args[0] : verb === "set" ? args[1] : null;
    const [offset, last] = args.filter((_, index) => index !== ["write", "set"].indexOf(verb));
    const format = {
      size: Number(bits) / 8 || last?.value,
      signed: type === "Int",
      little: verb.length === 3 ? Boolean(last?.value) : order === "LE",
      float: !/int/i.test(type),
    };
    if (!given) return readNumber(self.value, place(offset), format, result);
    if (verb === "write" && !format.float) decideRange(given, format);
    writeNumber(self.value, place(offset), format, toNumeric(given));
  };
}

/**
 * A buffer refuses a number that does not fit.
 * @param {Shadow} number
 * @param {{size: number, signed: boolean}} format
 */
function decideRange(number, { size, signed }) {
  const end = 1n << BigInt(8 * size - Number(signed));
  const start = signed ? -end : 0n;
  if (number.low >= start && number.high < end) return;
  decide(term("all", term("le", start, number), term("lt", number, end)), true, "range", {
    kind: "implicit",
  });
}

/** @param {Shadow} source @param {string} [encoding] */
const elementsOf = (source, encoding) =>
  typeof source.value === "string" ? bytesOf(source, encoding) : allItems(source);

/** @param {any} array @param {Shadow[]} elements */
function store(array, elements, offset = 0) {
  elements
    .slice(0, array.length - offset)
    .forEach((each, index) => writeElement(array, offset + index, toNumeric(each)));
}

/** @type {Model} */
function build({ result, args: [source, encoding] }) {
  if (typeof source.value === "number") return keep(result, "length", source);
  if (source.value === result.buffer || source.value.buffer === result.buffer) return;
  store(result, elementsOf(source, encoding?.value));
  if (result.length === source.value.length) keep(result, "length", sizeOf(source));
  if (typeof source.value !== "string") return;
  keep(result, TEXT, narrowed(source, encoding?.value));
}

/**
 * @param {string} result
 * @param {Shadow} buffer
 * @param {string} [encoding]
 * @param {Shadow} [start]
 * @param {Shadow} [stop]
 */
function decode(result, buffer, encoding, start, stop) {
  const bytes = allItems(buffer).slice(pinned(start), pinned(stop));
  const whole = kept(buffer.value, TEXT);
  // Unlike its bytes, the text that a buffer was made from is free to change its length.
  const isAsMade = whole?.value === String.fromCharCode(...bytes.map(({ value }) => value));
  return textOf(result, whole && isAsMade ? whole : joined(bytes), encoding);
}

/**
 * @type {Model} A slice of a buffer shares its bytes, and that of another typed array copies them.
 */
function slice({ result, self, args }) {
  const [start, stop] = args.map(pinned);
  if (result.buffer !== self.value.buffer) store(result, (itemsOf(self) ?? []).slice(start, stop));
}

/** @type {import("../calls.js").Models} */
const BYTES = {
  "new bytes": build,
  "bytes.from": build,
  "bytes.of": ({ result, args }) => store(result, args),
  "bytes.alloc": build,
  "bytes.allocUnsafe": build,
  "bytes.isBuffer"() {},
  "bytes.byteLength"({ args: [source, encoding] }) {
    if (typeof source.value === "string") bytesOf(source, encoding?.value);
    return sizeOf(source);
  },
  "bytes.concat": ({ result, args }) => store(result, allItems(args[0]).flatMap(allItems)),
  "bytes.set": ({ self, args }) => store(self.value, allItems(args[0]), place(args[1])),
  "bytes.slice": slice,
  "bytes.subarray": slice,
  "bytes.copy"({ result, self, args: [target, to, from] }) {
    const bytes = Array.from({ length: result }, (_, index) =>
      byteAt(self.value, place(from) + index),
    );
    setBytes(target.value, place(to), bytes);
  },
  "bytes.write"({ result, self, args: [text, ...rest] }) {
    const encoding = rest.find(({ value }) => typeof value === "string");
    const offset = typeof rest[0]?.value === "number" ? place(rest[0]) : 0;
    store(self.value, elementsOf(text, encoding?.value).slice(0, result), offset);
  },
  "bytes.toString": ({ result, self, args: [encoding, start, stop] }) =>
    decode(result, self, encoding?.value, start, stop),
  "coder.encode": build,
  "coder.decode": ({ result, args }) =>
    isTypedArray(args[0].value) ? decode(result, args[0]) : plain(undefined),
};

module.exports = { BYTES, accessor, store };
