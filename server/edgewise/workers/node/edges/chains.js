"use strict";
// Probing optional chains. A link is decided only if no link before it cut the chain short.

const { bare, isCall, isMember } = require("../syntax/walk.js");
const { NULLISH } = require("./operations.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./function.js").Flow} Flow */
/** @typedef {import("./expressions.js").Expressions} Expressions */

/** @param {Node} node */
const isStep = (node) => node.type.startsWith("Optional");

/** @param {Node} step */
const subjectOf = (step) => step.object ?? step.callee;

/**
 * Rewrite a node if it is a chain, or needs the reference that a chain ends in.
 * @param {Expressions} expressions
 * @param {Node} node
 * @param {Flow} flow
 */
function probeChain(expressions, node, flow) {
  if (isStep(node)) probeSteps(expressions, node, flow, node);
  else if (node.operator === "delete" && isStep(bare(node.argument))) {
    probeSteps(expressions, bare(node.argument), flow, node);
  } else if ((isCall(node) || node.tag) && isStep(bare(node.callee ?? node.tag))) {
    probeSteps(expressions, bare(node.callee ?? node.tag), flow, null);
    for (const each of node.arguments ?? [node.quasi]) expressions.value(each, flow);
  } else return false;
  return true;
}

/**
 * @param {Expressions} expressions
 * @param {Node} last
 * @param {Flow} flow
 * @param {Node | null} whole What can be wrapped to run code after the chain, if anything can.
 */
function probeSteps(expressions, last, flow, whole) {
  const { probes, edits } = expressions;
  /** @type {Node[]} */
  const steps = [];
  let start = last;
  while (isStep(start)) {
    steps.unshift(start);
    start = subjectOf(start);
    while (start.type === "TSNonNullExpression") start = start.expression;
  }
  // Wrapping a method would lose its `this`, so whether it was called is seen from its arguments.
  const isMethodCall = (/** @type {Node} */ step) => isCall(step) && isMember(bare(step.callee));
  const links = steps.filter((step) => step.optional);
  while (!whole && links.length > 0 && isMethodCall(links[links.length - 1])) links.pop();
  const isSimple = links.length === 1 && !isMethodCall(links[0]);
  const ending = whole && edits.wrap(whole);

  let way = flow;
  /** The variable that counts the links that were passed. */
  let passed = "";
  /** Code that tells of the calls that were left out since the last wrapped link. */
  let owed = "";
  for (const step of steps) {
    const place = links.indexOf(step);
    if (place >= 0) {
      const subject = subjectOf(step);
      const [absent, present] = probes.condition(bare(subject), ["nullish", "not nullish"], way);
      way = [present];
      if (!isSimple) passed ||= probes.temporary(absent);
      if (isSimple) probes.apply(subject, absent, NULLISH);
      else if (isMethodCall(step)) {
        const note = `${passed}=${place + 1},${probes.hit(present)}`;
        const first = step.arguments[0];
        if (!first) edits.insert(step.end - 1, `...(${note},[])`);
        else edits.wrap(first.type === "SpreadElement" ? first.argument : first, `(${note},`, ")");
        owed += `${passed}===${place}&&${probes.hit(absent)},`;
      } else {
        const value = probes.temporary();
        const test = probes.around(absent, NULLISH).join(value);
        const decide = `${passed}===${place}&&${test}!=null&&${passed}++`;
        edits.wrap(subject, `(${passed}=0,${value}=`, `,${owed}${decide},${value})`);
        owed = "";
      }
    }
    for (const each of step.arguments ?? [step.property]) expressions.value(each, way);
  }
  if (owed && ending) {
    const value = probes.temporary();
    Object.assign(ending, { before: `(${passed}=0,${value}=`, after: `,${owed}${value})` });
  }
  // In `(a?.b)?.()`, the inner chain too gives a method.
  if (isCall(steps[0]) && isStep(bare(start))) probeSteps(expressions, bare(start), flow, null);
  else expressions.value(start, flow);
}

module.exports = { probeChain };
