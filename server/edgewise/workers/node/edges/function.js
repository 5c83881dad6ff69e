"use strict";
// One function's probes: which of them leads to which, and the code that passes them.

const { TEST } = require("./operations.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../types.d.ts").Message} Message */
/** @typedef {number[]} Flow The probes, any one of which leads to a point. Empty if none does. */

/** Each function keeps the probe function in a local, because globals are slow under jest. */
const PROBE = "__edgewise_p";

class FunctionProbes {
  /** @type {Map<number, Message>} */
  edges = new Map();
  /** @type {Record<number, Flow>} */
  markers = {};
  /** @type {Map<number, Flow>} For each edge, all those of its decision. A handler has none. */
  #outcomes = new Map();
  /** @type {Map<number, string>} */
  #readers = new Map();
  /** @type {Set<string>} */
  #temporaries = new Set();

  /** @param {import("./module.js").Module} module */
  constructor(module) {
    this.module = module;
    this.entry = module.newProbe();
  }

  /**
   * Add a decision.
   * @param {string} kind
   * @param {{outcome: string, at: Node, key?: Node}[]} outcomes `key` defaults to the span, `at`.
   * @param {Flow} parents
   * @param {Node} [tested] What decides it, if that is not at the first outcome's span.
   * @returns {number[]} A probe for each outcome.
   */
  decision(kind, outcomes, parents, tested = outcomes[0].at) {
    const { module } = this;
    const probes = outcomes.map(() => module.newProbe());
    const readers = module.readers?.(tested, probes);
    outcomes.forEach(({ outcome, at, key = at }, index) => {
      const id = probes[index];
      const place = { ...module.span(at), text: module.text(at), ignored: module.hints.covers(at) };
      this.edges.set(id, { ...place, id, decision: probes[0], kind, outcome, parents });
      module.edgesOf.set(key, { ...module.edgesOf.get(key), [outcome]: id });
      if (kind !== "handler") this.#outcomes.set(id, probes);
      if (readers) this.#readers.set(id, readers);
    });
    return probes;
  }

  /**
   * @param {Node} at
   * @param {string[]} outcomes
   * @param {Flow} parents
   */
  condition(at, outcomes, parents) {
    const sites = outcomes.map((outcome) => ({ outcome, at }));
    return this.decision("condition", sites, parents);
  }

  /** @param {Flow} parents */
  marker(parents) {
    const probe = this.module.newProbe();
    this.markers[probe] = parents;
    return probe;
  }

  /**
   * Where paths meet. What follows every outcome of a decision does not depend on it.
   * @param {Flow[]} flows
   * @returns {Flow}
   */
  merge(flows) {
    const probes = new Set(flows.flat());
    const pending = [...probes].sort((a, b) => a - b);
    for (let probe = pending.pop(); probe !== undefined; probe = pending.pop()) {
      const outcomes = this.#outcomes.get(probe);
      if (!outcomes?.every((each) => probes.has(each))) continue;
      for (const each of outcomes) probes.delete(each);
      for (const parent of this.edges.get(probe)?.parents ?? []) {
        probes.add(parent);
        pending.push(parent);
      }
    }
    return [...probes].sort((a, b) => a - b);
  }

  /**
   * The flow after a statement whose `detours` end at one of its `exits` sooner or later.
   * @param {Flow} before
   * @param {Flow[]} exits
   * @param {Flow[]} [detours]
   */
  rejoin(before, exits, detours = []) {
    const after = this.merge(exits);
    const reached = new Set(this.merge([after, ...detours]));
    return after.length > 0 && before.every((probe) => reached.has(probe)) ? before : after;
  }

  /**
   * Leave out the edges into an arm that starts with code that is left out.
   * @param {Node | undefined} arm
   * @param {Flow} way
   * @param {Flow} before
   */
  enter(arm, way, before) {
    const first = arm?.type === "BlockStatement" ? (arm.body[0] ?? arm) : arm;
    if (first && this.module.hints.covers(first)) this.ignore(way, before);
    return way;
  }

  /**
   * Leave out the edges in `way` that were added since `before`.
   * @param {Flow} way
   * @param {Flow} before
   */
  ignore(way, before) {
    for (const probe of way) {
      const edge = this.edges.get(probe);
      if (edge && !before.includes(probe)) edge.ignored = true;
    }
  }

  /**
   * The code that calls the probe function on a value, before and after that value.
   * @param {number} probe
   * @param {number} [operation]
   */
  around(probe, operation = TEST) {
    const readers = this.#readers.get(probe);
    const rest = readers ? `,${operation},${readers}` : operation ? `,${operation}` : "";
    return [`${PROBE}(`, `,${probe - this.module.firstId}${rest})`];
  }

  /**
   * @param {Node} node
   * @param {number} probe
   * @param {number} [operation]
   */
  apply(node, probe, operation) {
    const [before, after] = this.around(probe, operation);
    if (node.type === "SequenceExpression") this.module.edits.wrap(node, `${before}(`, `)${after}`);
    else this.module.edits.wrap(node, before, after);
  }

  /**
   * An expression that passes the probe.
   * @param {number} probe
   * @param {number} [operation]
   */
  hit(probe, operation) {
    return this.around(probe, operation).join("1");
  }

  /**
   * A local variable. Without a probe, the one for values that are used before more code runs.
   * @param {number} [probe]
   */
  temporary(probe) {
    const name = `__edgewise_t${probe === undefined ? "" : probe - this.module.firstId}`;
    this.#temporaries.add(name);
    return name;
  }

  /**
   * Rewrite a body, and return the declarations that it needs.
   * @param {() => void} rewrite
   */
  declarationsFor(rewrite) {
    const outer = this.#temporaries;
    const own = (this.#temporaries = new Set());
    rewrite();
    this.#temporaries = outer;
    return `let ${[`${PROBE}=${this.module.probeFunction}`, ...own].join(",")};`;
  }
}

module.exports = { FunctionProbes, PROBE };
