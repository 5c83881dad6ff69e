"use strict";
// Records a formula as one decision, whose other outcome falsifies it.

const { hooks } = require("../hooks.js");
const { pathOf } = require("../observation/values.js");
const { Call } = require("./calls.js");
const { isInvolved, keep } = require("./heap.js");
const { conditionOf } = require("./models/assertions.js");
const { toTruth } = require("./models/conversions.js");
const { allItems, isList, itemsOf, listOf, sizeOf } = require("./models/items.js");
const { readMember } = require("./models/lookups.js");
const { binary, connect, not } = require("./models/operators.js");
const { Recording } = require("./recording.js");
const { attempt, decide, derived, of, plain, run } = require("./shadows.js");
const { Variables } = require("./variables.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */
/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {(readings: Record<string, Shadow>) => Shadow} Formula */

/** @type {Record<string, (...operands: Shadow[]) => Shadow>} */
const HELPERS = {
  isDeepEqual: (...operands) => conditionOf("equal", operands),
  isSorted(list) {
    const items = allItems(list);
    const inOrder = (/** @type {Shadow} */ next, /** @type {number} */ at) =>
      binary("<=", items[at].value <= next.value, items[at], next);
    return connect("all", items.slice(1).map(inOrder));
  },
};

/** @type {Map<string, Formula>} */
const formulas = new Map();
const goals = { parser: "" };

/**
 * Reads a variable of the running function, or a part of one, with its shadow as it is now.
 * @param {string} source Such as `xs.length`.
 * @param {Record<string, unknown>} scope
 */
function hold(source, scope) {
  const [name, ...path] = pathOf(source);
  const { locals, parameters, result } = Variables.running;
  const read = () => {
    Call.current?.resolve();
    const candidates = [locals.get(name), result, ...parameters, ...(Call.current?.args ?? [])];
    let part = of(
      candidates.find((each) => each && Object.is(each.value, scope[name])),
      scope[name],
    );
    for (const step of path) {
      const key = /^\d+$/.test(step) ? Number(step) : step;
      part = of(readMember(part, plain(key), part.value[key]), part.value[key]);
    }
    if (!isList(part.value)) return part;
    // The function may change the array later.
    const copy = listOf(itemsOf(part) ?? []);
    keep(copy.value, "length", sizeOf(part));
    return copy;
  };
  return capturing(() => attempt(source, read)).result ?? plain(undefined);
}

/**
 * Keeps the decisions that some work makes out of the path.
 * @template Result
 * @param {() => Result} work
 */
function capturing(work) {
  const [recording, call, frame] = [Recording.active, Call.current, Variables.running];
  const [lastLoss, losses] = [recording?.lastLoss ?? null, new Map(recording?.losses)];
  /** @type {import("./recording.js").Term[]} */
  const conditions = [];
  if (recording) recording.captured = conditions;
  try {
    return { result: work(), conditions };
  } finally {
    if (recording) Object.assign(recording, { captured: null, lastLoss, losses });
    [Call.current, Variables.running] = [call, frame];
  }
}

/**
 * A leaf keeps its value while every decision made for it keeps its outcome.
 * @param {Formula} evaluate
 * @returns {Formula}
 */
const leaf = (evaluate) => (readings) => {
  const { result, conditions } = capturing(() => toTruth(evaluate(readings)));
  const same = [
    ...conditions.map((each) => derived(true, each)),
    result.value ? result : not(result),
  ];
  return result.value ? connect("all", same) : not(connect("all", same));
};

/** @param {string} source @param {string[]} names @returns {Formula} */
function traced(source, names) {
  const { parse } = require("../syntax/parse.js");
  const file = parse(`(${names}) => ${source}`, "formula.js", goals.parser);
  require("./rewriting.js").rewrite({
    ...file,
    edgesOf: new Map(),
    untouched: new Set(),
    preconditions: new Set(),
  });
  const evaluate = new Function("__edgewise", `return ${file.edits.render()}`)(hooks);
  return (readings) => {
    const call = (Call.current = new Call("", "a formula"));
    call.args = names.map((name) => readings[name]);
    const value = evaluate(...call.args.map((each) => each.value));
    return of(call.returns[0], value);
  };
}

/** @param {string} source @param {string[]} names */
function compile(source, names) {
  const { parse } = require("../syntax/parse.js");
  const { bare } = require("../syntax/walk.js");
  /** @param {Node} outer @returns {Formula} */
  function formulaOf(outer) {
    const node = bare(outer);
    if (node.operator === "!") {
      const inner = formulaOf(node.argument);
      return (readings) => not(inner(readings));
    }
    if (node.operator === "&&" || node.operator === "||") {
      const sides = [node.left, node.right].map(formulaOf);
      const name = node.operator === "&&" ? "all" : "any";
      return (readings) =>
        connect(
          name,
          sides.map((side) => side(readings)),
        );
    }
    const helper = HELPERS[node.callee?.name];
    if (!helper) return leaf(traced(source.slice(node.start, node.end), names));
    return leaf((readings) =>
      helper(...node.arguments.map((/** @type {Node} */ each) => readings[each.name])),
    );
  }
  return formulaOf(parse(source, "formula.js", goals.parser).tree.body[0].expression);
}

/**
 * @param {string} source An expression over the names of the readings.
 * @param {Record<string, unknown>} given What `hold` returned, by name.
 * @param {string} label
 */
function goal(source, given, label) {
  if (!Recording.active || run().captured) return;
  const names = Object.keys(given).filter((name) => new RegExp(`\\b${name}\\b`).test(source));
  const readings = /** @type {Record<string, Shadow>} */ (given);
  if (!names.some((name) => isInvolved(readings[name]))) return;
  const formula = formulas.get(source) ?? compile(source, names);
  formulas.set(source, formula);
  try {
    const { term, value } = formula(readings);
    if (term && value) decide(term, true, label, { kind: "goal", binding: false });
  } catch {
    // A formula that cannot be evaluated here is no goal here.
  }
}

module.exports = { goal, goals, hold };
