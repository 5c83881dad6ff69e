"use strict";
// One parsed source file, with what every reader and rewriter of it needs.

const { Edits } = require("./edits.js");
const { Imports } = require("./imports.js");
const { Positions } = require("./positions.js");

/** @typedef {import("@babel/parser").ParserPlugin} Plugin */

/**
 * @typedef {object} File
 * @property {string} text Without its BOM. The tree's offsets index it.
 * @property {string} path
 * @property {import("./walk.js").Node} tree The Program. Parentheses are nodes: see `bare`.
 * @property {{value: string, start: number, end: number}[]} comments
 * @property {Positions} positions
 * @property {Imports} imports
 * @property {Edits} edits
 */

/**
 * Throws the parser's SyntaxError, whose `pos` is an offset into the text without its BOM.
 * @param {string} source
 * @param {string} path
 * @param {string} parserModulePath
 * @returns {File}
 */
function parse(source, path, parserModulePath) {
  /** @type {typeof import("@babel/parser")} */
  const parser = require(parserModulePath);
  const text = source.replace(/^\uFEFF/, "");
  const attempt = (/** @type {Plugin} */ decorators) =>
    parser.parse(text, {
      sourceType: "unambiguous",
      plugins: [...dialect(text, path), decorators, "decoratorAutoAccessors"],
      createParenthesizedExpressions: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowNewTargetOutsideFunction: true,
      allowUndeclaredExports: true,
    });
  let parsed;
  try {
    parsed = attempt("decorators-legacy");
  } catch {
    // Neither grammar of decorators contains the other.
    parsed = attempt("decorators");
  }
  const tree = /** @type {import("./walk.js").Node} */ (parsed.program);
  return {
    text,
    path,
    tree,
    comments: /** @type {File["comments"]} */ (parsed.comments),
    positions: new Positions(text),
    imports: new Imports(tree),
    edits: new Edits(text),
  };
}

/**
 * @param {string} text
 * @param {string} path
 * @returns {Plugin[]}
 */
function dialect(text, path) {
  /** @type {Plugin[]} */
  const shared = ["deprecatedImportAssert"];
  if (/\.[cm]?ts$/.test(path)) return ["typescript", ...shared];
  if (path.endsWith(".tsx")) return ["typescript", "jsx", ...shared];
  return /@flow\b/.test(text) ? ["flow", "jsx", ...shared] : ["jsx", ...shared];
}

module.exports = { parse };
