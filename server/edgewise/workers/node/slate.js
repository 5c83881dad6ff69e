"use strict";
// The running input, kept where the core can read it after a hang or a crash. Writing a file for
// each execution would cost more than most executions, so it goes through shared memory.

const { openSync, writeSync } = require("node:fs");
const { encodeChoice } = require("./choices.js");

const CELLS = 1 << 16;
const [BEAT, EXAMPLE, END, FIRST] = [0, 1, 2, 3];
const [BOOLEAN, INTEGER, FLOAT, STRING, BIGINT] = [0, 1, 2, 3, 4];
const TICK_MILLISECONDS = 40;
const MEMORY_CAP = 4 * 2 ** 30;
const TOOLING = /rolldown|rollup|esbuild|swc|oxc|lightningcss|fsevents|unrs|resolver-binding/;
const { stringify } = JSON;

/** The side of the thread that runs the test. */
class Slate {
  /** @param {string | undefined} path @param {import("./types").Guard} guard */
  constructor(path, guard) {
    this.memory = new SharedArrayBuffer(8 * CELLS);
    this.cells = new Float64Array(this.memory);
    /** @type {SlateReader | undefined} Native code can crash with no time for another thread. */
    this.direct = undefined;
    process.dlopen = new Proxy(process.dlopen, {
      apply: (load, self, args) => {
        if (path && !TOOLING.test(args[1])) {
          this.direct ??= guard.lifted(() => new SlateReader(this.memory, path));
        }
        return Reflect.apply(load, self, args);
      },
    });
  }

  /** @param {any} supply @param {number | null} example */
  publish({ values = [], limits }, example) {
    const { cells } = this;
    let end = FIRST;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (typeof value === "number" || typeof value === "boolean") {
        const isInteger = limits[index].kind === "integer";
        cells[end++] = typeof value === "boolean" ? BOOLEAN : isInteger ? INTEGER : FLOAT;
        cells[end++] = +value;
      } else {
        const text = String(value);
        cells[end++] = typeof value === "string" ? STRING : BIGINT;
        cells[end++] = text.length;
        for (let at = 0; at < text.length; at++) cells[end++] = text.charCodeAt(at);
      }
    }
    cells[EXAMPLE] = example ?? -1;
    cells[END] = end;
    cells[BEAT] += 1;
    this.direct?.write(true);
  }
}

/** The side of the thread that stays free. */
class SlateReader {
  /** @param {SharedArrayBuffer} memory @param {string} path */
  constructor(memory, path) {
    this.cells = new Float64Array(memory);
    this.descriptor = openSync(path, "r+");
    this.beat = -1;
    /** @type {NodeJS.Timeout | undefined} */
    this.timer = undefined;
  }

  /** For as long as a request is being answered. */
  watch() {
    this.timer ??= setInterval(() => this.tick(), TICK_MILLISECONDS);
  }

  rest() {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  tick() {
    const isStuck = this.cells[BEAT] === this.beat;
    this.beat = this.cells[BEAT];
    // V8's own limit leaves out buffers.
    const isTooLarge = process.memoryUsage.rss() > MEMORY_CAP;
    this.write(isStuck || isTooLarge, isTooLarge);
    if (isTooLarge) process.kill(process.pid, "SIGKILL");
  }

  /**
   * @param {boolean} withInput False while executions follow each other: it is soon out of date.
   *   One that did not fit is left out too, since its beginning is another input.
   */
  write(withInput, outOfMemory = false) {
    const [beat, example, end] = this.cells;
    const input =
      withInput && end <= CELLS
        ? { choices: this.choices(), example: example < 0 ? null : example }
        : null;
    writeSync(this.descriptor, `${stringify({ beat, input, out_of_memory: outOfMemory })}\n`, 0);
  }

  choices() {
    const cells = this.cells.slice(0, this.cells[END]);
    const choices = [];
    for (let at = FIRST; at + 1 < cells.length;) {
      const [kind, number] = [cells[at++], cells[at++]];
      if (kind === STRING || kind === BIGINT) {
        const text = Array.from(cells.subarray(at, (at += number)), (c) => String.fromCharCode(c));
        choices.push(kind === STRING ? text.join("") : BigInt(text.join("")));
      } else {
        choices.push(kind === BOOLEAN ? number === 1 : kind === INTEGER ? BigInt(number) : number);
      }
    }
    return choices.map(encodeChoice);
  }
}

module.exports = { Slate, SlateReader };
