// Loading modules as they are or rewritten, and talking to the test that started this script.

const fs = require("node:fs");
const { createRequire, isBuiltin } = require("node:module");
const vm = require("node:vm");

const WORKER = "../../../../server/edgewise/workers/node";
const { rewriteFor } = require(`${WORKER}/edges/builds.js`);
const probes = require(`${WORKER}/probes.js`);

const { parser, given } = JSON.parse(fs.readFileSync(0, "utf8"));
globalThis.__edgewise = require(`${WORKER}/hooks.js`).hooks;

function rewrite(text, path, build = "probe") {
  if (build === "trace") require(`${WORKER}/tracing`);
  return rewriteFor(build, text, path, parser);
}

const parse = (text, path) => require(`${WORKER}/syntax/parse.js`).parse(text, path, parser);

function evaluate(text, filename, requireFrom = require, module = { exports: {} }) {
  const body = vm.compileFunction(text, ["exports", "module", "require"], { filename });
  body.call(module.exports, module.exports, module, requireFrom);
  return module.exports;
}

/** A package and all that it requires, each file passed through `change`. */
function loadPackage(entry, change) {
  const modules = new Map();
  function load(file) {
    if (isBuiltin(file) || file.endsWith(".json")) return require(file);
    if (!modules.has(file)) {
      modules.set(file, { exports: {} });
      const text = change(fs.readFileSync(file, "utf8"), file);
      evaluate(text, file, (name) => load(createRequire(file).resolve(name)), modules.get(file));
    }
    return modules.get(file).exports;
  }
  return load(require.resolve(entry));
}

/** Have every function of a rewritten file hand over its variables, as when it is watched. */
function watchAll(path) {
  const ignore = { exit() {}, before() {} };
  probes.entryHooks(probes.functionsIn(path).map(({ site }) => [site.id, () => ignore])).attach();
}

function seededRandom(seed) {
  return (bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

const answer = (value) =>
  process.stdout.write(JSON.stringify(value, (_, v) => (typeof v === "bigint" ? `${v}n` : v)));

module.exports = {
  WORKER,
  answer,
  evaluate,
  given,
  loadPackage,
  parse,
  probes,
  rewrite,
  seededRandom,
  watchAll,
};
