"use strict";
// Drives work that yields its calls of the user's code (`Steps` in types.d.ts).

const { Script, createContext } = require("node:vm");
const { milliseconds, setImmediate } = require("./clock.js");

/** How long calls follow each other under one time limit, or without a turn of the event loop. */
const STRETCH_MILLISECONDS = 20;
const stretchScript = new Script("stretch()");
const stretchContext = createContext({});

class Timeout extends Error {}

/** A call's result that the work wants to wait for. Any other promise is a value. */
class Pending {
  /** @param {PromiseLike<unknown>} promise */
  constructor(promise) {
    this.promise = promise;
  }
}

/** Lets timers, input and unhandled rejections have their turn. */
function turn() {
  return new Pending(new Promise((resolve) => setImmediate(resolve)));
}

/** @template Result */
class Driver {
  /**
   * @param {import("./types").Steps<Result>} steps
   * @param {{ limitSeconds: number, asynchronous: boolean }} limits
   */
  constructor(steps, limits) {
    this.steps = steps;
    this.limits = limits;
    this.step = steps.next();
    this.calling = false;
  }

  /** @returns {Result | Promise<Result>} A promise only if some call had to be waited for. */
  run() {
    while (!this.step.done) {
      const pending = this.limits.asynchronous ? this.stretch() : this.limitedStretch();
      if (pending) return this.runAfter(pending);
    }
    return this.step.value;
  }

  /** @param {Pending | undefined} pending */
  async runAfter(pending) {
    let turned = milliseconds();
    while (!this.step.done) {
      if (pending) await this.resumeAfter(pending);
      if (milliseconds() > turned + STRETCH_MILLISECONDS) {
        await turn().promise;
        turned = milliseconds();
      }
      pending = this.stretch();
    }
    return this.step.value;
  }

  /** @param {Pending} pending */
  resumeAfter(pending) {
    return pending.promise.then(
      (value) => void (this.step = this.steps.next(value)),
      (error) => void (this.step = this.steps.throw(error)),
    );
  }

  /** V8 can cut off any synchronous call, a regular expression's too, and the worker lives on. */
  limitedStretch() {
    const seconds = this.limits.limitSeconds;
    if (seconds === Infinity) return this.stretch();
    stretchContext.stretch = () => this.stretch();
    try {
      const timeout = Math.ceil(seconds * 1000) + STRETCH_MILLISECONDS;
      return /** @type {Pending | undefined} */ (
        stretchScript.runInContext(stretchContext, { timeout })
      );
    } catch (error) {
      if (!this.calling) throw error;
      this.calling = false;
      this.step = this.steps.throw(new Timeout(`was still running after ${seconds.toFixed(1)} s`));
    }
  }

  stretch() {
    const { steps } = this;
    const end = milliseconds() + STRETCH_MILLISECONDS;
    while (!this.step.done) {
      let value;
      let threw = false;
      this.calling = true;
      try {
        value = this.step.value();
      } catch (error) {
        value = error;
        threw = true;
      }
      this.calling = false;
      if (value instanceof Pending) return value;
      this.step = threw ? steps.throw(value) : steps.next(value);
      if (milliseconds() > end) break;
    }
  }
}

/**
 * @template Result
 * @param {import("./types").Steps<Result>} steps
 * @param {{ limitSeconds: number, asynchronous: boolean }} limits
 */
function drive(steps, limits) {
  return new Driver(steps, limits).run();
}

module.exports = { Pending, Timeout, drive, turn };
