// What the guard's rules share: how to refuse a call, and what a worker's threads tell each other.
"use strict";

// These are taken before the guard, or a test's mocks, replace them.
const { closeSync, existsSync, fstatSync, openSync, readSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { threadId } = require("node:worker_threads");

const { parse, stringify } = JSON;
const SELF = `${process.pid}:${threadId}`;
const MOST_BLOCKS = 100;
/** The core reads this notice too, since a runner may end its processes without warning. */
const TEARDOWN = "teardown";

/** A side effect that the guard did not let happen. */
class Blocked extends Error {
  name = "Blocked";
  code = "EACCES";
}

class Gate {
  /** Whether an input is being generated or checked, as opposed to set up. */
  checking = false;
  isLifted = false;
  #scratch;
  /** @type {string[]} */
  #blocks = [];
  /** @type {{descriptor: number, read: number} | null} */
  #others = null;

  /** @param {string} scratch */
  constructor(scratch) {
    this.#scratch = scratch;
  }

  /** Every refusal, even one that the user's code caught. Its reader clears it. */
  get blocks() {
    if (this.#others) this.#hear(this.#others);
    return this.#blocks;
  }

  /**
   * Lets through the calls that `action` makes before it returns.
   * @template Result
   * @param {() => Result} action
   * @returns {Result}
   */
  lifted(action) {
    const before = this.isLifted;
    this.isLifted = true;
    try {
      return action();
    } finally {
      this.isLifted = before;
    }
  }

  /**
   * Records a refusal, and returns the error with which the call must fail.
   * @param {string} call
   * @param {string} effect
   * @param {"write" | "run" | "connect"} setting
   * @param {string} entry
   */
  refuse(call, effect, setting, entry) {
    const message =
      `${call} would ${effect}. To allow it, add ${stringify(entry)} to allow.${setting} ` +
      'under "edgewise" in package.json.';
    this.#record(message);
    if (this.knows("listener")) this.announce("blocks", `${stringify([SELF, message])}\n`);
    if (this.knows(TEARDOWN)) this.announce(TEARDOWN, `${message}\n`);
    return new Blocked(message);
  }

  /** No more inputs will run. From now on, every thread and process writes its blocks down. */
  beginTeardown() {
    this.checking = false;
    this.announce(TEARDOWN);
  }

  /** The test is starting a thread or a process, whose blocks are the test's too. */
  listenToOthers() {
    if (this.#others) return;
    this.announce("listener");
    const descriptor = openSync(this.#notice("blocks"), "a+");
    this.#others = { descriptor, read: fstatSync(descriptor).size };
  }

  /**
   * Leaves a notice for the worker's other threads and processes.
   * @param {string} subject
   */
  announce(subject, text = "") {
    try {
      const descriptor = openSync(this.#notice(subject), "a");
      writeSync(descriptor, text);
      closeSync(descriptor);
    } catch {
      // A test that has used up the disk or its descriptors must not fail inside the guard.
    }
  }

  /** @param {string} subject */
  knows(subject) {
    return existsSync(this.#notice(subject));
  }

  /** @param {string} subject */
  #notice(subject) {
    return join(this.#scratch, `.guard-${subject.replace(/[^\w.-]/g, "_").slice(-200)}`);
  }

  /** @param {{descriptor: number, read: number}} others */
  #hear(others) {
    const unread = Buffer.alloc(fstatSync(others.descriptor).size - others.read);
    if (unread.length === 0) return;
    readSync(others.descriptor, unread, 0, unread.length, others.read);
    const whole = unread.lastIndexOf("\n") + 1;
    others.read += whole;
    for (const line of unread.toString("utf8", 0, whole).split("\n").slice(0, -1)) {
      const [author, message] = parse(line);
      if (author !== SELF) this.#record(message);
    }
  }

  /** @param {string} message */
  #record(message) {
    if (this.#blocks.length < MOST_BLOCKS) this.#blocks.push(message);
  }
}

/**
 * A call as a message shows it.
 * @param {string} name
 * @param {unknown[]} args
 */
function showCall(name, ...args) {
  return `${name}(${args.map((each) => stringify(each).slice(0, 200)).join(", ")})`;
}

module.exports = { Gate, showCall };
