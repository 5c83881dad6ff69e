"use strict";
// Recording executions: what is kept as a seed, and what the core is told.

const { resolve } = require("node:path");
const { argumentsSource, describeRun, showArguments } = require("./descriptions.js");
const { hasFailure } = require("./execution.js");
const { Corpus, Seed, sizeOf } = require("./generation/corpus.js");
const { Frontier } = require("./generation/frontier.js");
const { Harvest } = require("./generation/harvest.js");
const { NONE, Novelty } = require("./generation/novelty.js");
const { Sweeps } = require("./generation/sweeps.js");
const { workOf } = require("./generation/work.js");
const probes = require("./probes.js");

/** @typedef {import("./adapter/draws.js").Draws} Draws */
/** @typedef {import("./types").Execution} Execution */
/** @typedef {import("./types").Message} Message */

/**
 * @typedef {object} Occasion
 * @property {string} origin
 * @property {number | null} example
 * @property {boolean} report Tell the core of it, whatever it shows.
 * @property {boolean} keep Keep it as a seed, whatever it shows.
 * @property {boolean} flagged
 */

const MOST_REPORTS_OF_A_KIND = 3;
const EASY_EXECUTIONS = 3000;
const DISCARDED_WEIGHT = 0.2;
const { hits, apart } = probes;

/** Things that the core hears of once. @template Item */
class News {
  /** @type {Set<Item>} */
  #known = new Set();
  /** @type {Item[]} */
  #untold = [];

  /** @param {Item} item */
  add(item) {
    if (this.#known.has(item)) return;
    this.#known.add(item);
    this.#untold.push(item);
  }

  take() {
    return this.#untold.splice(0);
  }
}

class Ledger {
  /** @type {Map<string, Seed>} By their encoded choices. */
  seeds = new Map();
  /** The batch holds something that the core should hear of at once. */
  urgent = false;
  sweeps = new Sweeps();
  /** @type {number[]} The slots of the `catch` clauses reached so far. */
  handlers = [];
  #frontier = new Frontier();
  /** How many of the frontier's covered slots have been looked into. */
  #settled = 0;
  /** @type {number[]} For each covered slot, the executions that the core has been told of. */
  #toldTotals = [];
  #admitted = 0;
  #novelDiscards = new Novelty();
  #novelApart = new Novelty();
  #passed = 0;
  #oversized = 0;
  /** @type {Record<string, number>} Without `passed`. */
  #statuses = {};
  /** @type {Message[]} */
  #runs = [];
  /** @type {Map<string, number>} */
  #reports = new Map();
  /** @type {News<Message>} */
  #functions = new News();
  /** @type {News<number>} */
  #discarded = new News();
  /** @type {News<number>} */
  #apart = new News();
  /** @type {News<string>} */
  #sources = new News();

  /**
   * @param {import("./execution.js").Runner} runner
   * @param {import("./generation/generator.js").Generator} generator
   */
  constructor(runner, generator) {
    this.runner = runner;
    this.harvest = new Harvest(generator.dictionary);
    this.corpus = new Corpus(generator);
    probes.setApart();
    this.#takeApart();
  }

  /**
   * Counts the execution that has just ended.
   * @param {Draws} draws
   * @param {import("./types").Status} status
   * @returns {readonly number[]} The slots at which it did something new.
   */
  count(draws, status) {
    if (status === "passed") this.#passed++;
    else this.#statuses[status] = (this.#statuses[status] ?? 0) + 1;
    const newApart = apart.length > 0 ? this.#takeApart() : NONE;
    if (status === "passed" || status === "failed") {
      this.#admitted++;
      return this.#frontier.advance(hits, sizeOf(draws.values));
    }
    if (status === "discarded" && draws.oversized) this.#oversized++;
    if (status !== "discarded" || draws.overrun) return NONE;
    // Getting further into a precondition is progress, although it is no edge.
    const newHits = this.#novelDiscards.newProbes(hits);
    if (newHits === NONE && newApart === NONE) return NONE;
    for (const slot of newHits) this.#discarded.add(slot);
    const rare = newHits.concat(newApart);
    for (const slot of rare) this.harvest.add(slot);
    return rare;
  }

  /**
   * Keeps and reports an execution that has been counted, as far as it deserves.
   * @param {Draws} draws
   * @param {Execution} execution
   * @param {readonly number[]} rare
   * @param {Occasion} occasion
   * @returns {import("./types").Steps<void>}
   */
  *record(draws, execution, rare, { origin, example, report, keep, flagged }) {
    const { runner } = this;
    const { status } = execution;
    const novel = rare.length > 0;
    const trouble = status !== "passed" && status !== "discarded" && this.#isNews(execution);
    if (!(novel || trouble || report || keep)) return;
    const first = this.#settle(origin);
    /** @type {Message} */
    const run = { ...describeRun(runner, execution, draws, example, origin), novel, flagged };
    this.#runs.push(run);
    const identity = run.input.choices.join();
    const isSeed = example === null && ["passed", "failed", "discarded"].includes(status);
    if ((novel || keep) && isSeed && !this.seeds.has(identity)) {
      const weight = status === "discarded" ? DISCARDED_WEIGHT : first || keep ? 2 : 1;
      const seed = new Seed(draws, rare, 20 + 4 * workOf(draws, hits, this.handlers), weight);
      seed.alike = status === "discarded" ? this.#frontier : this.#frontier.alike;
      seed.shelves = rare.flatMap((slot) => this.harvest.shelfAt(slot) ?? []);
      this.seeds.set(identity, seed);
      this.corpus.add(seed);
      if (first) this.sweeps.add(seed);
    }
    if (first || trouble || keep) run.shown = yield* showArguments(runner, run.input);
    try {
      if (first || keep) run.source = (yield* argumentsSource(runner, run.input)).text;
    } catch {
      // It can be replayed, but not pinned.
    }
  }

  /** @returns {Message} The batch since the last flush. */
  flush() {
    const { covered, totals } = this.#frontier;
    /** @type {Record<number, number>} */
    const counts = {};
    covered.forEach((slot, index) => {
      const untold = totals[slot] - (this.#toldTotals[index] ?? 0);
      if (untold > 0) counts[probes.idOf(slot)] = untold;
      this.#toldTotals[index] = totals[slot];
    });
    const sources = probes.sources();
    for (const path in sources) this.#sources.add(path);
    const [statuses, oversized] = [this.#statuses, this.#oversized];
    if (this.#passed > 0) statuses.passed = this.#passed;
    [this.#statuses, this.#passed, this.#oversized, this.urgent] = [{}, 0, 0, false];
    return {
      statuses,
      oversized,
      runs: this.#runs.splice(0),
      counts,
      discarded: this.#discarded.take().map(probes.idOf),
      apart: this.#apart.take().map(probes.idOf),
      functions: this.#functions.take(),
      sources: Object.fromEntries(this.#sources.take().map((path) => [path, sources[path]])),
      unsupported: probes.unsupported,
    };
  }

  /** @param {Execution} execution */
  #isNews(execution) {
    const { status, error } = execution;
    const kind = hasFailure(execution) ? status + this.runner.failures.key(error) : status;
    const count = (this.#reports.get(kind) ?? 0) + 1;
    this.#reports.set(kind, count);
    this.urgent ||= count === 1;
    return count <= MOST_REPORTS_OF_A_KIND;
  }

  /**
   * Looks into the probes that the last execution was the first to cover.
   * @param {string} origin
   * @returns {boolean} Whether there were any.
   */
  #settle(origin) {
    const fresh = this.#frontier.covered.slice(this.#settled);
    if (fresh.length === 0) return false;
    this.#settled += fresh.length;
    if (origin === "solver" || this.#admitted > EASY_EXECUTIONS) {
      this.#frontier.addGate(fresh[fresh.length - 1]);
    }
    const { root, file } = this.runner.configuration;
    for (const slot of fresh) {
      const { site } = this.harvest.add(slot);
      this.#functions.add(site);
      const id = probes.idOf(slot);
      const edge = site.edges.find((/** @type {Message} */ each) => each.id === id);
      const handles = edge?.kind === "handler";
      if (handles) this.handlers.push(slot);
      if (edge && resolve(root, site.path) === file) this.#frontier.addEdgeOfCheck(slot, handles);
    }
    return true;
  }

  #takeApart() {
    const fresh = this.#novelApart.newProbes(apart);
    apart.clear();
    for (let index = 0; index < fresh.length; index++) this.#apart.add(fresh[index]);
    return fresh;
  }
}

module.exports = { Ledger };
