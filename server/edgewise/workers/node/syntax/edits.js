"use strict";
// Changes to a source text that nest as its nodes do, and leave all code on its line.

const { walk } = require("./walk.js");

/** @typedef {{start: number, end: number, type?: string}} Range */
/** @typedef {{before: string, after: string}} Wrap */
/** @typedef {Wrap & {start: number, end: number, layer: number, replaces: boolean}} Edit */

// A statement without a semicolon has the range of its expression, but lies outside it.
const [STATEMENT, SEMICOLON, EXPRESSION, REPLACEMENT] = [0, 1, 2, 3];
const WORD = /[\p{ID_Continue}$\\\uD800-\uDFFF]/u;
const TERMINATED =
  /^(?:(?:Expression|Return|Throw|Break|Continue)Statement|VariableDeclaration|Directive|Class\w*Property)$/;

class Edits {
  /** @type {Edit[]} */
  #edits = [];
  /** @type {Set<Range>} */
  #madeBlocks = new Set();
  #text;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  /**
   * Put text round a node. A later wrap of the same range goes inside an earlier one. The result's
   * texts may be changed until rendering, so a wrap can be reserved before its text is known.
   * @param {Range} range
   * @returns {Wrap}
   */
  wrap(range, before = "", after = "") {
    const isStatement = /(?:Statement|Declaration)$/.test(range.type ?? "");
    return this.#add(range, before, after, isStatement ? STATEMENT : EXPRESSION);
  }

  /**
   * Put text after the wraps that end at an offset and before those that start there.
   * @param {number} offset
   * @returns {Wrap} Its text is `before`.
   */
  insert(offset, text = "") {
    return this.#add({ start: offset, end: offset }, text, "", EXPRESSION);
  }

  /**
   * Put statements at the start of a function, after its directives and earlier prologues. An
   * arrow's expression body becomes a block round all wraps of that expression.
   * @param {import("./walk.js").Node} fn
   * @returns {Wrap} Its text is `before`.
   */
  prologue({ body }, text = "") {
    if (body.type === "BlockStatement") {
      return this.insert(body.directives.at(-1)?.end ?? body.start + 1, text);
    }
    if (!this.#madeBlocks.has(body)) {
      this.#madeBlocks.add(body);
      this.#add(body, "{", "}", STATEMENT);
      this.#add(body, "return(", ");", SEMICOLON);
    }
    return this.#add(body, text, "", STATEMENT);
  }

  /**
   * Replace text that holds no other edit, such as an operator. Its line breaks follow the new text.
   * @param {Range} range
   * @param {string} text
   */
  replace(range, text) {
    const breaks = this.#text.slice(range.start, range.end).replace(/[^\r\n\u2028\u2029]+/g, " ");
    this.#add(range, text, breaks === " " ? "" : breaks, REPLACEMENT);
  }

  /**
   * Write the semicolons that the source leaves out, so that no wrap can join two statements.
   * @param {import("./walk.js").Node} tree
   */
  terminateStatements(tree) {
    walk(tree, (node, parent) => {
      const isLoopHead = parent?.type.startsWith("For") && parent.body !== node;
      const isOpen = TERMINATED.test(node.type) && this.#text[node.end - 1] !== ";";
      if (isOpen && !isLoopHead) this.#add(node, "", ";", SEMICOLON);
    });
  }

  render() {
    const isPoint = (/** @type {Edit} */ edit) => Number(edit.start === edit.end);
    const edits = this.#edits.toSorted(
      (a, b) => a.start - b.start || isPoint(b) - isPoint(a) || b.end - a.end || a.layer - b.layer,
    );
    /** @type {string[]} */
    const pieces = [];
    /** @type {Edit[]} */
    const open = [];
    let cursor = 0;
    let last = "";
    const emit = (/** @type {string} */ piece) => {
      if (!piece) return;
      pieces.push(WORD.test(last) && WORD.test(piece[0]) ? ` ${piece}` : piece);
      last = piece[piece.length - 1];
    };
    const advance = (/** @type {number} */ offset) => {
      for (let top = open.at(-1); top && top.end <= offset; top = open.at(-1)) {
        if (!top.replaces) emit(this.#text.slice(cursor, top.end));
        cursor = top.end;
        emit(top.after);
        open.pop();
      }
      emit(this.#text.slice(cursor, offset));
      cursor = offset;
    };
    for (const edit of edits) {
      advance(edit.start);
      const outer = open.at(-1);
      if (outer && (outer.replaces || edit.end > outer.end)) {
        throw new Error(`Edits overlap at offset ${edit.start}`);
      }
      emit(edit.before);
      open.push(edit);
    }
    advance(this.#text.length);
    return pieces.join("");
  }

  /**
   * @param {Range} range
   * @param {string} before
   * @param {string} after
   * @param {number} layer
   */
  #add({ start, end }, before, after, layer) {
    const edit = { start, end, before, after, layer, replaces: layer === REPLACEMENT };
    this.#edits.push(edit);
    return edit;
  }
}

module.exports = { Edits };
