"use strict";
// Edits for the user to keep. They follow the file's indentation, quotes and line ends.

const { parse } = require("../syntax/parse.js");
const { LINE_BREAK } = require("../syntax/positions.js");
const { walk } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../syntax/parse.js").File} File */

/** The edit cannot be made. The message tells the user why. */
class Refusal extends Error {}

class Editor {
  /** @type {{start: number, end: number, text: string}[]} */
  #edits = [];
  #file;
  #parser;
  #newline;
  #prefersSingleQuotes;

  /**
   * @param {File} file
   * @param {string} parser
   */
  constructor(file, parser) {
    this.#file = file;
    this.#parser = parser;
    this.#newline = file.text.match(LINE_BREAK)?.[0] ?? "\n";
    let [singles, semicolons] = [0, 0];
    walk(file.tree, ({ type, start, end }) => {
      if (type === "StringLiteral") singles += file.text[start] === "'" ? 1 : -1;
      if (/^(ExpressionStatement|ReturnStatement|ImportDeclaration)$/.test(type)) {
        semicolons += file.text[end - 1] === ";" ? 1 : -1;
      }
    });
    this.#prefersSingleQuotes = singles > 0;
    /** What ends a statement here. */
    this.semicolon = semicolons < 0 ? "" : ";";
    /** One level of indentation. */
    this.step = /^(\t| {2,})(?=[^\s*])/m.exec(file.text)?.[1] ?? "  ";
  }

  /** @param {{start: number, end: number}} node */
  source({ start, end }) {
    return this.#file.text.slice(start, end);
  }

  /** @param {number} offset */
  indentation(offset) {
    const { positions, text } = this.#file;
    const before = text.slice(positions.startOf(positions.line(offset)), offset);
    return before.replace(/[^ \t].*/s, "");
  }

  /** @param {Node} node */
  beginsLine({ start }) {
    const { positions } = this.#file;
    return positions.startOf(positions.line(start)) + this.indentation(start).length === start;
  }

  /**
   * Parses text that is to go into the file, as one expression.
   * @param {string} source
   * @param {string} what
   * @returns {{node: Node, text: string}} The node's offsets index the text.
   */
  expression(source, what) {
    const text = `(${source}\n)`;
    const [statement, ...more] = this.#parse(text, `${what} is not an expression`).tree.body;
    if (more.length > 0 || statement.expression?.type !== "ParenthesizedExpression") {
      throw new Refusal(`${what} is not an expression.`);
    }
    return { node: statement.expression.expression, text };
  }

  /**
   * An expression with the file's own quotes.
   * @param {string} source
   * @param {string} what
   */
  restyled(source, what) {
    const { node, text } = this.expression(source, what);
    const quote = this.#prefersSingleQuotes ? "'" : '"';
    /** @type {{start: number, end: number, text: string}[]} */
    const edits = [];
    walk(node, ({ type, start, end, value }) => {
      if (type !== "StringLiteral" || value.includes(quote)) return;
      const inside = text.slice(start + 1, end - 1).replace(/\\(["'])|(\\.)/gs, "$1$2");
      edits.push({ start, end, text: quote + inside + quote });
    });
    return applied(text.slice(0, node.end), edits).slice(node.start);
  }

  /**
   * @param {{start: number, end: number}} range
   * @param {string} text
   */
  replace({ start, end }, text) {
    this.#edits.push({ start, end, text: text.replace(LINE_BREAK, this.#newline) });
  }

  /**
   * @param {number} offset
   * @param {string} text
   */
  insert(offset, text) {
    this.replace({ start: offset, end: offset }, text);
  }

  /**
   * Adds to a list of arguments, elements or properties, on a line of its own if they have theirs.
   * @param {Node} list The call, array or object.
   * @param {Node[]} items
   * @param {string} text
   */
  append(list, items, text) {
    const last = items.at(-1);
    const padding = list.type === "ObjectExpression" ? " " : "";
    if (!last) return this.insert(list.start + 1, padding + text + padding);
    const gap = this.beginsLine(last) ? `\n${this.indentation(last.start)}` : " ";
    // A comment at the end of the line stays with what it describes.
    const [rest, comma] = /^(,?)[ \t]*\/\/.*/.exec(this.#file.text.slice(last.end, list.end)) ?? [];
    if (!rest || gap === " ") return this.insert(last.end, `,${gap}${text}`);
    if (!comma) this.insert(last.end, ",");
    this.insert(last.end + rest.length, gap + text + comma);
  }

  /**
   * @param {string[]} statements
   * @param {string} indentation Of the line on which the block opens.
   */
  block(statements, indentation) {
    const lines = statements.map((each) => `\n${indentation}${this.step}${each}`);
    return `{${lines.join("")}\n${indentation}}`;
  }

  /** The edits as SourceEdits, once the result is known to parse. */
  finish() {
    const edits = this.#edits.toSorted((a, b) => a.start - b.start);
    this.#parse(applied(this.#file.text, edits), "The edited file would not be valid");
    return edits.map((edit) => ({ ...this.#file.positions.span(edit), text: edit.text }));
  }

  /**
   * @param {string} text
   * @param {string} complaint
   */
  #parse(text, complaint) {
    try {
      return parse(text, this.#file.path, this.#parser);
    } catch (error) {
      throw new Refusal(`${complaint}: ${/** @type {Error} */ (error).message}`);
    }
  }
}

/**
 * @param {string} text
 * @param {{start: number, end: number, text: string}[]} edits In order, and not overlapping.
 */
function applied(text, edits) {
  const pieces = edits.map((edit, n) => text.slice(edits[n - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join("") + text.slice(edits.at(-1)?.end ?? 0);
}

module.exports = { Editor, Refusal, applied };
