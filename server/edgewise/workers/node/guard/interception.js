// Putting a check in front of one of Node's functions, and telling who called it.
"use strict";

const { callers } = require("../callers.js");

const { apply } = Reflect;
const { nextTick } = process;
/** Enough to get from the guard through Node's own layers. */
const FRAMES = 40;

const PACKAGE = /.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;
/** They make a call on behalf of their own caller. */
const GO_BETWEENS =
  /^(graceful-fs|write-file-atomic|cross-spawn|tinyexec|tinyspy|@vitest.spy|jest-mock)$/;
const TOOLS = new RegExp(
  `^(${[
    "vitest|vite|vite-node|@vitest.*|tinypool|rollup|rolldown|detect-libc",
    "jest|jest-(cli|config|haste-map|runner|runtime|snapshot|util|worker)|@jest.*|fb-watchman",
    "mocha|workerpool",
    "tsx|esbuild|ts-node|ts-jest|babel-jest|@babel.register",
  ].join("|")})$`,
);
const NODE_TEST_RUNNER = /^node:internal\/test_runner\/(runner|snapshot|utils|coverage|harness)$/;

/** @typedef {(real: Function, self: any, args: any[]) => unknown} Around */

/**
 * Sends a function's calls to `around`, where this Node has the function.
 * @param {import("./gate.js").Gate} gate
 * @param {any} owner
 * @param {string} name
 * @param {Around} around
 */
function intercept(gate, owner, name, around) {
  const real = owner[name];
  if (typeof real !== "function") return;
  owner[name] = new Proxy(real, {
    apply: (_, self, args) => (gate.isLifted ? apply(real, self, args) : around(real, self, args)),
  });
}

/**
 * Ends a call that is not made, in the way in which its caller expects to hear of it.
 * @param {"sync" | "callback" | "promise"} style
 * @param {unknown[]} args
 * @param {Error | null} error
 */
function settle(style, args, error) {
  if (style === "promise") return error ? Promise.reject(error) : Promise.resolve();
  const callback = args.at(-1);
  if (style === "callback" && typeof callback === "function") nextTick(callback, error);
  else if (error) throw error;
  return undefined;
}

/** Whether the test runner or its compiler made this call, and not the test or its libraries. */
function isRunnersCall() {
  for (const file of callers(FRAMES)) {
    if (!file) continue;
    if (NODE_TEST_RUNNER.test(file)) return true;
    const name = PACKAGE.exec(file)?.[1] ?? "";
    if (!file.startsWith("node:") && !GO_BETWEENS.test(name)) return TOOLS.test(name);
  }
  return false;
}

module.exports = { FRAMES, intercept, isRunnersCall, settle };
