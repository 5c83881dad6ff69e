"use strict";
// Marking the arguments of `fc.pre`, so that what goes wrong in one is not blamed on the check.

const { contains } = require("../syntax/walk.js");
const { AWAITED_PRECONDITION, PRECONDITION } = require("./operations.js");

/** @param {import("./module.js").Module} module */
function markPreconditions({ roles, edits, probeFunction }) {
  for (const call of roles.preconditions) {
    const [argument] = call.arguments;
    const has = (/** @type {string} */ type) => contains(argument, (node) => node.type === type);
    if (argument.type === "SpreadElement" || has("YieldExpression")) continue;
    if (has("AwaitExpression")) {
      edits.wrap(argument, `await(${probeFunction})(async()=>[`, `],0,${AWAITED_PRECONDITION})`);
    } else edits.wrap(argument, `(${probeFunction})(()=>(`, `),0,${PRECONDITION})`);
  }
}

module.exports = { markPreconditions };
