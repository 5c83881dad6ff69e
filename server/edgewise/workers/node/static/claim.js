"use strict";
// A hypothesis as statements, in names that its function really has or that clobber none of them.

const { isCall, isMember, keyName, walk } = require("../syntax/walk.js");
const { applied } = require("./editor.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

const RESULT = "\0";
const SORTED = ".every((item, index, all) => index === 0 || all[index - 1] <= item)";
const BUILT_IN = new Set(["Array", "Number", "Set", "undefined"]);

class Claim {
  /** @type {Map<string, string>} The name of each value that is kept at the function's entry. */
  snapshots = new Map();
  /** @type {Set<string>} The function's variables that it reads. */
  reads = new Set();
  readsResult = false;
  readsIntoResult = false;
  comparesDeeply = false;
  #editor;
  #taken;
  #atExit;
  #condition;
  #message;

  /**
   * @param {import("./editor.js").Editor} editor
   * @param {Node} fn
   * @param {import("../types").Message} hypothesis
   */
  constructor(editor, fn, { formula, guard, point }) {
    this.#editor = editor;
    this.#atExit = point === "exit";
    this.#taken = new Set(editor.source(fn).match(/[\p{ID_Continue}$]+/gu));
    this.result = this.#fresh("result");
    const broken = `!(${this.#translate(formula)})`;
    this.#condition = guard ? `${this.#translate(guard)} && ${broken}` : broken;
    const message = `Expected ${formula}${guard ? ` when ${guard}` : ""}`;
    this.#message = editor.restyled(JSON.stringify(message), "The hypothesis");
  }

  /** @param {string} result The name of the value that is about to be returned. */
  check(result = this.result) {
    const condition = this.#condition.split(RESULT).join(result);
    return `if (${condition}) throw new Error(${this.#message})${this.#editor.semicolon}`;
  }

  /** @param {string} source */
  #translate(source) {
    const restyled = this.#editor.restyled(source, `\`${source}\``);
    const { node: root, text } = this.#editor.expression(restyled, `\`${source}\``);
    /** @type {{start: number, end: number, text: string}[]} */
    const edits = [];
    const replace = (/** @type {{start: number, end: number}} */ { start, end }, by = "") =>
      edits.push({ start, end, text: by });
    const isOld = (/** @type {Node} */ node) => isCall(node) && node.callee.name === "old";
    const inside = (/** @type {Node} */ { arguments: [value] }) =>
      text.slice(value.start, value.end);

    walk(root, (node, parent) => {
      const isMemberName = parent && isMember(parent) && parent.property === node;
      if (isMember(node) && keyName(node) === "length" && isOld(node.object)) {
        replace(node, this.#snapshot(`${inside(node.object)}.length`));
        return false;
      }
      if (isOld(node)) {
        // An operator wants a primitive, or asks for identity. A function looks at the contents.
        const isCopied = Boolean(parent?.arguments?.includes(node));
        replace(node, this.#snapshot(inside(node), isCopied));
        return false;
      }
      if (node.type !== "Identifier" || isMemberName || BUILT_IN.has(node.name)) return true;
      if (parent?.callee === node && node.name === "isSorted") {
        replace({ start: parent.start, end: parent.arguments[0].start });
        replace({ start: parent.arguments[0].end, end: parent.end }, SORTED);
      } else if (parent?.callee === node && node.name === "isDeepEqual") {
        this.comparesDeeply = true;
        replace(node, "isDeepStrictEqual");
      } else if (node.name === "result" && this.#atExit) {
        this.readsResult = true;
        this.readsIntoResult ||= parent?.object === node;
        replace(node, RESULT);
      } else this.reads.add(node.name);
      return true;
    });
    edits.sort((a, b) => a.start - b.start);
    return applied(text.slice(0, root.end), edits).slice(root.start);
  }

  /** @param {string} path */
  #snapshot(path, isCopied = false) {
    const value = isCopied ? `structuredClone(${path})` : path;
    const words = path.replace(/^this\./, "").match(/[\p{ID_Continue}$]+/gu) ?? [];
    const wanted = `old${words.map((word) => word[0].toUpperCase() + word.slice(1)).join("")}`;
    const name = this.snapshots.get(value) ?? this.#fresh(wanted);
    this.snapshots.set(value, name);
    return name;
  }

  /** @param {string} wanted */
  #fresh(wanted) {
    let name = wanted;
    for (let number = 2; this.#taken.has(name); number++) name = `${wanted}${number}`;
    this.#taken.add(name);
    return name;
  }
}

module.exports = { Claim };
