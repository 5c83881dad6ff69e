"use strict";
// The bytes behind buffers, typed arrays and data views, which share them.

const { keep, kept } = require("../heap.js");
const { integer, of, plain, run, term } = require("../shadows.js");
const { wrap } = require("./bits.js");
const { truncate } = require("./numbers.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {{size: number, signed?: boolean, little?: boolean, float?: boolean}} Format */

/** @type {WeakMap<Shadow, {number: Shadow, rank: number}>} What a byte is a part of. */
const origins = new WeakMap();

/** @param {ArrayBufferView} view @param {number} offset */
const byteAt = ({ buffer, byteOffset }, offset) =>
  of(kept(buffer, byteOffset + offset), new Uint8Array(buffer)[byteOffset + offset]);

/** @param {ArrayBufferView} view @param {number} offset @param {Shadow[]} bytes */
function setBytes({ buffer, byteOffset }, offset, bytes) {
  bytes.forEach((byte, index) => keep(buffer, byteOffset + offset + index, byte));
}

/**
 * @param {ArrayBufferView} view
 * @param {number} offset
 * @param {Format} format
 * @param {any} value
 */
function readNumber(view, offset, { size, signed = false, little, float }, value) {
  if (float) return of(kept(view.buffer, `float ${view.byteOffset + offset}`), value);
  const bytes = Array.from({ length: size }, (_, rank) =>
    byteAt(view, offset + (little ? rank : size - 1 - rank)),
  );
  if (!bytes.some((byte) => byte.live)) return plain(value);
  const number = origins.get(bytes[0])?.number;
  const isWhole = bytes.every(
    (byte, rank) => origins.get(byte)?.number === number && origins.get(byte)?.rank === rank,
  );
  if (number && isWhole) return wrap(number, 8 * size, signed, value);
  const weighted = bytes.map((byte, rank) =>
    rank ? term("mul", byte, 1n << BigInt(8 * rank)) : byte,
  );
  const sum = weighted.reduce((total, next) => term("add", total, next));
  const unsigned =
    size === 1 ? bytes[0] : integer(value, /** @type {any} */ (sum), 0, 256 ** size - 1);
  return signed ? wrap(unsigned, 8 * size, true, value) : unsigned;
}

/**
 * @param {ArrayBufferView} view
 * @param {number} offset
 * @param {Format} format
 * @param {Shadow} given
 */
function writeNumber(view, offset, { size, little, float }, given) {
  if (float) return keep(view.buffer, `float ${view.byteOffset + offset}`, given);
  if (!given.live && !run().fields.has(view.buffer)) return;
  const number = given.live ? truncate(given) : plain(0);
  const bytes = Array.from({ length: size }, (_, rank) => {
    const scale = 256 ** rank;
    const value = BigInt(number.value) >> BigInt(8 * rank);
    const shifted = rank
      ? integer(
          value,
          term("shr", number, 8 * rank),
          Math.floor(number.low / scale),
          Math.floor(number.high / scale),
        )
      : number;
    const byte =
      size === 1 && number.low >= 0 && number.high < 256 ? number : wrap(shifted, 8, false);
    origins.set(byte, { number, rank });
    return byte;
  });
  setBytes(view, offset, little ? bytes : bytes.reverse());
}

/** @param {any} array A typed array. @returns {Format} */
function formatOf(array) {
  const type = array[Symbol.toStringTag];
  return {
    size: array.BYTES_PER_ELEMENT,
    signed: !type.includes("Uint"),
    little: true,
    float: type.startsWith("Float"),
  };
}

/** @param {any} array @param {number} index */
const readElement = (array, index) =>
  readNumber(array, index * array.BYTES_PER_ELEMENT, formatOf(array), array[index]);

/** @param {any} array @param {number} index @param {Shadow} number */
const writeElement = (array, index, number) =>
  writeNumber(array, index * array.BYTES_PER_ELEMENT, formatOf(array), number);

module.exports = { byteAt, readElement, readNumber, setBytes, writeElement, writeNumber };
