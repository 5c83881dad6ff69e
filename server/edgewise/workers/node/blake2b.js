"use strict";
// BLAKE2b (RFC 7693). Node offers it only with 64 bytes, and a shorter digest is no prefix of that.
// Each 64-bit word is held as two 32-bit halves, the low one first.

const { Buffer } = require("node:buffer");

const BLOCK = 128;
const INITIAL = Int32Array.from([
  0xf3bcc908, 0x6a09e667, 0x84caa73b, 0xbb67ae85, 0xfe94f82b, 0x3c6ef372, 0x5f1d36f1, 0xa54ff53a,
  0xade682d1, 0x510e527f, 0x2b3e6c1f, 0x9b05688c, 0xfb41bd6b, 0x1f83d9ab, 0x137e2179, 0x5be0cd19,
]);
/** @type {(digits: string) => Uint8Array} */
const halves = (digits) => Uint8Array.from(digits, (digit) => 2 * parseInt(digit, 16));
const SCHEDULE = halves(
  "0123456789abcdefea489fd61c02b753b8c052fdae3671947931dcbe265a40f8905724afe1bc683d" +
    "2c6a0b834d75fe19c51fed4a0763928bdb7ec13950f4862a6fe9b308c2d714a5a2847615fb9e3cd0",
);
/** The four words of each mix in a round: the columns, then the diagonals. */
const MIXES = halves("048c159d26ae37bf05af16bc278d349e");

const work = new Int32Array(32);
const block = new Int32Array(32);

/**
 * @param {Buffer} bytes
 * @param {number} size Of the digest, in bytes.
 * @returns {string} Hexadecimal.
 */
function blake2b(bytes, size) {
  const state = INITIAL.slice();
  state[0] ^= 0x01010000 | size;
  const blockBytes = Buffer.from(block.buffer);
  for (let start = 0, last = false; !last; start += BLOCK) {
    const end = Math.min(start + BLOCK, bytes.length);
    last = end === bytes.length;
    if (last) block.fill(0);
    bytes.copy(blockBytes, 0, start, end);
    compress(state, end, last);
  }
  return Buffer.from(state.buffer, 0, size).toString("hex");
}

/** @type {(state: Int32Array, length: number, last: boolean) => void} */
function compress(state, length, last) {
  work.set(state);
  work.set(INITIAL, 16);
  work[24] ^= length;
  if (last) {
    work[28] = ~work[28];
    work[29] = ~work[29];
  }
  for (let step = 0; step < 12 * 8; step++) {
    const at = (step % 8) * 4;
    const a = MIXES[at];
    const b = MIXES[at + 1];
    const c = MIXES[at + 2];
    const d = MIXES[at + 3];
    add(a, block, SCHEDULE[(2 * step) % SCHEDULE.length]);
    addAndRotate(a, b, d, 32);
    addAndRotate(c, d, b, 24);
    add(a, block, SCHEDULE[(2 * step + 1) % SCHEDULE.length]);
    addAndRotate(a, b, d, 16);
    addAndRotate(c, d, b, 63);
  }
  for (let index = 0; index < 16; index++) state[index] ^= work[index] ^ work[index + 16];
}

/** @type {(sum: number, words: Int32Array, term: number) => void} */
function add(sum, words, term) {
  const low = (work[sum] + words[term]) | 0;
  const carry = low >>> 0 < work[sum] >>> 0 ? 1 : 0;
  work[sum] = low;
  work[sum + 1] += words[term + 1] + carry;
}

/** @type {(sum: number, term: number, target: number, bits: number) => void} */
function addAndRotate(sum, term, target, bits) {
  add(sum, work, term);
  const swap = bits >> 5;
  const low = work[target + swap] ^ work[sum + swap];
  const high = work[target + 1 - swap] ^ work[sum + 1 - swap];
  const shift = bits & 31;
  work[target] = shift ? (low >>> shift) | (high << (32 - shift)) : low;
  work[target + 1] = shift ? (high >>> shift) | (low << (32 - shift)) : high;
}

module.exports = { blake2b };
