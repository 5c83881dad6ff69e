"use strict";
// What is known of the file being rewritten, and the probes given out so far.

const { createHash } = require("node:crypto");

const { Hints } = require("./hints.js");
const { Roles } = require("./roles.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

// Together 53 bits, which a JSON number holds exactly in any language.
const PATHS = 2 ** 33;
const INDEXES = 2 ** 20;
const LONGEST_TEXT = 200;

class Module {
  probes = 0;
  /** @type {Map<Node, Record<string, number>>} For each tested node, its edges by outcome. */
  edgesOf = new Map();
  /** @type {((tested: Node, edges: number[]) => string) | null} Code to hand to a listener. */
  readers = null;

  /** @param {import("../syntax/parse.js").File} file */
  constructor(file) {
    this.file = file;
    this.edits = file.edits;
    this.hints = new Hints(file);
    this.roles = new Roles(file);
    const hash = createHash("sha1").update(file.path).digest().readUIntBE(0, 6);
    this.firstId = (hash % PATHS) * INDEXES;
  }

  /** The function that gives this file's probe function. Scripts share one scope, so it differs. */
  get loader() {
    return `__edgewise_${this.firstId.toString(36)}`;
  }

  /** Code that gives it. It needs no name to exist, so a function's text can be run anywhere. */
  get probeFunction() {
    return `typeof ${this.loader}=="function"?${this.loader}():v=>v`;
  }

  newProbe() {
    if (this.probes === INDEXES) throw new RangeError("it has too many edges");
    return this.firstId + this.probes++;
  }

  /** @param {{start: number, end: number}} range */
  span(range) {
    return { path: this.file.path, ...this.file.positions.span(range) };
  }

  /**
   * A range's source, on one line.
   * @param {{start: number, end: number}} range
   */
  text({ start, end }) {
    const source = this.file.text.slice(start, Math.min(end, start + 10 * LONGEST_TEXT));
    const points = [...source.replace(/\s*[\r\n\u2028\u2029]\s*/g, " ")];
    const cut = points.length > LONGEST_TEXT;
    return points.slice(0, LONGEST_TEXT - Number(cut)).join("") + (cut ? "…" : "");
  }
}

module.exports = { Module };
