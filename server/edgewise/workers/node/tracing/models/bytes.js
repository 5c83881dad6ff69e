"use strict";
// Buffers, typed arrays, data views, and the coding of ASCII and Latin-1 text.

const { isTypedArray } = require("node:util").types;
const { keep } = require("../heap.js");
const { OPAQUE, decide, derived, plain, term } = require("../shadows.js");
const { codeOf } = require("./characters.js");
const { toNumeric } = require("./conversions.js");
const { allItems, itemsOf, sizeOf } = require("./items.js");
const { byteAt, readNumber, setBytes, writeElement, writeNumber } = require("./memory.js");
const { concatenate } = require("./ropes.js");

const ACCESSOR = /^bytes\.(read|write|get|set)(?:Big)?(U?int|Float|Double)(\d*)([BL]E)?$/i;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../calls.js").Models[string]} Model */

/**
 * A place that depends on the input stays where it is.
 * @param {Shadow | undefined} given
 */
function pinned(given) {
  if (given?.live) decide(term("eq", given, given.value), true, "offset");
  return given?.value ?? 0;
}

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
    if (!given) return readNumber(self.value, pinned(offset), format, result);
    if (verb === "write" && !format.float) decideRange(given, format);
    writeNumber(self.value, pinned(offset), format, toNumeric(given));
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

/**
 * Text of one byte a character.
 * @param {Shadow} text
 * @param {string} encoding
 */
function decideNarrow(text, encoding = "utf8") {
  if (!/^(?:utf-?8|ascii|latin1|binary)$/i.test(encoding)) throw OPAQUE;
  const most = /^[lb]/i.test(encoding) ? "\xff" : "\x7f";
  const isNarrow = text.value.split("").every((/** @type {string} */ char) => char <= most);
  if (!decide(term("within", text, `\0${most}`), isNarrow, "one byte a character")) throw OPAQUE;
  return text;
}

/** @param {Shadow} source @param {string} [encoding] */
const elementsOf = (source, encoding) =>
  typeof source.value === "string"
    ? allItems(decideNarrow(source, encoding)).map(codeOf)
    : allItems(source);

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
}

/** @param {Shadow[]} bytes @param {string} [encoding] */
function decode(bytes, encoding) {
  if (encoding === "hex") {
    const pairs = bytes.map((byte) =>
      derived(
        byte.value.toString(16).padStart(2, "0"),
        term("pad_zeros", term("digits", byte, 16), 2),
      ),
    );
    return concatenate(pairs);
  }
  const characters = bytes.map(
    (byte) => byte.source ?? derived(String.fromCharCode(byte.value), term("char", byte)),
  );
  return decideNarrow(concatenate(characters), encoding);
}

/**
 * @type {Model} A slice of a buffer shares its bytes, and that of another typed array copies them.
 */
function slice({ result, self, args }) {
  const [start, stop] = [
    pinned(args[0]),
    args[1]?.value === undefined ? undefined : pinned(args[1]),
  ];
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
  "bytes.byteLength": ({ args }) =>
    sizeOf(typeof args[0].value === "string" ? decideNarrow(args[0], args[1]?.value) : args[0]),
  "bytes.concat": ({ result, args }) => store(result, allItems(args[0]).flatMap(allItems)),
  "bytes.set": ({ self, args }) => store(self.value, allItems(args[0]), pinned(args[1])),
  "bytes.slice": slice,
  "bytes.subarray": slice,
  "bytes.copy"({ result, self, args: [target, to, from] }) {
    const bytes = Array.from({ length: result }, (_, index) =>
      byteAt(self.value, pinned(from) + index),
    );
    setBytes(target.value, pinned(to), bytes);
  },
  "bytes.write"({ result, self, args: [text, ...rest] }) {
    const encoding = rest.find(({ value }) => typeof value === "string");
    const offset = typeof rest[0]?.value === "number" ? pinned(rest[0]) : 0;
    store(self.value, elementsOf(text, encoding?.value).slice(0, result), offset);
  },
  "bytes.toString": ({ self, args: [encoding, start, stop] }) =>
    decode(allItems(self).slice(pinned(start), stop && pinned(stop)), encoding?.value),
  "coder.encode": build,
  "coder.decode": ({ args }) =>
    isTypedArray(args[0].value) ? decode(allItems(args[0])) : plain(undefined),
};

module.exports = { BYTES, accessor, store };
