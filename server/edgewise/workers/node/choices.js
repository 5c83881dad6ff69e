"use strict";
// The lossless text form of choices, as in choices.py: a type letter, then hexadecimal digits.

const { Buffer } = require("node:buffer");

/**
 * An integer token decodes to a bigint and a float token to a number. A draw takes either, if the
 * value fits.
 * @typedef {boolean | bigint | number | string} Choice
 */

const LONE_SURROGATE = /(\p{Surrogate})/u;
const ENCODED_SURROGATE = /\xed([\xa0-\xbf])([\x80-\xbf])/;
const double = Buffer.alloc(8);

/** @param {Choice} choice */
function encodeChoice(choice) {
  switch (typeof choice) {
    case "boolean":
      return choice ? "b1" : "b0";
    case "bigint":
      return `i${choice.toString(16)}`;
    case "number":
      double.writeDoubleBE(choice);
      return `f${double.toString("hex")}`;
    default:
      return `s${encodeText(choice).toString("hex")}`;
  }
}

/**
 * @param {string} token
 * @returns {Choice}
 */
function decodeChoice(token) {
  const digits = token.slice(1);
  switch (token[0]) {
    case "b":
      return digits === "1";
    case "i":
      return digits[0] === "-" ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
    case "f":
      return Buffer.from(digits, "hex").readDoubleBE();
    case "s":
      return decodeText(Buffer.from(digits, "hex"));
    case "y":
      return Buffer.from(digits, "hex").toString("latin1");
    default:
      throw new Error(`not a choice: ${token}`);
  }
}

/**
 * UTF-8, in which a lone surrogate is written like any other code point.
 * @param {string} text
 */
function encodeText(text) {
  if (!LONE_SURROGATE.test(text)) return Buffer.from(text);
  const parts = text.split(LONE_SURROGATE).map((part, index) => {
    if (index % 2 === 0) return Buffer.from(part);
    const unit = part.charCodeAt(0);
    return Buffer.from([0xed, 0x80 | ((unit >> 6) & 63), 0x80 | (unit & 63)]);
  });
  return Buffer.concat(parts);
}

/** @param {Buffer} bytes */
function decodeText(bytes) {
  const parts = bytes.toString("latin1").split(ENCODED_SURROGATE);
  let text = "";
  for (let index = 0; index < parts.length; index += 3) {
    text += Buffer.from(parts[index], "latin1").toString();
    if (index + 1 === parts.length) break;
    const [high, low] = [parts[index + 1].charCodeAt(0), parts[index + 2].charCodeAt(0)];
    text += String.fromCharCode(0xd000 | ((high & 63) << 6) | (low & 63));
  }
  return text;
}

module.exports = { decodeChoice, encodeChoice, encodeText };
