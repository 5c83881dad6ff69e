"use strict";
// Waits for the test to reach the chosen `fc.assert`, and hands that call to the service.

const { appendFileSync } = require("node:fs");
const { join } = require("node:path");
const { onFunction } = require("./adapter/patching.js");
const { mayWait, takeOver } = require("./adapter/property.js");
const { callers } = require("./callers.js");
const { Channel } = require("./channel.js");
const { Runner } = require("./execution.js");
const { Failures } = require("./failures.js");
const { Mishaps } = require("./mishaps.js");
const output = require("./output.js");
const probes = require("./probes.js");
const { runningTest } = require("./runners");
const { cancelRunnerTimers } = require("./runners/timers.js");
const { Service } = require("./service.js");
const { Slate } = require("./slate.js");
const { drive } = require("./steps.js");

const VITEST_WRAPPER = /@fast-check[\\/]vitest[\\/]/;
const SEED_SUFFIX = / \(with seed=-?[\d.e+-]+\)$/;

class Session {
  /**
   * @param {import("./types").Configuration} configuration
   * @param {import("./sources.js").Sources} sources
   * @param {import("./types").Guard} guard
   */
  constructor(configuration, sources, guard) {
    this.configuration = configuration;
    this.sources = sources;
    this.guard = guard;
    this.slate = new Slate(configuration.address?.slate, guard);
    /** @type {Map<string, number>} */
    this.ordinals = new Map();
    this.serving = false;
    /** @type {Channel | undefined} */
    this.connection = undefined;
    onFunction("assert", (assert, realm) => {
      return (/** @type {any} */ property, /** @type {any} */ parameters) =>
        this.intercept(assert, realm, property, parameters);
    });
  }

  /** @param {Function} assert @param {any} realm @param {any} property @param {any} parameters */
  intercept(assert, realm, property, parameters) {
    if (this.serving || typeof property?.run !== "function") return assert(property, parameters);
    const { configuration } = this;
    // @fast-check/vitest wraps even an ordinary test in an `assert`, in case it draws from `g`.
    const isWrapper = parameters?.seed === undefined && VITEST_WRAPPER.test(callers(3)[0] ?? "");
    if (isWrapper && !configuration.wrapped) return assert(property, parameters);
    const test = runningTest(configuration.runner, realm);
    const name = this.nameNext(test.titles);
    if (configuration.property === null) {
      const line = `${JSON.stringify(name)}\n`;
      this.guard.lifted(() => appendFileSync(join(configuration.folder, "found"), line));
    }
    if (name !== configuration.property) return mayWait(property) ? Promise.resolve() : undefined;

    const runner = new Runner(property, parameters?.examples ?? [], {
      configuration,
      test,
      guard: this.guard,
      slate: this.slate,
      failures: new Failures(this.sources, test),
      mishaps: new Mishaps(),
    });
    return takeOver(assert, property, parameters, runner.check, (check) => {
      runner.check = check;
      return this.serve(runner, realm);
    });
  }

  /** @param {string[]} titles */
  nameNext(titles) {
    const name = titles.join(" > ").replace(SEED_SUFFIX, "") || "(top level)";
    const ordinal = (this.ordinals.get(name) ?? 0) + 1;
    this.ordinals.set(name, ordinal);
    return ordinal > 1 ? `${name}#${ordinal}` : name;
  }

  /** @param {Runner} runner @param {any} realm */
  serve(runner, realm) {
    const { address, witness, build } = this.configuration;
    cancelRunnerTimers();
    this.serving = true;
    const blocks = this.guard.blocks.splice(0);
    if (witness || !address) return drive(require("./debugging.js").serve(runner, witness), runner);

    const channel = this.guard.lifted(() => new Channel(address, this.slate.memory));
    channel.send({ reached: true });
    const open = channel.receive();
    if (!open) return;
    runner.seed = open.seed;
    if (build === "plain") Error.stackTraceLimit = realm.Error.stackTraceLimit = 100;
    runner.mishaps.watch(realm.process);
    output.capture();
    this.guard.checking = true;
    channel.send({
      status: "ready",
      runtime: `Node ${process.versions.node}, ${this.configuration.packages}`,
      examples: runner.examples.length,
      asynchronous: runner.asynchronous,
      sources: { ...this.sources.served(), ...probes.sources() },
      blocks: [...new Set(blocks)],
    });
    const served = new Service(runner, channel, open.patience).serve();
    const finish = () => this.finish(runner, channel);
    return served ? served.then(finish) : finish();
  }

  /** The test goes on, and its hooks tear down. @param {Runner} runner @param {Channel} channel */
  finish(runner, channel) {
    this.serving = this.guard.checking = false;
    runner.mishaps.stop();
    channel.release();
  }
}

module.exports = { Session };
