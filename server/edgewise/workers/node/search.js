"use strict";
// The hot loop: generate or mutate, run, record.

const { Draws, replaying } = require("./adapter/draws.js");
const { decodeChoice } = require("./choices.js");
const { monotonic } = require("./clock.js");
const { Generator } = require("./generation/generator.js");
const { Mutator } = require("./generation/mutation.js");
const { NONE } = require("./generation/novelty.js");
const { overheadOf, workOf } = require("./generation/work.js");
const { Ledger } = require("./ledger.js");
const { hits } = require("./probes.js");

/** @typedef {import("./types").Message} Message */
/** @typedef {import("./types").Watcher} Watcher */
/** @template Result @typedef {import("./types").Steps<Result>} Steps */

/** The first inputs are small, because the first to reach an edge becomes its seed. */
const SMALL_RUNS = 24;
/** Of mutations, while any are waiting. */
const SWEEP_SHARE = 0.25;
/** After this many, the usual time of an execution is taken to be known. */
const TIMED_RUNS = 10;
const BURST_SECONDS = 0.002;
/** Once this many have fitted into a burst, the clock is read only that often. */
const QUICK_RUNS = 8;
/** @type {unknown[]} */
const NO_PREFIX = [];

class Search {
  #executions = 0;
  #work = 0;
  // The present request.
  /** @type {import("./generation/corpus.js").Seed[]} */
  #focus = [];
  /** @type {import("./generation/dictionary.js").Shelf | undefined} */
  #near = undefined;
  #mutates = false;
  #admissionsLeft = 0;
  #mostWork = 0;
  #burstLength = 0;
  #burstEnd = 0;
  // The present execution.
  #draws = new Draws(NO_PREFIX);
  #origin = "random";
  /** @type {readonly number[] | null} Where it did something new, once it has been counted. */
  #rare = null;

  /** @param {import("./execution.js").Runner} runner */
  constructor(runner) {
    this.runner = runner;
    this.generator = new Generator(runner.seed);
    this.ledger = new Ledger(runner, this.generator);
    this.mutator = new Mutator(this.generator, this.ledger.corpus);
  }

  /** @type {(request: Message, watcher: Watcher | null) => Steps<Message>} */
  *search(request, watcher) {
    const { runner, ledger } = this;
    const { dictionary } = this.generator;
    if (request.tokens.length)
      dictionary.add(dictionary.compared, request.tokens.map(decodeChoice));
    this.#focus = /** @type {import("./types").Input[]} */ (request.seeds).flatMap(
      ({ choices }) => ledger.seeds.get(choices.join()) ?? [],
    );
    this.#near = ledger.harvest.shelves.get(request.near);
    this.#mutates = request.mode !== "random";
    this.#admissionsLeft = request.executions;
    this.#mostWork = request.work;
    const end = monotonic() + request.seconds;

    for (let now = monotonic(); this.#mayGoOn();) {
      const draws = this.#propose();
      const again = watcher === null && this.#executions >= TIMED_RUNS ? this.#again : null;
      [this.#burstLength, this.#burstEnd] = [0, now + BURST_SECONDS];
      const execution = yield* runner.run(draws, watcher, null, again);

      const [{ status }, origin] = [execution, this.#origin];
      const flagged = watcher !== null && watcher.conclude(status, draws, origin);
      const rare = this.#rare ?? this.#count(this.#draws, status);
      if (rare !== NONE || flagged || (status !== "passed" && status !== "discarded")) {
        const occasion = { origin, example: null, report: false, keep: flagged, flagged };
        yield* ledger.record(this.#draws, execution, rare, occasion);
      }
      this.#mostWork = request.work - (watcher?.work ?? 0);
      if (this.#executions === TIMED_RUNS || (now = monotonic()) > end) break;
    }
    return this.#finish(watcher);
  }

  /**
   * Most executions pass and show nothing new. They follow each other within one step, because
   * going back to the driver would cost more than a simple check does.
   * @returns {Draws | null} The next input, unless the one that has just passed ends the burst.
   */
  #again = () => {
    this.#rare = this.#count(this.#draws, "passed");
    if (this.#rare !== NONE || !this.#mayGoOn()) return null;
    const looks = ++this.#burstLength < QUICK_RUNS || this.#burstLength % QUICK_RUNS === 0;
    return looks && monotonic() > this.#burstEnd ? null : this.#propose();
  };

  #mayGoOn() {
    return this.#admissionsLeft > 0 && this.#work < this.#mostWork && !this.ledger.urgent;
  }

  #propose() {
    this.generator.restyle(this.#executions < SMALL_RUNS);
    const prefix = this.#prefix();
    this.#origin = prefix === NO_PREFIX ? "random" : "mutation";
    this.#rare = null;
    return (this.#draws = new Draws(prefix, this.generator));
  }

  #prefix() {
    const { generator } = this;
    const { corpus, sweeps } = this.ledger;
    if (corpus.seeds.length === 0) {
      generator.dictionary.leanTo(undefined);
      return NO_PREFIX;
    }
    let seed = this.#focus.length > 0 ? generator.pick(this.#focus) : null;
    if (seed === null && this.#mutates && generator.random() >= corpus.freshShare) {
      const variant = generator.random() < SWEEP_SHARE && sweeps.next();
      if (variant) return variant;
      seed = corpus.pick();
    }
    const { shelves } = seed ?? generator.pick(corpus.seeds);
    const leans = (shelves.length > 0 || this.#near) && generator.random() >= 0.4;
    generator.dictionary.leanTo(leans ? (this.#near ?? generator.pick(shelves)) : undefined);
    return seed === null ? NO_PREFIX : this.mutator.mutate(seed);
  }

  /** @type {(request: Message, watcher: Watcher | null) => Steps<Message>} */
  *replay({ inputs, origin, seconds, keep }, watcher) {
    const end = monotonic() + seconds;
    for (const input of inputs) {
      const [draws, example] = [replaying(input), input.example ?? null];
      const execution = yield* this.runner.run(draws, watcher, example);
      const flagged = watcher !== null && watcher.conclude(execution.status, draws, origin);
      const occasion = { origin, example, report: true, keep: keep || flagged, flagged };
      yield* this.ledger.record(draws, execution, this.#count(draws, execution.status), occasion);
      if (monotonic() > end) break;
    }
    return this.#finish(watcher);
  }

  /** @type {(draws: Draws, status: import("./types").Status) => readonly number[]} */
  #count(draws, status) {
    this.#executions++;
    if (status === "passed" || status === "failed") this.#admissionsLeft--;
    this.#work += overheadOf(this.runner, status) + workOf(draws, hits, this.ledger.handlers);
    return this.ledger.count(draws, status);
  }

  /** @param {Watcher | null} watcher Made for this request. */
  #finish(watcher) {
    const work = Math.floor(this.#work + (watcher?.work ?? 0)) + 1;
    this.#work = 0;
    return {
      ...this.ledger.flush(),
      work,
      began: this.runner.began,
      watched: watcher?.report() ?? null,
    };
  }
}

module.exports = { Search };
