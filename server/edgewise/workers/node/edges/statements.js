"use strict";
// Probing the decisions that statements make, following the flow through a function's body.

const { bare } = require("../syntax/walk.js");
const { probeDefaults } = require("./patterns.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./function.js").Flow} Flow */

/**
 * @typedef {object} Target A statement that `break` or `continue` can name.
 * @property {Node} node
 * @property {string[]} labels
 * @property {{node: Node, flow: Flow}[]} breaks
 * @property {Flow[]} continues
 */

const LOOP = /^(?:For|ForIn|ForOf|While|DoWhile)Statement$/;

/** Each method takes the flow that reaches a statement, and returns the flow that leaves it. */
class Statements {
  /** @type {Target[]} */
  #targets = [];

  /** @param {import("./expressions.js").Expressions} expressions */
  constructor(expressions) {
    this.expressions = expressions;
    this.probes = expressions.probes;
    this.edits = expressions.edits;
  }

  /**
   * @param {Node[]} body
   * @param {Flow} flow
   * @returns {Flow}
   */
  block(body, flow) {
    return body.reduce((at, statement) => this.statement(statement, at), flow);
  }

  /**
   * @param {Node | null} node
   * @param {Flow} flow
   * @returns {Flow}
   */
  statement(node, flow) {
    if (!node || flow.length === 0) return flow;
    if (LOOP.test(node.type) || /^(?:Switch|Labeled)Statement$/.test(node.type)) {
      return this.#breakable(node, flow);
    }
    switch (node.type) {
      case "BlockStatement":
        return this.block(node.body, flow);
      case "IfStatement":
        return this.#if(node, flow);
      case "TryStatement":
        return this.#try(node, flow);
      case "WithStatement":
        this.expressions.value(node.object, flow);
        return this.statement(node.body, flow);
      case "VariableDeclaration":
        for (const declarator of node.declarations) this.#declarator(declarator, flow);
        return flow;
      case "BreakStatement":
      case "ContinueStatement":
        return this.#jump(node, flow);
      case "TSEnumDeclaration":
        return flow;
      default:
        this.expressions.value(node, flow);
        return node.type === "ReturnStatement" || node.type === "ThrowStatement" ? [] : flow;
    }
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   */
  #declarator(node, flow) {
    const bound = probeDefaults(this.expressions, node.id, flow);
    if (bound) this.edits.wrap(node, "", `,__edgewise_d${node.start}=(${bound})`);
    this.expressions.value(node.init, flow);
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   */
  #if(node, flow) {
    const { probes } = this;
    const [held, failed] = this.expressions.condition(node.test, flow);
    if (probes.module.hints.readArms(node)) probes.ignore(failed, flow);
    return probes.rejoin(flow, [
      this.statement(node.consequent, probes.enter(node.consequent, held, flow)),
      this.statement(node.alternate, probes.enter(node.alternate, failed, flow)),
    ]);
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   */
  #jump(node, flow) {
    const isBreak = node.type === "BreakStatement";
    const target = this.#targets.findLast(({ node: { type }, labels }) =>
      node.label
        ? labels.includes(node.label.name)
        : LOOP.test(type) || (isBreak && type === "SwitchStatement"),
    );
    if (isBreak) target?.breaks.push({ node, flow });
    else target?.continues.push(flow);
    return [];
  }

  /**
   * @param {Node} whole The statement with its labels, which must stay next to it.
   * @param {Flow} flow
   */
  #breakable(whole, flow) {
    /** @type {Target} */
    const target = { node: whole, labels: [], breaks: [], continues: [] };
    for (; target.node.type === "LabeledStatement"; target.node = target.node.body) {
      target.labels.push(target.node.label.name);
    }
    const { node } = target;
    this.#targets.push(target);
    let ways;
    if (node.type === "SwitchStatement") ways = [this.#switch(node, whole, flow)];
    else if (node.right) ways = this.#iteration(target, whole, flow);
    else if (LOOP.test(node.type)) ways = this.#repetition(target, flow);
    else ways = [this.statement(node, flow)];
    this.#targets.pop();
    const [finished, ...detours] = ways;
    return this.probes.rejoin(flow, [finished, ...target.breaks.map((each) => each.flow)], detours);
  }

  /**
   * A loop with a condition.
   * @param {Target} target
   * @param {Flow} flow
   * @returns {Flow[]} The flow on which it finishes, then those on which it goes round again.
   */
  #repetition({ node, continues }, flow) {
    const { probes, expressions } = this;
    if (node.type === "DoWhileStatement") {
      const reached = probes.merge([this.statement(node.body, flow), ...continues]);
      return expressions.condition(node.test, reached).toReversed();
    }
    this.statement(node.init, flow);
    const [entered, left] = node.test ? expressions.condition(node.test, flow) : [flow, []];
    const repeated = this.statement(node.body, probes.enter(node.body, entered, flow));
    expressions.value(node.update, probes.merge([repeated, ...continues]));
    return [left, repeated, ...continues];
  }

  /**
   * A loop over items or keys.
   * @param {Target} target
   * @param {Node} whole
   * @param {Flow} flow
   */
  #iteration({ node, breaks, continues }, whole, flow) {
    const { probes, expressions, edits } = this;
    const sites = ["entered", "left"].map((outcome) => ({
      outcome,
      at: bare(node.right),
      key: node,
    }));
    const [entered, left] = probes.decision("loop", sites, flow, node);
    expressions.value(node.right, flow);
    const bound = probeDefaults(expressions, node.left.declarations?.[0].id ?? node.left, [
      entered,
    ]);
    const isUnbroken = probes.temporary(left);
    edits.wrap(whole, `{${isUnbroken}=1;`, `if(${isUnbroken})${probes.hit(left)}}`);
    edits.wrap(node.body, `{${isUnbroken}=1;${probes.hit(entered)};${bound};`, "}");
    const repeated = this.statement(node.body, probes.enter(node.body, [entered], flow));
    for (const each of breaks) edits.wrap(each.node, `{${isUnbroken}=0;`, "}");
    return [[left], repeated, ...continues];
  }

  /**
   * An arm is taken when it is the one that matches, not when the arm before runs on into it.
   * @param {Node} node
   * @param {Node} whole
   * @param {Flow} flow
   */
  #switch(node, whole, flow) {
    const { probes, expressions, edits } = this;
    /** @type {Node[]} */
    const cases = node.cases;
    expressions.value(node.discriminant, flow);
    if (cases.length === 0) return flow;
    const sites = cases.map((key, index) => ({
      outcome: key.test ? `case ${index + 1}` : "default",
      at: key.test ? bare(key.test) : keyword(key, "default"),
      key,
    }));
    if (cases.every((each) => each.test)) {
      sites.push({ outcome: "no match", at: bare(node.discriminant), key: node });
    }
    const edges = probes.decision("case", sites, flow, node);
    const isOpen = probes.temporary(edges[0]);
    const take = (/** @type {number} */ edge) => `if(${isOpen})${isOpen}=0,${probes.hit(edge)};`;
    const unmatched = edges.slice(cases.length);
    edits.wrap(whole, `{${isOpen}=1;`, `${unmatched.map(take).join("")}}`);
    /** @type {Flow} */
    let runningOn = [];
    cases.forEach(({ test, consequent, end }, index) => {
      expressions.value(test, flow);
      edits.insert(consequent[0]?.start ?? end, take(edges[index]));
      const arm = cases.slice(index).find((each) => each.consequent.length > 0)?.consequent[0];
      probes.enter(arm, [edges[index]], flow);
      runningOn = this.block(consequent, [...runningOn, edges[index]]);
    });
    return [...runningOn, ...unmatched];
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   */
  #try({ block, handler, finalizer }, flow) {
    const { probes, edits } = this;
    const exits = [];
    if (handler) {
      const start = probes.marker(flow);
      edits.insert(block.start + 1, `${probes.hit(start)};`);
      const at = handler.param ? withoutType(handler.param) : keyword(handler, "catch");
      const caught = probes.decision(
        "handler",
        [{ outcome: "caught", at, key: handler }],
        [start],
        handler,
      );
      const bound = probeDefaults(this.expressions, handler.param, caught);
      edits.insert(handler.body.start + 1, `${probes.hit(caught[0])};${bound};`);
      exits.push(this.statement(handler.body, probes.enter(handler.body, caught, flow)));
    }
    const after = probes.rejoin(flow, [this.statement(block, flow), ...exits]);
    const final = this.statement(finalizer, flow);
    return after.length > 0 && final !== flow ? final : after;
  }
}

/**
 * The keyword that a node starts with.
 * @param {Node} node
 * @param {string} word
 * @returns {Node}
 */
const keyword = ({ start }, word) => ({ type: "Keyword", start, end: start + word.length });

/** @param {Node} node */
const withoutType = (node) => ({ ...node, end: node.typeAnnotation?.start ?? node.end });

module.exports = { Statements };
