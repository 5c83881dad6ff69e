"use strict";
// Strings, built from a few pieces chosen afresh for each input. With few pieces they repeat and
// meet, which is what gives a string a shape that parsers react to.

const { Source } = require("./source.js");

/** @typedef {import("./alphabets.js").Alphabet} Alphabet */
/** @typedef {import("./limits.js").Limit} Limit */

const { floor, min } = Math;
const COUNTS = [0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12, 14, 16, 20];
const LONG = [31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 300, 1000, 1025];
const NUMERALS = "0 1 00 10 -1 -0 007 255 256 1.5 .5 1. 1e3 0x1f 0b1 0o7 99999999999".split(" ");
const NUMERAL_BOUNDS = [9, 99, 99, 9999, 1e10, 2 ** 53];
const PADDINGS = [1, 1, 1, 2, 4];
const REACHES = [256, 0x800, 0x3000, 0x10000, 0x110000];
const DIGITS = /[0-9]{1,15}/g;
const BLANKS = "\n\n \t\r\0";
const SHIFTS = [1, -1, 2, -2, 16, 128];
/** @type {[number, number, string][]} With characters that some tests take for one of the range. */
const LOOKALIKES = [
  [48, 10, "\xb2\u0663\uff11\u2460"],
  [97, 26, "\xdf\xe9\u0131\u017f\ufb01"],
  [65, 26, "\u0130\u212a\u01c5\uff21"],
];

class Texts extends Source {
  /** Whether the present input keeps its strings short. */
  small = false;
  /** @type {string[] | null} The present input's pieces, once it has needed any. */
  pieces = null;
  /** @type {Alphabet | null} */
  #piecesAlphabet = null;

  /** @param {import("./integers.js").Integers} integers */
  constructor(integers) {
    super(integers.stream, integers.dictionary);
    this.integers = integers;
  }

  /** @type {(limit: Limit, earlier: unknown[]) => string} */
  draw(limit, earlier) {
    const alphabet = /** @type {Alphabet} */ (limit.alphabet);
    const kind = this.random();
    let text;
    if (kind < 0.08) text = this.#word();
    else if (kind < 0.16) {
      text = this.earlier(earlier, "string");
      if (text !== undefined && kind < 0.12) text = this.edit(text, alphabet, text);
    }
    if (text === undefined) {
      if (this.pieces === null || kind > 0.8 || alphabet !== this.#piecesAlphabet) {
        this.pieces = this.#choosePieces(alphabet);
        this.#piecesAlphabet = alphabet;
      }
      text = "";
      const brimming = this.small ? -1 : this.brimming(limit.high);
      if (brimming >= 0) return this.fit("".padEnd(brimming, this.pieces.join("")), limit);
      let count = this.#count(limit.low, limit.high);
      for (; count > 0 && text.length < 2 * limit.high; count--) text += this.pick(this.pieces);
    }
    return this.fit(text, limit);
  }

  /** @type {(text: string, limit: Limit) => string} */
  fit(text, limit) {
    const alphabet = /** @type {Alphabet} */ (limit.alphabet);
    let length = alphabet.measure(text);
    if (length < 0 || length > limit.high) {
      text = alphabet.keep(text, limit.high);
      length = alphabet.measure(text);
    }
    if (length < limit.low) {
      const characters = this.#characters(alphabet);
      for (; length < limit.low; length++) text += this.pick(characters);
    }
    return text;
  }

  /** @param {Alphabet} alphabet */
  #choosePieces(alphabet) {
    const kind = this.random();
    if (kind < 0.25) return this.#characters(alphabet);
    const pieces = [];
    for (let count = this.below(6); count >= 0; count--) pieces.push(this.#piece(alphabet));
    if (kind < 0.55) {
      const characters = this.#characters(alphabet);
      for (let count = this.below(5); count >= 0; count--) pieces.push(this.pick(characters));
    }
    return pieces;
  }

  /** @param {Alphabet} alphabet */
  #piece(alphabet) {
    const kind = this.random();
    const piece = kind < 0.45 ? this.#word() : kind < 0.57 && this.word(this.dictionary.characters);
    const fits = piece && alphabet.has(Number(piece.codePointAt(0)));
    return fits ? piece : this.pick(this.#characters(alphabet));
  }

  /** @param {Alphabet} alphabet */
  #characters(alphabet) {
    const kind = this.random();
    const own = kind < 0.08 ? alphabet.keep(this.word(this.dictionary.alphabets) ?? "") : "";
    if (own) return [...own];
    if (kind < 0.9 && alphabet.classes.length > 0) return this.pick(alphabet.classes);
    const reach = min(alphabet.size, this.pick(REACHES));
    return [0, 1, 2].map(() => alphabet.at(this.below(reach)));
  }

  #word() {
    const kind = this.random();
    if (kind < 0.1) return this.#numeral();
    const sampler = kind < 0.3 ? this.word(this.dictionary.patterns) : undefined;
    return sampler ? sampler(this) : this.word(this.dictionary.strings);
  }

  #numeral() {
    if (this.random() < 0.4) return this.pick(NUMERALS);
    const number = this.integers.draw(0, this.pick(NUMERAL_BOUNDS), []);
    return String(number).padStart(this.pick(PADDINGS), "0");
  }

  /** @type {(shortest: number, longest: number) => number} */
  #count(shortest, longest) {
    const kind = this.random();
    if (this.small) return shortest + floor(kind * 3);
    if (kind < 0.95) return shortest + this.pick(COUNTS);
    if (kind < 0.96) return this.pick(LONG);
    if (kind < 0.97 && longest <= 300) return longest;
    const size = this.word(this.dictionary.integers) ?? 0;
    return size > 0 && size <= 300 ? size + this.below(3) - 1 : shortest + this.below(40);
  }

  /**
   * One change. The result may not fit the draw's limits.
   * @type {(text: string, alphabet: Alphabet, donor: string) => string}
   */
  edit(text, alphabet, donor) {
    const special = this.random();
    if (special < 0.02) {
      return special < 0.014 ? text + this.pick(BLANKS) : this.pick(BLANKS) + text;
    }
    const renumbered = special < 0.16 ? this.#renumber(text) : text;
    if (renumbered !== text) return renumbered;

    const kind = this.random();
    const start = this.below(text.length + 1);
    const end = min(text.length, start + 1 + floor(this.random() ** 3 * (text.length - start + 1)));
    const [before, middle, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
    if (kind < 0.2 || !text) return before + this.#piece(alphabet) + middle + after;
    if (kind < 0.26) return text + this.#piece(alphabet);
    if (kind < 0.3) return this.#piece(alphabet) + text;
    if (kind < 0.42) return before + this.#piece(alphabet) + after;
    if (kind < 0.54) {
      const at = this.below(text.length);
      return text.slice(0, at) + this.#similar(text.charCodeAt(at)) + text.slice(at + 1);
    }
    if (kind < 0.68) return before + after;
    if (kind < 0.73) return kind < 0.71 ? before : middle + after;
    if (kind < 0.81) {
      const most = floor(300 / (middle.length || 1));
      const times = this.random() < 0.8 ? 1 : min(this.#count(0, 300), most);
      return before + middle.repeat(times + 1) + after;
    }
    if (kind < 0.87) {
      const place = this.below(text.length + 1);
      return text.slice(0, place) + middle + text.slice(place);
    }
    if (kind < 0.9) {
      const upper = middle.toUpperCase();
      return before + (upper === middle ? middle.toLowerCase() : upper) + after;
    }
    const cut = this.below(donor.length + 1);
    return before + (kind < 0.95 ? donor.slice(cut) : donor.slice(0, cut) + middle + after);
  }

  /** @param {string} text */
  #renumber(text) {
    let left = this.below(text.match(DIGITS)?.length ?? 0);
    return text.replace(DIGITS, (old) => {
      if (left-- !== 0) return old;
      if (this.random() < 0.5) return this.#numeral();
      return String(this.integers.nudge(Number(old))).padStart(old.length, "0");
    });
  }

  /** @param {number} unit */
  #similar(unit) {
    for (const [first, count, impostors] of LOOKALIKES) {
      if (unit < first || unit >= first + count) continue;
      const plain = this.random() < 0.85;
      return plain ? String.fromCharCode(first + this.below(count)) : this.pick(impostors);
    }
    return String.fromCharCode(unit + this.pick(SHIFTS));
  }
}

module.exports = { Texts };
