"use strict";
// Putting a rewritten file together: its probes, what its build adds, and how it finds the worker.

const { sourceDigest } = require("../digests.js");
const { addReaders } = require("../narration/rewriting.js");
const { makeObservable } = require("../observation/rewriting.js");
const { parse } = require("../syntax/parse.js");
const { markBuiltPatterns } = require("./built_patterns.js");
const { constantsIn } = require("./constants.js");
const { addProbes } = require("./index.js");
const { Module } = require("./module.js");
const { markPreconditions } = require("./preconditions.js");
const { pack } = require("./tables.js");

/** @typedef {import("../types.d.ts").Build} Build */

const LONGEST_FILE = 1_000_000;
const MOST_CONSTANTS = 1000;
/** `Tally.add`, written into the file itself: V8 inlines no call across realms, as under jest. */
const SPECIALISE =
  "(hits,first,general)=>{const{counts,slots}=hits;return(value,index,operation)=>{" +
  "if(operation)return general(value,index,operation);const slot=first+index+(value?0:1);" +
  "if(counts[slot]++===0)slots[hits.length++]=slot;return value}}";

/**
 * A file that cannot be rewritten keeps its text, and only says why when it is loaded.
 * @param {Build} build
 * @param {string} text
 * @param {string} path
 * @param {string} parser
 */
function rewriteFor(build, text, path, parser) {
  const identity = { path, digest: sourceDigest(text) };
  const refuse = (/** @type {string} */ unsupported) =>
    `${text}\n;${load({ ...identity, firstId: 0, probes: 0, tables: "", unsupported })};\n`;
  if (text.length > LONGEST_FILE) return refuse("it is over a million characters long");
  try {
    const module = new Module(parse(text, path, parser));
    if (build === "plain" && module.roles.preconditions.size === 0) return text;
    const tables = pack(instrument(build, module));
    const { loader, firstId, probes } = module;
    // Both are hoisted: in a cycle of imports, functions run before their module's body does.
    const trailer =
      `var ${loader}_;function ${loader}(){return ${loader}_||` +
      `(${loader}_=${load({ ...identity, firstId, probes, tables }, build === "probe")})}${loader}();`;
    return `${module.edits.render()}\n;${trailer}\n`;
  } catch (error) {
    if (error instanceof RangeError) return refuse("it is too deeply nested or has too many edges");
    if (error instanceof SyntaxError) return refuse(`it could not be parsed: ${error.message}`);
    // Thrown from here, it would look like a fault of the file that is being loaded.
    return refuse(`Edgewise failed to rewrite it: ${error}`);
  }
}

/**
 * @param {Build} build
 * @param {Module} module
 */
function instrument(build, module) {
  const { file, edgesOf, roles } = module;
  markPreconditions(module);
  if (build === "plain") return { functions: [], constants: [] };
  const narrated = build === "narrated" ? addReaders(module) : undefined;
  const functions = addProbes(module, build === "probe");
  if (!narrated) makeObservable(module, functions);
  if (build === "probe") markBuiltPatterns(module);
  if (build === "trace") {
    const { untouched, preconditions } = roles;
    require("../tracing/rewriting.js").rewrite({ ...file, edgesOf, untouched, preconditions });
  }
  file.edits.terminateStatements(file.tree);
  return {
    functions: [...functions.keys()],
    constants: build === "probe" ? constantsIn(file.tree, MOST_CONSTANTS) : [],
    narrated,
  };
}

/**
 * Code that gives the file's probe function, also where no worker is.
 * @param {import("./files.js").Header} header
 */
function load(header, specialises = false) {
  const isPresent = 'typeof __edgewise=="object"&&__edgewise.load';
  const rest = specialises ? `,${SPECIALISE}` : "";
  return `${isPresent}?__edgewise.load(${JSON.stringify(header)}${rest}):v=>v`;
}

module.exports = { rewriteFor };
