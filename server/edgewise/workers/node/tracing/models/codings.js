"use strict";
// Between text and bytes, and the escapes of addresses.

const { OPAQUE, decide, derived, integer, term } = require("../shadows.js");
const { codeOf } = require("./characters.js");
const { toText } = require("./conversions.js");
const { allItems } = require("./items.js");
const { concatenate, isInert } = require("./ropes.js");
const { search, trySpecial } = require("./searches.js");

const UNRESERVED = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.!~*'()-";
const RESERVED = ";/?:@&=+$,#";
const NARROW = /^(?:ascii|latin1|binary)$/i;
const UTF8 = /^utf-?8$/i;

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @param {Shadow} text */
const fromBase64 = (text) =>
  derived(Buffer.from(text.value, "base64").toString("latin1"), term("decode_base64", text));

/** @param {Shadow} text Of one byte a character. */
const toBase64 = (text) =>
  derived(Buffer.from(text.value, "latin1").toString("base64"), term("encode_base64", text));

/** @param {Shadow} text */
const isAscii = (text) =>
  decide(term("within", text, "\0\x7f"), !/[\x80-\uffff]/.test(text.value), "ASCII");

/**
 * How many bytes there are becomes a decision.
 * @param {Shadow} character
 */
function utf8Of(character) {
  const bytes = [...Buffer.from(character.value)];
  const code = bytes.length < 4 ? term("code", character) : term("code_point", character);
  [0x80, 0x800].slice(0, bytes.length).forEach((end, at) => {
    decide(term("lt", code, end), bytes.length === at + 1, `${at + 1} bytes`);
  });
  if (bytes.length === 1) return [codeOf(character)];
  return bytes.map((value, at) => {
    const marker = at ? 0x80 : (0xf00 >> bytes.length) & 0xff;
    const bits = term("floordiv", code, 64 ** (bytes.length - 1 - at));
    return integer(value, term("add", at ? term("mod", bits, 64) : bits, marker), 0x80, 0xf4);
  });
}

/**
 * Its bytes as a text, where that takes no looking at each character.
 * @param {Shadow} text
 */
const narrowed = (text, encoding = "utf8") =>
  encoding.startsWith("base64") ? fromBase64(text) : text;

/** @param {Shadow} text @returns {Shadow[]} */
function bytesOf(text, encoding = "utf8") {
  if (encoding === "hex") {
    const digits = allItems(text);
    return [...Buffer.from(text.value, "hex")].map((value, at) =>
      integer(value, term("parse_int", concatenate(digits.slice(2 * at, 2 * at + 2)), 16), 0, 255),
    );
  }
  const isWide = UTF8.test(encoding) && !isAscii(text);
  if (/16|ucs/i.test(encoding)) throw OPAQUE;
  return allItems(narrowed(text, encoding)).flatMap(isWide ? utf8Of : (each) => [codeOf(each)]);
}

/** @param {Shadow[]} bytes */
const joined = (bytes) =>
  concatenate(
    bytes.map(
      (byte) => byte.source ?? derived(String.fromCharCode(byte.value), term("char", byte)),
    ),
  );

/** @param {string} result @param {Shadow} text Of one byte a character. */
function textOf(result, text, encoding = "utf8") {
  if (encoding === "hex") {
    const pair = (/** @type {Shadow} */ byte) => term("pad_zeros", term("digits", byte, 16), 2);
    const bytes = allItems(text).map(codeOf);
    return concatenate(bytes.map((byte, at) => derived(result.substr(2 * at, 2), pair(byte))));
  }
  if (encoding === "base64") return toBase64(text);
  if (encoding === "base64url") {
    const safe = term("replace", term("replace", toBase64(text), "+", "-"), "/", "_");
    return derived(result, term("strip_end", safe, "="));
  }
  if (NARROW.test(encoding)) return text;
  if (!UTF8.test(encoding)) throw OPAQUE;
  if (isAscii(text)) return text;
  const isValid = Buffer.from(result).toString("latin1") === text.value;
  if (!decide(term("is_utf8", text), isValid, "UTF-8")) throw OPAQUE;
  return derived(result, term("encode_utf16", term("decode_utf8", text)));
}

/**
 * @param {RegExp} special What it changes in a text.
 * @param {(text: Shadow) => import("../recording.js").Term} meaning
 * @returns {import("../calls.js").Models[string]}
 */
const escaping =
  (special, meaning) =>
  ({ result, args }) => {
    const text = toText(args[0]);
    if (result === text.value && isInert(text)) return text;
    trySpecial(text, special);
    return derived(result, meaning(text));
  };

const unescaping = escaping(/%/, (text) => term("encode_utf16", term("decode_percent", text)));

/** @type {import("../calls.js").Models} */
const CODINGS = {
  encodeURIComponent: escaping(/[^\w.!~*'()-]/, (text) => term("encode_percent", text, UNRESERVED)),
  encodeURI: escaping(/[^\w.!~*'();/?:@&=+$,#-]/, (text) =>
    term("encode_percent", text, UNRESERVED + RESERVED),
  ),
  decodeURIComponent: unescaping,
  decodeURI(call) {
    // It leaves the escapes of reserved characters as they are.
    if (search(toText(call.args[0]), /%(?:2[346bcf]|3[abdf]|40)/i)) throw OPAQUE;
    return unescaping(call);
  },
  atob: ({ args }) => fromBase64(toText(args[0])),
  btoa: ({ args }) => toBase64(toText(args[0])),
  "string.normalize"({ self }) {
    if (!isAscii(self)) throw OPAQUE;
    return self;
  },
};

module.exports = { CODINGS, bytesOf, joined, narrowed, textOf };
