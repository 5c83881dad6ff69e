// The side-effect guard. It prevents accidents; it is not a sandbox.
"use strict";

const { syncBuiltinESMExports } = require("node:module");
const { FileRules } = require("./files.js");
const { Gate } = require("./gate.js");
const { NetworkRules } = require("./network.js");
const { ProcessRules } = require("./processes.js");

/**
 * Guards this thread for good. Call it in every process and thread, before anything else is loaded.
 * @param {Pick<import("../types").Configuration, "root" | "cache" | "scratch" | "allow">} settings
 */
function install({ root, cache, scratch, allow }) {
  const gate = new Gate(scratch);
  const files = new FileRules(gate, root, [scratch, cache], allow.write);
  files.install();
  new ProcessRules(gate, allow.run).install();
  new NetworkRules(gate, root, files, allow.connect).install();
  syncBuiltinESMExports();
  return gate;
}

module.exports = { install };
