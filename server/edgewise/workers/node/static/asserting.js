"use strict";
// Writes a hypothesis into the source, as a check that throws at its point.

const { boundBy, isFunction, returnsOf, walk } = require("../syntax/walk.js");
const { Claim } = require("./claim.js");
const { Editor, Refusal } = require("./editor.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../syntax/parse.js").File} File */
/** @typedef {import("../types").Message} Message */

class Assertion {
  /** @type {Map<Node, Node | null>} */
  #parents = new Map();
  #file;
  #editor;
  #fn;
  #marked;
  #claim;

  /**
   * @param {File} file
   * @param {Message} hypothesis
   * @param {string} parser
   */
  constructor(file, hypothesis, parser) {
    this.#file = file;
    this.#editor = new Editor(file, parser);
    walk(file.tree, (node, parent) => void this.#parents.set(node, parent));
    [this.#fn, this.#marked] = this.#locate(hypothesis);
    this.#claim = new Claim(this.#editor, this.#fn, hypothesis);
  }

  /** @param {string} point */
  edits(point) {
    const [editor, claim, { body }] = [this.#editor, this.#claim, this.#fn];
    const end = editor.semicolon;
    const first = [...claim.snapshots].map(([value, name]) => `const ${name} = ${value}${end}`);
    if (point === "entry") first.push(claim.check());
    if (claim.comparesDeeply) this.#importComparison();
    if (body.type !== "BlockStatement") {
      const last = point === "entry" ? [`return ${editor.source(body)}${end}`] : this.#exit(body);
      editor.replace(body, editor.block([...first, ...last], editor.indentation(this.#fn.start)));
      return editor.finish();
    }
    const [opening, closing] = [body.body[0], body.body.at(-1)];
    if (!opening) throw new Refusal("The function has no statement to put an assertion next to.");
    if (first.length > 0) editor.insert(opening.start, this.#joined(opening, [...first, ""]));
    const marked = this.#marked;
    if (marked && point === "assertion") {
      this.#rewrite(marked, [claim.check(), editor.source(marked)]);
    } else if (point === "exit") {
      for (const each of marked ? [marked] : returnsOf(this.#fn)) {
        if (this.#applies(each)) this.#rewrite(each, this.#exit(each.argument));
      }
      const mayRunOff = !marked && !claim.readsResult && !/^(Return|Throw)/.test(closing.type);
      if (mayRunOff && this.#canRead(closing, body.end)) {
        const separator = editor.source(closing).endsWith(";") ? "" : ";";
        const gap = editor.beginsLine(closing) ? this.#joined(closing, ["", ""]) : `${separator} `;
        editor.insert(closing.end, gap + claim.check());
      }
    }
    const edits = editor.finish();
    if (edits.length === 0) throw new Refusal("At no exit can all of its variables be read.");
    return edits;
  }

  /**
   * The function, and the statement at which the hypothesis is marked, if it is not on the name.
   * @param {Message} hypothesis
   * @returns {[Node, Node | null]}
   */
  #locate({ point, line, column, function: name, function_line }) {
    const { text, positions } = this.#file;
    const start = positions.startOf(line);
    const before = [...text.slice(start, positions.startOf(line + 1))].slice(0, column - 1);
    const offset = start + before.join("").length;
    const nodes = [...this.#parents.keys()];
    const kind = point === "exit" ? /^ReturnStatement$/ : /^(Expression|Return|If)Statement$/;
    const marked = nodes.find((node) => node.start === offset && kind.test(node.type));
    const fn =
      marked && point !== "entry"
        ? this.#around(marked).find(isFunction)
        : nodes.find((node) => isFunction(node) && node.body.start >= offset);
    const isThere = fn && Math.abs(positions.line(fn.start) - function_line) <= 1;
    if (isThere && (marked || point !== "assertion")) return [fn, marked ?? null];
    throw new Refusal(`Line ${line} is not the ${point} of \`${name}\` any more.`);
  }

  /** The statements that stand for a `return`. @param {Node | null} value */
  #exit(value) {
    const [editor, claim] = [this.#editor, this.#claim];
    const end = editor.semicolon;
    if (!value) return [claim.check("undefined"), `return${end}`];
    if (value.type === "Identifier") return [claim.check(value.name), `return ${value.name}${end}`];
    // Outside `return`, a literal would get a wider type than the function declares.
    const { returnType, async, generator } = this.#fn;
    const isPlain = returnType?.typeAnnotation.type !== "TSTypePredicate" && !async && !generator;
    const type = returnType && isPlain ? editor.source(returnType) : "";
    const source = editor.source(value);
    const operand = value.type === "SequenceExpression" ? `(${source})` : source;
    // The returned expression may change what the formula reads, so it is evaluated first.
    const kept = `const ${claim.result}${type} = ${operand}${end}`;
    return [kept, claim.check(), `return ${claim.result}${end}`];
  }

  /**
   * @param {Node} statement
   * @param {string[]} statements
   */
  #rewrite(statement, statements) {
    const editor = this.#editor;
    const isInBlock = this.#parents.get(statement)?.type === "BlockStatement";
    const block = () => editor.block(statements, editor.indentation(statement.start));
    editor.replace(statement, isInBlock ? this.#joined(statement, statements) : block());
  }

  /**
   * @param {Node} statement Where they are to stand.
   * @param {string[]} statements
   */
  #joined(statement, statements) {
    const editor = this.#editor;
    const sharesLine = editor.semicolon ? " " : "; ";
    const ownLine = `\n${editor.indentation(statement.start)}`;
    return statements.join(editor.beginsLine(statement) ? ownLine : sharesLine);
  }

  /** A hypothesis says nothing of an exit at which it cannot be evaluated. @param {Node} exit */
  #applies(exit) {
    return (
      Boolean(exit.argument || !this.#claim.readsIntoResult) && this.#canRead(exit, exit.start)
    );
  }

  /**
   * @param {Node} statement
   * @param {number} offset
   */
  #canRead(statement, offset) {
    const visible = this.#around(statement).flatMap((node) => {
      const inside = [node.init, node.left, node.body, node.consequent].flat();
      const declared = inside.flatMap((each) => (each?.end <= offset && each.declarations) || []);
      return [...(node.params ?? []), node.param, ...declared.map(({ id }) => id)].flatMap(boundBy);
    });
    return [...this.#claim.reads].every((name) => visible.some((each) => each.name === name));
  }

  /** Innermost first. @param {Node} node */
  #around(node) {
    const found = [];
    for (let each = this.#parents.get(node); each; each = this.#parents.get(each)) found.push(each);
    return found;
  }

  #importComparison() {
    const [editor, { tree, text, path }] = [this.#editor, this.#file];
    if (/\bisDeepStrictEqual\b/.test(text)) return;
    const module = editor.restyled('"node:util"', "The import");
    const statement =
      tree.sourceType === "module" || /\.(m?ts|tsx|mjs)$/.test(path)
        ? `import { isDeepStrictEqual } from ${module}`
        : `const { isDeepStrictEqual } = require(${module})`;
    const last = tree.body.findLast((/** @type {Node} */ each) => /^Import/.test(each.type));
    if (last) editor.insert(last.end, `\n${statement}${editor.semicolon}`);
    else {
      // A comment may belong to the first statement, so the import goes above both.
      const after = tree.directives.at(-1) ?? tree.interpreter;
      const line = statement + editor.semicolon;
      editor.insert(after?.end ?? 0, after ? `\n${line}` : `${line}\n\n`);
    }
  }
}

/**
 * @param {File} file
 * @param {Message} hypothesis
 * @param {string} parser
 */
function assertIn(file, hypothesis, parser) {
  return new Assertion(file, hypothesis, parser).edits(hypothesis.point);
}

module.exports = { assertIn };
