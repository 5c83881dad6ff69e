"use strict";
// Waits for the test to reach the chosen `fc.assert`, and hands that call to the service.

const { appendFileSync, realpathSync } = require("node:fs");
const { join } = require("node:path");
const { isMainThread } = require("node:worker_threads");
const { onFunction } = require("./adapter/patching.js");
const { mayWait } = require("./adapter/property.js");
const { callers } = require("./callers.js");
const { noteOriginals } = require("./originals.js");
const { prepareRealm, runningTest } = require("./runners");
const { Slate } = require("./slate.js");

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
    /** @type {import("./channel.js").Channel | undefined} */
    this.channel = undefined;
    if (configuration.standsBy && isMainThread) {
      this.openChannel();
      for (const name of ["visit", "service", "execution", "search"]) require(`./${name}.js`);
    }
    onFunction("assert", (assert, realm) => {
      noteOriginals(realm);
      prepareRealm(configuration.runner, realm);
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
    const test = runningTest(configuration.runner, realm);
    // Some versions also wrap the tests of `test.prop`, whose titles end in a seed.
    const mayDraw = configuration.wrapped && !SEED_SUFFIX.test(test.titles.at(-1) ?? "");
    if (isWrapper && !mayDraw) return assert(property, parameters);
    const passBy = () => (mayWait(property) ? Promise.resolve() : undefined);
    if (test.file && realpathSync(test.file) !== configuration.file) return passBy();
    const name = this.nameNext(test.titles);
    if (configuration.property === null) {
      const line = `${JSON.stringify(name)}\n`;
      this.guard.lifted(() => appendFileSync(join(configuration.folder, "found"), line));
    }
    if (name !== configuration.property) {
      return configuration.inFull ? assert(property, parameters) : passBy();
    }

    this.serving = true;
    const call = { assert, realm, property, parameters, test };
    return require("./visit.js").visit(call, this);
  }

  /** Under a debugger there is no core to talk to. */
  openChannel() {
    const { address } = this.configuration;
    const { Channel } = require("./channel.js");
    this.channel ??= address && this.guard.lifted(() => new Channel(address, this.slate.memory));
    return this.channel;
  }

  /** @param {string[]} titles */
  nameNext(titles) {
    const name = titles.join(" > ").replace(SEED_SUFFIX, "") || "(top level)";
    const ordinal = (this.ordinals.get(name) ?? 0) + 1;
    this.ordinals.set(name, ordinal);
    return ordinal > 1 ? `${name}#${ordinal}` : name;
  }
}

module.exports = { Session };
