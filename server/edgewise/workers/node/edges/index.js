"use strict";
// Rewriting a file so that it reports each edge that it takes, and describing those edges.

const { children, contains, isFunction } = require("../syntax/walk.js");
const { constantsIn, definitionsIn } = require("./constants.js");
const { Expressions } = require("./expressions.js");
const { FunctionProbes } = require("./function.js");
const { findFunctions } = require("./functions.js");
const { inOwnScope, probeDefaults } = require("./patterns.js");
const { Statements } = require("./statements.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

const MOST_CONSTANTS = 200;

/**
 * Add the probes to the file's edits.
 * @param {import("./module.js").Module} module
 * @param {boolean} withConstants Only a search needs them.
 * @returns {Map<import("./tables.js").FunctionTable, Node>} In the order of their probes.
 */
function addProbes(module, withConstants) {
  const { file } = module;
  const functions = new Map();
  const definitions = withConstants && definitionsIn(file.tree);
  for (const { node, name, at, isSlight } of findFunctions(file, module.roles)) {
    if (isSlight && !mayDecide(module, node)) continue;
    const probes = new FunctionProbes(module);
    if (isFunction(node)) probeFunction(probes, node);
    else probeField(probes, node.value);
    const site = {
      ...module.span(at),
      id: probes.entry,
      name,
      last_line: file.positions.line(node.end),
      edges: [...probes.edges.values()].sort((a, b) => a.id - b.id),
      markers: probes.markers,
    };
    const constants = definitions ? constantsIn(node, MOST_CONSTANTS, definitions) : [];
    functions.set({ site, constants }, node);
  }
  return functions;
}

/**
 * @param {import("./module.js").Module} module
 * @param {Node} node
 */
function mayDecide({ roles }, node) {
  const decides = (/** @type {Node} */ each) =>
    /^(?:Logical|Conditional|Optional|AssignmentPattern)/.test(each.type) ||
    /^[|&?]{2}=$/.test(each.operator) ||
    // What is asserted of a callback's result may be asserted of the callbacks inside it.
    (roles.fatal.has(each) && /\.(?:every|some)$/.test(`.${each.callee?.property?.name}`));
  return children(node).some((child) => contains(child, decides));
}

/**
 * @param {FunctionProbes} probes
 * @param {Node} node
 */
function probeFunction(probes, node) {
  const expressions = new Expressions(probes);
  const flow = [probes.entry];
  const prologue = probes.module.edits.prologue(node);
  const entering = [
    probes.hit(probes.entry),
    ...node.params.map((/** @type {Node} */ each) => probeDefaults(expressions, each, flow, true)),
  ];
  const declarations = probes.declarationsFor(() =>
    new Statements(expressions).statement(node.body, flow),
  );
  prologue.before = `${declarations}${entering.filter(Boolean).join(",")};`;
}

/**
 * @param {FunctionProbes} probes
 * @param {Node} value
 */
function probeField(probes, value) {
  inOwnScope(probes, value, () => {
    probes.module.edits.wrap(value, `${probes.hit(probes.entry)},`, "");
    new Expressions(probes).value(value, [probes.entry]);
  });
}

module.exports = { addProbes };
