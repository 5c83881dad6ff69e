"use strict";
// Answering the core's requests from inside `fc.assert`, with the test's hooks and mocks set up.

const { getHeapStatistics } = require("node:v8");
const { isThenable } = require("./adapter/property.js");
const { monotonic } = require("./clock.js");
const { showArguments } = require("./descriptions.js");
const { drive } = require("./steps.js");
const witnesses = require("./witnesses.js");

const TIMED_RUNS = 10;
/** Mocks record their calls, and a synchronous search never lets timers or promises finish. */
const WORN_OUT_BYTES = 768 << 20;

/** @typedef {import("./types").Message} Message */

class Service {
  /**
   * @param {import("./execution.js").Runner} runner
   * @param {import("./channel.js").Channel} channel
   * @param {number} patience Seconds for one execution, until the usual time is known.
   */
  constructor(runner, channel, patience) {
    this.runner = runner;
    this.channel = channel;
    this.patience = patience;
    this.limitSeconds = patience;
    this.executions = 0;
    this.timeouts = 0;
    this.seconds = 0;
    /** @type {import("./search.js").Search | undefined} */
    this.search = undefined;
  }

  /** @returns {void | Promise<void>} A promise once any execution has had to be waited for. */
  serve() {
    for (let request; (request = this.channel.receive()) && request.op !== "close";) {
      const reply = this.reply(request);
      if (isThenable(reply)) return Promise.resolve(reply).then((done) => this.resume(done));
      this.channel.send(reply);
    }
  }

  /** @param {Message} reply */
  resume(reply) {
    this.channel.send(reply);
    return this.serve();
  }

  /** @param {Message} request @returns {Message | Promise<Message>} */
  reply(request) {
    const { runner } = this;
    const fault = (/** @type {any} */ error) => ({ tool_error: String(error?.stack ?? error) });
    // An examined input gets all the time that the core allows it.
    runner.limitSeconds = request.op === "examine" ? Infinity : this.limitSeconds;
    runner.settles ||= runner.configuration.build === "plain";
    try {
      const reply = drive(this.answer(request), runner);
      return reply instanceof Promise ? reply.catch(fault) : reply;
    } catch (error) {
      return fault(error);
    }
  }

  /** @param {Message} request @returns {import("./types").Steps<Message>} */
  *answer(request) {
    const { runner } = this;
    const watcher = request.watch ? require("./observation").makeWatcher(request.watch) : null;
    switch (request.op) {
      case "search":
      case "replay":
        return yield* this.execute(request, watcher);
      case "examine":
        return yield* witnesses.examine(runner, request);
      case "shrink":
        return yield* witnesses.shrink(runner, request, watcher);
      case "show":
        return { text: yield* showArguments(runner, request.input) };
      case "trace":
        return yield* require("./tracing").serve(request, runner, watcher);
      case "narrate":
        return yield* require("./narration").serve(request, runner);
      default:
        return require("./observation").serve(request);
    }
  }

  /**
   * @param {Message} request
   * @param {import("./types").Watcher | null} watcher
   * @returns {import("./types").Steps<Message>}
   */
  *execute(request, watcher) {
    const search = (this.search ??= new (require("./search.js").Search)(this.runner));
    const started = monotonic();
    const batch = yield* request.op === "search"
      ? search.search(request, watcher)
      : search.replay(request, watcher);
    this.learnLimit(batch.statuses, monotonic() - started);
    const isFull = getHeapStatistics().used_heap_size > WORN_OUT_BYTES;
    return { ...batch, worn_out: isFull || this.runner.isWornOut };
  }

  /** @param {Record<string, number>} statuses @param {number} seconds */
  learnLimit({ timeout = 0, ...finished }, seconds) {
    this.executions += Object.values(finished).reduce((sum, count) => sum + count, 0);
    this.seconds += Math.max(seconds - timeout * this.limitSeconds, 0);
    this.timeouts += timeout;
    if (this.executions < TIMED_RUNS && !this.timeouts) return;
    const usual = this.seconds / Math.max(this.executions, 1);
    // The limit is on the wall clock, so until a hang is seen it leaves room for a busy machine.
    this.limitSeconds = Math.max(this.timeouts ? 0.15 : Math.min(this.patience, 1.5), 30 * usual);
  }
}

module.exports = { Service };
