"use strict";
// The characters that a string may hold, arranged for quick tests and draws.

/** @type {(low: number, high: number) => string} */
const between = (low, high) =>
  String.fromCharCode(...Array.from({ length: high - low + 1 }, (_, index) => low + index));

const DIGITS = between(48, 57);
const [LOWER, UPPER] = [between(97, 122), between(65, 90)];
const PUNCTUATION = between(33, 126).replace(/[a-z\d]/gi, "");
// Characters that case mapping, digit tests, normalisation, splitting or encoding treat specially.
const UNUSUAL =
  "\x7f\x80\x85\xa0\xad\xb2\xb5\xbd\xdf\xe9\xff\u0100\u0130\u0131\u017f\u01c5\u0301\u03a3\u03c2" +
  "\u05d0\u0660\u0665\u07ff\u0800\u1e9e\u200b\u200d\u2028\u2029\u2126\u212a\u2160\u2460\u3000" +
  "\u3002\u4e00\u4e2d\uac00\ud7ff\ue000\ufb01\ufeff\uff0e\uff10\uff21\ufffd\uffff" +
  "\u{10000}\u{10400}\u{1d7d8}\u{1f600}\u{10ffff}";
const CLASSES = [
  ...[DIGITS, DIGITS, LOWER, UPPER, LOWER + UPPER + DIGITS, PUNCTUATION, PUNCTUATION],
  ...[" \t\n\r", " ", "\\\"'", "0", "01", "ab", ".-_/:", between(0, 31), between(32, 126)],
  ...[UNUSUAL, UNUSUAL],
];

class Alphabet {
  #ascii = new Uint8Array(128);
  /** @type {string[][] | null} */
  #classes = null;

  /** @param {[number, number][]} ranges Inclusive and ascending, without surrogates. */
  constructor(ranges) {
    this.ranges = ranges;
    this.size = 0;
    for (const [low, high] of ranges) {
      this.size += high - low + 1;
      this.#ascii.fill(1, low, high + 1);
    }
  }

  /** Groups of characters that code tends to treat alike. */
  get classes() {
    if (this.#classes === null) {
      const whole = Array.from({ length: this.size <= 64 ? this.size : 0 }, (_, at) => this.at(at));
      const groups = [...Array(8).fill(whole), ...CLASSES.map((each) => [...this.keep(each)])];
      this.#classes = groups.filter((group) => group.length > 0);
    }
    return this.#classes;
  }

  /** @param {number} index */
  at(index) {
    for (const [low, high] of this.ranges) {
      if (index <= high - low) return String.fromCodePoint(low + index);
      index -= high - low + 1;
    }
    return "";
  }

  /** @param {number} point */
  has(point) {
    if (point < 128) return this.#ascii[point] === 1;
    const ranges = this.ranges;
    let [first, last] = [0, ranges.length - 1];
    while (first < last) {
      const middle = (first + last) >> 1;
      if (ranges[middle][1] < point) first = middle + 1;
      else last = middle;
    }
    return ranges[first][0] <= point && point <= ranges[first][1];
  }

  /**
   * How many code points the text has, or -1 if one is foreign.
   * @param {string} text
   */
  measure(text) {
    let count = 0;
    for (let index = 0; index < text.length; index++, count++) {
      const point = /** @type {number} */ (text.codePointAt(index));
      if (!this.has(point)) return -1;
      if (point > 0xffff) index++;
    }
    return count;
  }

  /**
   * The text without its foreign characters.
   * @param {string} text
   * @param {number} most Code points to keep.
   */
  keep(text, most = Infinity) {
    let kept = "";
    for (const character of text) {
      if (!this.has(/** @type {number} */ (character.codePointAt(0)))) continue;
      if (most-- === 0) break;
      kept += character;
    }
    return kept;
  }
}

module.exports = { Alphabet };
