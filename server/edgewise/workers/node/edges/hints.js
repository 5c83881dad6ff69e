"use strict";
// The comments by which c8, V8, Node and istanbul are told to leave code out of coverage.

const { walk } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

const HINT =
  /^[\s*!]*(c8|v8|istanbul|node:coverage)\s+(?:ignore\s+(next|if|else|file|start|stop)|(disable|enable))\b(?:\s+(\d+))?/;

class Hints {
  /** @type {{start: number, end: number}[]} */
  #ranges = [];
  /** @type {Map<Node, string>} Statements with a hint for one arm: "if" or "else". */
  #arms = new Map();

  /** @param {import("../syntax/parse.js").File} file */
  constructor({ comments, positions, text, tree }) {
    /** @type {{start: number, end: number} | null} */
    let region = null;
    for (const comment of comments) {
      const [, tool, ignore, toggle, count] = HINT.exec(comment.value) ?? [];
      const word = ignore ?? toggle;
      if (word === "file") this.#ranges.push({ start: 0, end: text.length });
      else if (word === "start" || word === "disable") {
        if (!region) this.#ranges.push((region = { start: comment.end, end: text.length }));
      } else if (word === "stop" || word === "enable") {
        if (region) region.end = comment.start;
        region = null;
      } else if (word === "if" || word === "else") {
        const next = nodeAfter(tree, comment.end);
        if (next) this.#arms.set(next, word);
      } else if (word === "next") {
        const line = positions.line(comment.start);
        const followsCode = /\w/.test(text.slice(positions.startOf(line), comment.start));
        const endsLine = !text.slice(comment.end, positions.startOf(line + 1)).trim();
        const isTrailing = followsCode && endsLine;
        if (tool === "istanbul" || (tool === "v8" && !count && !isTrailing)) {
          const next = nodeAfter(tree, comment.end);
          if (next) this.#ranges.push(next);
        } else {
          const end = positions.startOf(line + 1 + (followsCode ? 0 : Number(count ?? 1)));
          this.#ranges.push({ start: positions.startOf(line), end });
        }
      }
    }
  }

  /** @param {{start: number}} range */
  covers({ start }) {
    return this.#ranges.some((range) => range.start <= start && start < range.end);
  }

  /**
   * Take in the hint, if any, that leaves out one arm of an `if`.
   * @param {Node} statement
   * @returns {boolean} Whether it leaves out an `else` that is not written.
   */
  readArms(statement) {
    const word = this.#arms.get(statement);
    const arm = word === "if" ? statement.consequent : word && statement.alternate;
    if (arm) this.#ranges.push(arm);
    return word === "else" && !arm;
  }
}

/**
 * The largest node that comes first after an offset.
 * @param {Node} tree
 * @param {number} offset
 * @returns {Node | null}
 */
function nodeAfter(tree, offset) {
  /** @type {Node | null} */
  let found = null;
  walk(tree, (node) => {
    if (node.start >= offset) found ??= node;
    return !found && node.end > offset;
  });
  return found;
}

module.exports = { Hints };
