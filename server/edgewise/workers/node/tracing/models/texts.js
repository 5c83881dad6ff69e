"use strict";
// The methods of strings. A term's text is one of UTF-16 code units, so places mean the same.

const {
  OPAQUE,
  decide,
  derived,
  integer,
  plain,
  run,
  size,
  suggest,
  term,
} = require("../shadows.js");
const { wrap } = require("./bits.js");
const { characterIfAny, codeOf } = require("./characters.js");
const { toNumeric, toText } = require("./conversions.js");
const { ARITHMETIC, truncate } = require("./numbers.js");
const { concatenate, cut, isInert, lengthOf, partsOf, section } = require("./ropes.js");
const { trySpecial } = require("./searches.js");

const CHANGES_LENGTH = /\xdf|\u0130|\ufb01/;
const SPACES =
  " \t\n\r\v\f\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a" +
  "\u2028\u2029\u202f\u205f\u3000\ufeff";

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../calls.js").Models[string]} Model */

/**
 * An argument that is a place or a count.
 * @param {Shadow | undefined} given
 */
const place = (given) => (given?.value === undefined ? undefined : truncate(toNumeric(given)));

/**
 * A place for which anything negative means zero.
 * @param {Shadow | undefined} given
 */
function natural(given) {
  const number = place(given);
  if (!number || number.low >= 0) return number;
  return decide(term("le", 0, number), number.value >= 0, "negative place") ? number : plain(0);
}

/** @param {Shadow} text @param {Shadow} [start] @param {Shadow} [stop] */
function slice(text, start = plain(0), stop) {
  if (stop && !stop.live && stop.value === Infinity) stop = undefined;
  const [head] = partsOf(text);
  const isInHead =
    !start.live && start.value >= 0 && !head.live && start.value <= head.value.length;
  const follows = (start.live || isInHead || !start.value) && (!stop || stop.live) && isInert(text);
  const isForward = start.value >= 0 && !(stop?.value < 0);
  if (text.live && isForward && follows) return section(text, start.value, stop?.value);
  return cut(text, start, stop);
}

/** @type {(name: string, from: (text: Shadow, place?: Shadow) => Shadow) => Model} */
const containing =
  (name, from) =>
  ({ result, self, args }) => {
    const part = toText(args[0]);
    suggest(self, part);
    if (name === "contains" && !part.live && isInert(self, part.value)) return;
    return derived(result, term(name, from(self, natural(args[1])), part));
  };

/** @type {(...names: string[]) => Model} */
const trimming =
  (...names) =>
  ({ result, self }) => {
    if (isInert(self, SPACES)) {
      const start = self.value.indexOf(result);
      return section(self, start, start + result.length);
    }
    const trimmed = names.reduce(
      (text, name) => term(name, text, SPACES),
      /** @type {any} */ (self),
    );
    decide(term("eq", trimmed, self), result === self.value, "spaces", { binding: false });
    return derived(result, trimmed);
  };

/** @type {(name: string) => Model} */
const recasing =
  (name) =>
  ({ result, self }) => {
    if (run().hasPairs) trySpecial(self, CHANGES_LENGTH);
    return isInert(self) && result === self.value ? self : derived(result, term(name, self));
  };

/** @type {(name: string) => Model} */
const padding =
  (name) =>
  ({ result, self, args }) => {
    const [width, filler] = [place(args[0]) ?? plain(0), toText(args[1] ?? plain(" "))];
    if (filler.value.length !== 1) throw OPAQUE;
    const isNumeral =
      name === "pad_start" && filler.value === "0" && self.source && self.source.low >= 0;
    const padded = derived(
      result,
      isNumeral ? term("pad_zeros", self, width) : term(name, self, width, filler),
    );
    if (isNumeral) padded.source = self.source;
    return padded;
  };

/** @type {Model} */
function codeAt({ result, self, name, args }) {
  const index = place(args[0]) ?? plain(0);
  const character = characterIfAny(self, index);
  if (!character) return;
  if (name.endsWith("charCodeAt") || !(run().hasPairs || result > 0xffff)) return codeOf(character);
  return integer(result, term("code_point", cut(self, index)), 0, 0x10ffff);
}

/** @type {Model} */
function fromCodes({ name, args }) {
  const characters = args.map((given) => {
    const code = truncate(toNumeric(given));
    if (code.source) return code.source;
    if (name === "fromCodePoint" && code.high > 0xffff) {
      decide(term("le", code, 0x10ffff), true, "code point", { kind: "implicit" });
      return derived(String.fromCodePoint(code.value), term("encode_utf16", term("char", code)));
    }
    const unit = wrap(code, 16, false);
    return derived(String.fromCharCode(unit.value), term("char", unit));
  });
  return concatenate(characters);
}

/** @type {import("../calls.js").Models} */
const TEXTS = {
  "string.charAt": ({ self, args }) => characterIfAny(self, place(args[0]) ?? plain(0)),
  "string.charCodeAt": codeAt,
  "string.codePointAt": codeAt,
  "string.at"({ self, args }) {
    const [index, length] = [place(args[0]) ?? plain(0), lengthOf(self)];
    const fromEnd = () => ARITHMETIC["+"](length.value + index.value, length, index);
    return characterIfAny(self, index.value < 0 ? fromEnd() : index);
  },
  "string.slice": ({ self, args }) => slice(self, place(args[0]), place(args[1])),
  "string.substring"({ self, args }) {
    const [start, stop] = [natural(args[0]), natural(args[1])];
    if (!start || !stop) return slice(self, start, stop);
    const isBackward = start.value > stop.value;
    if (start.high > stop.low) decide(term("lt", stop, start), isBackward, "backward");
    return isBackward ? slice(self, stop, start) : slice(self, start, stop);
  },
  "string.substr"({ self, args }) {
    const [rest, count] = [slice(self, place(args[0])), natural(args[1])];
    return count ? slice(rest, plain(0), count) : rest;
  },
  "string.indexOf"({ result, self, args }) {
    const [part, from] = [toText(args[0]), natural(args[1]) ?? plain(0)];
    suggest(self, part);
    if (result < 0 && !part.live && isInert(self, part.value)) return;
    return size(result, term("find", self, part, from), -1);
  },
  "string.lastIndexOf"({ result, self, args }) {
    if (args.length > 1) throw OPAQUE;
    suggest(args[0]);
    return size(result, term("find_last", self, toText(args[0])), -1);
  },
  "string.includes": containing("contains", slice),
  "string.startsWith": containing("starts_with", slice),
  "string.endsWith": containing("ends_with", (text, stop) => slice(text, plain(0), stop)),
  "string.trim": trimming("strip_start", "strip_end"),
  "string.trimStart": trimming("strip_start"),
  "string.trimEnd": trimming("strip_end"),
  "string.toLowerCase": recasing("lower"),
  "string.toUpperCase": recasing("upper"),
  "string.toLocaleLowerCase": recasing("lower"),
  "string.toLocaleUpperCase": recasing("upper"),
  "string.padStart": padding("pad_start"),
  "string.padEnd": padding("pad_end"),
  "string.repeat": ({ result, self, args }) =>
    derived(result, term("repeat", self, place(args[0]) ?? 0)),
  "string.concat": ({ self, args }) => concatenate([self, ...args.map(toText)]),
  "string.toString": ({ self }) => self,
  "string.valueOf": ({ self }) => self,
  fromCharCode: fromCodes,
  fromCodePoint: fromCodes,
};

module.exports = { TEXTS };
