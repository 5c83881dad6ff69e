"use strict";
// One execution of the property, the same in every build.

const {
  BadReturn,
  arbitrariesOf,
  checkOf,
  isDiscard,
  isThenable,
} = require("./adapter/property.js");
const { lend, restoreConstants } = require("./adapter/snapshots.js");
const { monotonic } = require("./clock.js");
const { hasNoDescriptors } = require("./failures.js");
const probes = require("./probes.js");
const { Pending, Timeout, turn } = require("./steps.js");

/** @typedef {import("./types").Execution} Execution */
/** @typedef {import("./adapter/property.js").Outcome} Outcome */

/** @type {Execution} */
const PASSED = Object.freeze({ status: "passed", error: undefined, detail: "" });
/** @type {Execution} */
const DISCARDED = Object.freeze({ status: "discarded", error: undefined, detail: "" });
/** @type {Execution} */
const SNAPSHOT = Object.freeze({
  status: "skipped",
  error: undefined,
  detail: "its stored snapshots hold only for the inputs that wrote them.",
});

/** Whether the test or its generators are to blame for its error. @param {Execution} execution */
const hasFailure = ({ status }) => status === "failed" || status === "definition-error";

class Runner {
  /**
   * @param {any} property
   * @param {unknown[][]} examples
   * @param {import("./types").Surroundings} surroundings
   */
  constructor(property, examples, surroundings) {
    this.property = /** @type {import("./types").Property} */ (property);
    this.arbitraries = arbitrariesOf(property);
    this.examples = examples;
    this.asynchronous = Boolean(property.isAsync?.());
    this.configuration = surroundings.configuration;
    this.failures = surroundings.failures;
    this.guard = surroundings.guard;
    this.slate = surroundings.slate;
    this.test = surroundings.test;
    this.mishaps = surroundings.mishaps;
    this.seed = 0;
    /** How long one synchronous execution may take. */
    this.limitSeconds = Infinity;
    /** Give the event loop a turn after each execution, so that its stray errors are its own. */
    this.settles = false;
    this.isWornOut = false;
    /** @type {number | null} When the check was first called, by the monotonic clock. */
    this.began = null;
    this.check = checkOf(property, (args) => this.enter(args));
    /** @type {import("./types").Observer | null} */
    this.observer = null;
    this.generated = false;
    this.entered = false;
    /** @type {ReturnType<typeof this.test.takeVerdict> | undefined} */
    this.unthrown = undefined;
  }

  /**
   * @param {import("./types").Supply} supply
   * @param {import("./types").Observer | null} [observer]
   * @param {number | null} [example]
   * @param {(() => import("./types").Supply | null) | null} [again] Told of each execution that
   * passes without waiting. While it gives another input, that one is run in the same step.
   * @returns {import("./types").Steps<Execution>} The last execution.
   */
  *run(supply, observer = null, example = null, again = null) {
    this.observer = observer;
    const step = () => {
      for (;;) {
        probes.clear();
        this.generated = this.entered = false;
        const result = this.call(supply, example);
        const next = result === null && again !== null && this.isCalm(supply) ? again() : null;
        if (next === null) return result;
        supply = next;
      }
    };
    /** @type {Outcome} */
    let outcome;
    try {
      outcome = /** @type {Outcome} */ (yield step);
    } catch (error) {
      outcome = { error };
    }
    if (this.entered) observer?.leave();
    if (this.settles && this.asynchronous) yield turn;
    return this.conclude(outcome, supply);
  }

  /**
   * The arguments made anew, for showing. The check is not run.
   * @template Result
   * @param {import("./types").Supply} supply
   * @param {number | null} example
   * @param {(args: unknown[]) => Result} use
   * @returns {import("./types").Steps<Result>}
   */
  *withArguments(supply, example, use) {
    try {
      return /** @type {Result} */ (yield () => use(this.generate(supply, example)));
    } finally {
      this.guard.blocks.length = 0;
    }
  }

  /** @param {import("./types").Supply} supply @param {number | null} example */
  generate(supply, example) {
    if (example === null) return supply.generate(this.property).value;
    restoreConstants();
    lend(this.examples[example]);
    return this.examples[example];
  }

  /** @param {import("./types").Supply} supply @param {number | null} example */
  call(supply, example) {
    const args = this.generate(supply, example);
    this.generated = true;
    this.slate.publish(supply, example);
    const outcome = this.check(args, {});
    if (outcome === null || !isThenable(outcome)) return outcome;
    this.asynchronous = true;
    return new Pending(this.mishaps.race(outcome));
  }

  /** @param {unknown[]} args */
  enter(args) {
    probes.setApart();
    this.entered = true;
    this.began ??= monotonic();
    this.observer?.enter(args);
  }

  /** Nothing has happened beside the check's own result. @param {import("./types").Supply} supply */
  isCalm(supply) {
    this.unthrown ??= this.test.takeVerdict();
    return !(this.unthrown || this.guard.blocks.length || this.mishaps.any || supply.overrun);
  }

  /** @param {Outcome} outcome @param {import("./types").Supply} supply @returns {Execution} */
  conclude(outcome, supply) {
    const { guard, mishaps } = this;
    if (this.isCalm(supply) && outcome === null) return PASSED;
    const { unthrown } = this;
    this.unthrown = undefined;
    if (!this.entered) probes.setApart();
    const { exit, stray } = mishaps.take();
    const error = outcome?.error;
    if (guard.blocks.length) return { status: "blocked", error, detail: guard.blocks.splice(0)[0] };
    if (exit) return { status: "crash", error, detail: exit };
    if (hasNoDescriptors(error)) {
      this.isWornOut = true;
      return { status: "crash", error, detail: "ran out of file descriptors" };
    }
    if (error instanceof Timeout) return { status: "timeout", error, detail: error.message };
    if (supply.overrun || isDiscard(outcome)) return DISCARDED;
    const skipped = unthrown?.skipped ?? this.test.skipReason(error);
    if (skipped !== undefined) return { status: "skipped", error, detail: skipped };
    if (this.failures.isStoredSnapshot(error ?? unthrown?.error)) return SNAPSHOT;
    if (outcome) {
      const isIllDefined =
        !this.generated ||
        error instanceof BadReturn ||
        (error !== undefined && error === supply.thrown) ||
        probes.isPreconditionError(error);
      return { status: isIllDefined ? "definition-error" : "failed", error, detail: "" };
    }
    if (unthrown) return { status: "failed", error: unthrown.error, detail: "" };
    if (stray && this.settles) return { status: "failed", error: stray.error, detail: "" };
    // It may be any recent execution's. From now on that can be told.
    this.settles = true;
    return PASSED;
  }
}

module.exports = { Runner, hasFailure };
