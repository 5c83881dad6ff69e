"use strict";
// The hot loop: generate or mutate, run, record.

const { Draws, replaying } = require("./adapter/draws.js");
const { decodeChoice } = require("./choices.js");
const { monotonic } = require("./clock.js");
const { Generator } = require("./generation/generator.js");
const { Mutator } = require("./generation/mutation.js");
const { NONE } = require("./generation/novelty.js");
const { WORDS } = require("./generation/words.js");
const { overheadOf, workOf } = require("./generation/work.js");
const { Ledger } = require("./ledger.js");
const { hits } = require("./probes.js");

/** @typedef {import("./types").Message} Message */
/** @typedef {import("./types").Watcher} Watcher */
/** @typedef {import("./types").Execution} Execution */
/** @template Result @typedef {import("./types").Steps<Result>} Steps */

/** The first inputs are small, because the first to reach an edge becomes its seed. */
const SMALL_RUNS = 24;
const RANDOM_SHARE = 0.45;
/** After this many, the usual time of an execution is taken to be known. */
const TIMED_RUNS = 10;
/** @type {unknown[]} */
const NO_PREFIX = [];

class Search {
  #executions = 0;
  #work = 0;

  /** @param {import("./execution.js").Runner} runner */
  constructor(runner) {
    this.runner = runner;
    this.generator = new Generator(runner.seed);
    this.ledger = new Ledger(runner, this.generator);
    this.mutator = new Mutator(this.generator, this.ledger.corpus);
    const { dictionary } = this.generator;
    dictionary.add(dictionary.general, WORDS);
  }

  /** @type {(request: Message, watcher: Watcher | null) => Steps<Message>} */
  *search(request, watcher) {
    const { runner, generator, ledger, mutator } = this;
    const { dictionary } = generator;
    const { corpus } = ledger;
    dictionary.add(dictionary.compared, request.tokens.map(decodeChoice));
    const focus = /** @type {import("./types").Input[]} */ (request.seeds).flatMap(
      ({ choices }) => ledger.seeds.get(choices.join()) ?? [],
    );
    const randomShare = request.mode === "random" ? 1 : RANDOM_SHARE;
    const end = monotonic() + request.seconds;

    for (let left = request.executions; left > 0 && this.#work < request.work && !ledger.urgent;) {
      generator.restyle(this.#executions < SMALL_RUNS);
      let seed = focus.length > 0 ? generator.pick(focus) : null;
      if (corpus.seeds.length > 0 && generator.random() >= randomShare) seed ??= corpus.pick();
      const origin = seed === null ? "random" : "mutation";
      const draws = new Draws(seed === null ? NO_PREFIX : mutator.mutate(seed), generator);
      const watching = watcher?.wants(origin) ? watcher : null;

      const execution = yield* runner.run(draws, watching);
      const { status } = execution;
      const flagged = watching !== null && watching.conclude(status, draws, origin);
      const rare = this.#count(draws, execution);
      if (rare !== NONE || flagged || (status !== "passed" && status !== "discarded")) {
        const occasion = { origin, example: null, report: false, keep: flagged, flagged };
        yield* ledger.record(draws, execution, rare, occasion);
      }
      if (status === "passed" || status === "failed") left--;
      if (this.#executions === TIMED_RUNS || monotonic() > end) break;
      if (watching !== null && this.#work + watching.work >= request.work) break;
    }
    return this.#finish(watcher);
  }

  /** @type {(request: Message, watcher: Watcher | null) => Steps<Message>} */
  *replay({ inputs, origin, seconds, keep }, watcher) {
    const end = monotonic() + seconds;
    for (const input of inputs) {
      const [draws, example] = [replaying(input), input.example ?? null];
      const watching = watcher?.wants(origin) ? watcher : null;
      const execution = yield* this.runner.run(draws, watching, example);
      const flagged = watching !== null && watching.conclude(execution.status, draws, origin);
      const occasion = { origin, example, report: true, keep: keep || flagged, flagged };
      yield* this.ledger.record(draws, execution, this.#count(draws, execution), occasion);
      if (monotonic() > end) break;
    }
    return this.#finish(watcher);
  }

  /** @type {(draws: Draws, execution: Execution) => readonly number[]} */
  #count(draws, execution) {
    this.#executions++;
    this.#work += overheadOf(this.runner, execution.status) + workOf(draws, hits);
    return this.ledger.count(draws, execution);
  }

  /** @param {Watcher | null} watcher Made for this request. */
  #finish(watcher) {
    const work = Math.floor(this.#work + (watcher?.work ?? 0)) + 1;
    this.#work = 0;
    return { ...this.ledger.flush(), work, watched: watcher?.report() ?? null };
  }
}

module.exports = { Search };
