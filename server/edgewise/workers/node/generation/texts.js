"use strict";
// Strings, built from a few pieces chosen afresh for each input. With few pieces they repeat and
// meet, which is what gives a string a shape that parsers react to.

const { Source } = require("./source.js");

/** @typedef {import("./alphabets.js").Alphabet} Alphabet */
/** @typedef {import("./limits.js").Limit} Limit */

const { floor, min } = Math;
const COUNTS = [0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12, 14, 16, 20];
const USUAL_ROOM = 24;
const LONG = [31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 300, 1000, 1025];
const FEW_TIMES = [1, 1, 1, 1, 2, 2, 3, 5];
const PAIRS = ["()", "[]", "{}", "<>", '""', "''"];
const NUMERALS = "0 1 00 10 -1 -0 007 255 256 1.5 .5 1. 1e3 0x1f 0b1 0o7 99999999999".split(" ");
const NUMERAL_BOUNDS = [9, 99, 99, 9999, 1e10, 2 ** 53];
const PADDINGS = [1, 1, 1, 2, 4];
const REACHES = [256, 0x800, 0x3000, 0x10000, 0x110000];
const DIGITS = /[0-9]{1,15}/g;
const BLANKS = "\n\n \t\r\0\ufeff";
const SHIFTS = [1, -1, 2, -2, 16, 128];
/** @type {[number, number, string][]} With characters that some tests take for one of the range. */
const LOOKALIKES = [
  [48, 10, "\xb2\u0663\uff11\u2460"],
  [97, 26, "\xdf\xe9\u0131\u017f\ufb01"],
  [65, 26, "\u0130\u212a\u01c5\uff21"],
];

/** @type {(text: string, at: number) => boolean} */
function isWordly(text, at) {
  const unit = text.charCodeAt(at);
  return (unit >= 48 && unit <= 57) || ((unit | 32) >= 97 && (unit | 32) <= 122);
}

class Texts extends Source {
  /** Whether the present input keeps its strings short. */
  small = false;
  /** How often, beyond the usual, one of its strings is a whole word of the dictionary. */
  wordy = 0;
  /** How often, beyond the usual, it is one that the input already holds. */
  echoing = 0;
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
    if (kind < 0.08 || (kind >= 0.16 && kind < 0.16 + this.wordy)) text = this.#word();
    else if (kind < 0.16 || kind > 1 - this.echoing) {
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
      const room = Math.max(count, USUAL_ROOM);
      for (; count > 0 && text.length < 2 * limit.high; count--) text += this.pick(this.pieces);
      // Long pieces make text that costs more to check than it can show.
      if (text.length > room && !this.small && this.random() < 0.8) text = text.slice(0, room);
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
    if (kind > 0.85 && !this.small) return pieces.slice(0, 3).map(([first]) => first ?? "");
    if (kind < 0.55) {
      const characters = this.#characters(alphabet);
      for (let count = this.below(5); count >= 0; count--) pieces.push(this.pick(characters));
    }
    return pieces;
  }

  /** @param {Alphabet} alphabet */
  #piece(alphabet) {
    const kind = this.random();
    const piece =
      kind < 0.45 ? this.#word() : kind < 0.57 && this.word(this.dictionary.words.characters);
    const fits = piece && alphabet.has(Number(piece.codePointAt(0)));
    return fits ? piece : this.pick(this.#characters(alphabet));
  }

  /** @param {Alphabet} alphabet */
  #characters(alphabet) {
    const kind = this.random();
    const own = kind < 0.08 ? alphabet.keep(this.word(this.dictionary.words.alphabets) ?? "") : "";
    if (own) return [...own];
    if (kind < 0.9 && alphabet.classes.length > 0) return this.pick(alphabet.classes);
    const reach = min(alphabet.size, this.pick(REACHES));
    const length = this.small ? 3 : this.pick([2, 3, 12]);
    return Array.from({ length }, () => alphabet.at(this.below(reach)));
  }

  #word() {
    const kind = this.random();
    if (kind < 0.1) return this.#numeral();
    const sampler = kind < 0.3 ? this.word(this.dictionary.words.patterns) : undefined;
    return sampler ? sampler(this) : this.word(this.dictionary.words.strings);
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
    if (kind < 0.97) return shortest + this.pick(COUNTS);
    if (kind < 0.975) return this.pick(LONG);
    if (kind < 0.985 && longest <= 300) return longest;
    const size = this.word(this.dictionary.words.integers) ?? 0;
    return size > 0 && size <= 300 ? size + this.below(3) - 1 : shortest + this.below(40);
  }

  /**
   * One change. The result may not fit the draw's limits.
   * @type {(text: string, alphabet: Alphabet, donor: string) => string}
   */
  edit(text, alphabet, donor) {
    const special = this.random();
    if (special < 0.02) {
      return special < 0.012 ? text + this.pick(BLANKS) : this.pick(BLANKS) + text;
    }
    const renumbered = special < 0.16 ? this.#renumber(text) : text;
    if (renumbered !== text) return renumbered;

    const kind = this.random();
    let start = this.below(text.length + 1);
    let end = min(text.length, start + 1 + floor(this.random() ** 3 * (text.length - start + 1)));
    if (this.random() < 0.35 && start < text.length) {
      // A whole word or sign.
      end = start + 1;
      while (start > 0 && isWordly(text, start) && isWordly(text, start - 1)) start--;
      while (isWordly(text, start) && isWordly(text, end)) end++;
    }
    const [before, middle, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
    if (kind < 0.16 || !text) return before + this.#piece(alphabet) + middle + after;
    if (kind < 0.24) return text + this.#piece(alphabet);
    if (kind < 0.28) return this.#piece(alphabet) + text;
    if (kind < 0.36) return before + this.#piece(alphabet) + after;
    // Everywhere, since quotes and names must change together.
    if (kind < 0.39) return text.split(middle[0] ?? text[0]).join(this.#piece(alphabet));
    if (kind < 0.49) {
      const at = this.below(text.length);
      return text.slice(0, at) + this.#similar(text.charCodeAt(at)) + text.slice(at + 1);
    }
    if (kind < 0.62) return before + after;
    // Parsers go wrong where the text ends too soon.
    if (kind < 0.7) return kind < 0.67 ? before : before + this.#piece(alphabet);
    if (kind < 0.73) return middle + after;
    if (kind < 0.79) {
      const times = this.random() < 0.9 ? this.pick(FEW_TIMES) : this.#count(0, 300);
      return before + middle.repeat(1 + min(times, floor(300 / (middle.length || 1)))) + after;
    }
    if (kind < 0.83) {
      const place = this.below(text.length + 1);
      return text.slice(0, place) + middle + text.slice(place);
    }
    if (kind < 0.85) {
      const upper = middle.toUpperCase();
      return before + (upper === middle ? middle.toLowerCase() : upper) + after;
    }
    if (kind < 0.88) {
      const pair = this.random() < 0.7 ? this.pick(PAIRS) : Array(2).fill(this.#piece(alphabet));
      const whole = this.random() < 0.5;
      return whole ? pair[0] + text + pair[1] : before + pair[0] + middle + pair[1] + after;
    }
    const cut = this.below(donor.length + 1);
    if (kind < 0.94) {
      // A further line or field, like the text's own start or like another input's.
      const separator = alphabet.has(10) && this.random() < 0.5 ? "\n" : this.#piece(alphabet);
      return text + separator + this.pick([text, before, before, donor, donor.slice(0, cut)]);
    }
    return before + (kind < 0.97 ? donor.slice(cut) : donor.slice(0, cut) + middle + after);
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
    // Most characters of other scripts pass the same edges, and only trying them tells.
    if (this.random() < (unit < 128 ? 0.03 : 0.6)) {
      return String.fromCodePoint(this.below(min(this.pick(REACHES), 0x20000)));
    }
    for (const [first, count, impostors] of LOOKALIKES) {
      if (unit < first || unit >= first + count) continue;
      const plain = this.random() < 0.85;
      return plain ? String.fromCharCode(first + this.below(count)) : this.pick(impostors);
    }
    return String.fromCharCode(unit + this.pick(SHIFTS));
  }
}

module.exports = { Texts };
