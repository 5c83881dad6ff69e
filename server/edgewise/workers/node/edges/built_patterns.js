"use strict";
// Telling the search of regular expressions that are put together from parts.

const { walk } = require("../syntax/walk.js");
const { PATTERN } = require("./operations.js");

/** @param {import("./module.js").Module} module */
function markBuiltPatterns({ file, roles, edits, probeFunction }) {
  if (!file.text.includes("RegExp(")) return;
  walk(file.tree, (node) => {
    if (roles.untouched.has(node)) return false;
    if (node.type !== "NewExpression") return true;
    if (node.callee.name === "RegExp") {
      edits.wrap(node, `(${probeFunction})(`, `,${node.start},${PATTERN})`);
    }
    // A call inside what is constructed would take the `new` for itself.
    return node.callee.type === "Identifier";
  });
}

module.exports = { markBuiltPatterns };
