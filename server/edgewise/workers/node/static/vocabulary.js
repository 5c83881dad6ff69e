"use strict";
// What the calls of fast-check, the test runners and the assertion libraries mean.

const { bare, contains, isCall, isFunction, isMember, keyName } = require("../syntax/walk.js");
const { member } = require("./meanings.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./meanings.js").Meaning} Meaning */
/** @typedef {import("./meanings.js").Scope} Scope */

/**
 * @typedef {object} Definer A function that defines a test, a group or a hook.
 * @property {"test" | "group" | "hook"} role
 * @property {string[]} modifiers Such as `skip` and `each`.
 */

const TEST = /^([xf]?)(it|test|specify|itProp|testProp)$/;
const GROUP = /^([xf]?)(describe|suite|context)$/;
const HOOK = /^(before|after|around)(All|Each)?$|^(suiteS|s)etup$|^(suiteT|t)eardown$/;
const MODIFIER =
  /^(skip|todo|only|each|for|prop|fails|failing|expectFailure|skipIf|runIf|concurrent|sequential|serial|shuffle|extend)$/;
const MAKES_DEFINER = /^(each|for|prop|skipIf|runIf|extend)$/;
const DEFAULT_IS_TEST = new Set(["node:test", "ava", "tape"]);
const EXPECTED_TO_FAIL = "It is expected to fail";

/**
 * Whether a call is fast-check's `assert` or `check`.
 * @param {Node} call
 * @param {Meaning} callee
 * @param {Scope} scope
 * @returns {"assert" | "check" | null}
 */
function runnerOfProperty(call, { names, calls }, scope) {
  const last = names?.at(-1);
  if (!names || calls || (last !== "assert" && last !== "check")) return null;
  const isFastCheck = names.length === 2 && /^(npm:)?fast-check/.test(names[0]);
  if (isFastCheck || names.at(-2) === "fc") return last;
  // The project may know fast-check under an alias that only its bundler can resolve.
  const given = call.arguments[0] && scope.meaning(call.arguments[0]).names;
  return given?.[0] === names[0] && /^(asyncP|p)roperty$/.test(given.at(-1) ?? "") ? last : null;
}

/**
 * @param {Meaning} callee
 * @returns {Definer | null}
 */
function definerOf({ names, calls }) {
  const last = names?.at(-1) ?? "";
  if (!names || (MAKES_DEFINER.test(last) && !calls?.[last])) return null;
  const modifiers = names.slice(1).filter((name) => MODIFIER.test(name));
  const rest = names.slice(1).filter((name) => !MODIFIER.test(name));
  const name = rest.at(-1) ?? (DEFAULT_IS_TEST.has(names[0]) ? "test" : "");
  if (HOOK.test(name)) return { role: "hook", modifiers };
  const [, prefix, base] = TEST.exec(name) ?? GROUP.exec(name) ?? [];
  if (!base) return null;
  if (prefix) modifiers.push(prefix === "x" ? "skip" : "only");
  if (base.endsWith("Prop")) modifiers.push("prop");
  return { role: TEST.test(name) ? "test" : "group", modifiers };
}

/**
 * Why a test or group does not run as an ordinary one: undefined if only running it will tell.
 * @param {string[]} modifiers
 * @param {Meaning} callee
 * @param {Meaning[]} args
 * @returns {string | null | undefined}
 */
function reasonToSkip(modifiers, { calls }, args) {
  /** @type {string | null | undefined} */
  let reason = null;
  for (const name of ["skip", "todo", "fails", "failing", "expectFailure"]) {
    const option = args[1]?.node?.type === "ObjectExpression" ? member(args[1], name) : {};
    if (modifiers.includes(name) || (option.node?.type.endsWith("Literal") && option.node.value)) {
      return /fail/i.test(name) ? `${EXPECTED_TO_FAIL} (${name}).` : `It is marked as ${name}.`;
    }
    if (option.node || option.names) reason = undefined;
  }
  return calls?.skipIf || calls?.runIf ? undefined : reason;
}

/**
 * Whether what a call is given, or is called on, is meant to throw or reject.
 * @param {Node} call
 */
function expectsFailure(call) {
  /** @type {string[]} */
  const chain = [];
  let node = bare(call.callee);
  for (; isMember(node) || isCall(node); node = bare(node.object ?? node.callee)) {
    if (isMember(node)) chain.push(keyName(node) ?? "");
  }
  chain.push(node.name ?? "");
  const handler = call.arguments[["catch", "then"].indexOf(chain[0])];
  if (handler && isFunction(bare(handler))) return swallows(bare(handler).body);
  const throwing = /^(toThrow\w*|throws?(Async)?|rejects|(is)?[rR]ejected(With)?)$/;
  return chain.some((name) => throwing.test(name)) && !chain.includes("not");
}

/** @param {Node} handler The body of an exception handler. */
function swallows(handler) {
  const statements = handler.type === "BlockStatement" ? handler.body : [handler];
  const passesOn = (/** @type {Node} */ node) =>
    node.type === "ThrowStatement" ||
    (isCall(node) && /^(done|fail|reject)$/.test(node.callee.name ?? keyName(node.callee)));
  return !statements.some(
    (/** @type {Node} */ each) => each.type !== "IfStatement" && contains(each, passesOn),
  );
}

/**
 * Whether a test of @fast-check/vitest draws values through its context's `g`.
 * @param {Meaning} callee
 * @param {Node} body The test's function.
 */
function drawsValues({ names }, body) {
  const [context] = body.params;
  if (names?.[0] !== "@fast-check/vitest" || !context) return false;
  const isDraw = (/** @type {Node} */ node) =>
    isMember(node) && keyName(node) === "g" && node.object.name === context.name;
  return context.type === "ObjectPattern"
    ? context.properties.some((/** @type {Node} */ each) => keyName(each) === "g")
    : contains(body.body, isDraw);
}

module.exports = {
  EXPECTED_TO_FAIL,
  definerOf,
  drawsValues,
  expectsFailure,
  reasonToSkip,
  runnerOfProperty,
  swallows,
};
