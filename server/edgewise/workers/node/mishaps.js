"use strict";
// What a check can do besides returning or throwing: end the process, or leave an error behind.

const { isMock } = require("./originals.js");

class Exit extends Error {}

class Mishaps {
  constructor() {
    this.any = false;
    this.exit = "";
    /** @type {{ error: unknown } | null} */
    this.stray = null;
    /** @type {((outcome: { error: unknown }) => void) | null} */
    this.abandon = null;
    /** @type {(() => void)[]} */
    this.undo = [];
  }

  /** @param {NodeJS.Process} seen The `process` of the test's realm. */
  watch(seen) {
    for (const target of /** @type {Set<any>} */ (new Set([process, seen]))) {
      for (const name of ["exit", "abort"]) {
        const original = target[name];
        this.undo.push(() => (target[name] = original));
        // A test that mocks it expects its mock to be called.
        if (isMock(original)) continue;
        target[name] = (code = "") => {
          this.any = true;
          this.exit = `called process.${name}(${code})`;
          throw new Exit(this.exit);
        };
      }
    }
    // The runner's own listeners would end the test.
    for (const event of /** @type {any[]} */ (["uncaughtException", "unhandledRejection"])) {
      process.removeAllListeners(event);
      process.on(event, (error) => {
        this.any = true;
        this.stray ??= { error };
        if (event === "uncaughtException") this.abandon?.({ error });
      });
    }
  }

  stop() {
    for (const undo of this.undo.splice(0).reverse()) undo();
  }

  /**
   * An exception in a callback means that the promise which waits for it never settles.
   * @param {PromiseLike<unknown>} promise
   */
  race(promise) {
    return new Promise((resolve, reject) => {
      this.abandon = resolve;
      promise.then(resolve, reject);
    });
  }

  take() {
    const { exit, stray } = this;
    this.any = false;
    this.exit = "";
    this.stray = null;
    return { exit, stray };
  }
}

module.exports = { Mishaps };
