"use strict";
// Required before anything else in every process and thread of the project's test runner.

const { existsSync, readFileSync } = require("node:fs");
const vm = require("node:vm");
const { isFastCheck, patch } = require("./adapter/patching.js");
const { setClock } = require("./clock.js");
const { hooks } = require("./hooks.js");
const { loadOwnModulesPlainly } = require("./loading.js");
const { replaceReads } = require("./reading.js");
const { prepareRunner } = require("./runners");
const { Sources } = require("./sources.js");

const TS_JEST_SETTINGS = /[\\/]ts-jest[\\/]dist[\\/].*config-set\.js$/;
const NO_TYPE_ERRORS = "\n;exports.ConfigSet.prototype.shouldReportDiagnostics = () => false;";

/** @type {import("./types").Configuration} */
const configuration = JSON.parse(readFileSync(String(process.env.EDGEWISE_WORKER), "utf8"));
setClock(configuration.epoch);
loadOwnModulesPlainly(configuration.parser);
const guard = require("./guard").install(configuration);
const sources = new Sources(configuration, guard);
prepareRunner(configuration.runner);

/** @param {object} context */
const shareHooks = (context) => Object.defineProperty(context, "__edgewise", { value: hooks });
shareHooks(globalThis);
vm.createContext = new Proxy(vm.createContext, {
  apply: (create, self, args) => shareHooks(Reflect.apply(create, self, args)),
});

require("./probes.js");
if (configuration.build === "trace") require("./tracing");
if (configuration.build === "narrated") require("./narration");
require("./adapter/leaves.js");
new (require("./session.js").Session)(configuration, sources, guard);

replaceReads(
  (file) => {
    if (isFastCheck(file) && existsSync(file)) return () => patch(readFileSync(file, "utf8"));
    if (sources.isUnderTest(file)) return () => sources.serve(file);
    // Rewritten code runs as the original does, but need not type-check.
    if (configuration.build !== "plain" && TS_JEST_SETTINGS.test(file)) {
      return () => readFileSync(file, "utf8") + NO_TYPE_ERRORS;
    }
  },
  (file) => sources.isUnderTest(file),
);
