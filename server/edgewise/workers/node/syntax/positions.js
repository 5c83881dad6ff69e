"use strict";
// From the parser's UTF-16 offsets to the protocol's lines and code-point columns, both from 1.

/** Editors do not end a line at U+2028 or U+2029, although JavaScript does. */
const LINE_BREAK = /\r\n?|\n/g;

class Positions {
  #text;
  #starts = [0];
  #hasPairs;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
    this.#hasPairs = /[\uD800-\uDBFF]/.test(text);
    for (const found of text.matchAll(LINE_BREAK)) {
      this.#starts.push(found.index + found[0].length);
    }
  }

  /** @param {number} offset */
  line(offset) {
    let [low, high] = [0, this.#starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /**
   * The offset at which a line starts; past the last line, the text's length.
   * @param {number} line
   */
  startOf(line) {
    return this.#starts[line - 1] ?? this.#text.length;
  }

  /** @param {number} offset */
  at(offset) {
    const line = this.line(offset);
    const start = this.startOf(line);
    const before = this.#hasPairs ? [...this.#text.slice(start, offset)].length : offset - start;
    return { line, column: before + 1 };
  }

  /**
   * The protocol's Span, less its path.
   * @param {{start: number, end: number}} range
   */
  span({ start, end }) {
    const last = this.at(end);
    return { ...this.at(start), end_line: last.line, end_column: last.column };
  }
}

module.exports = { LINE_BREAK, Positions };
