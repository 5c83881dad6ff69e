"use strict";
// Watching executions: sampling rows of values at program points, and checking formulas there.

const { inputId } = require("../digests.js");
const probes = require("../probes.js");
const { describe, drawnValues } = require("./cells.js");
const { read } = require("./formulas.js");
const { subjectsOf } = require("./points.js");
const { MISSING, asData, typeName } = require("./values.js");

/** @typedef {import("../types").Message} Message */
/** @typedef {import("./formulas.js").Scope} Scope */
/** @typedef {import("./formulas.js").Slot} Slot */
/** @typedef {import("./points.js").Point} Point */
/** @typedef {import("./points.js").Subject} Subject */

/**
 * @typedef {object} Call What one call of a watched function showed.
 * @property {boolean} sampled
 * @property {number} rows
 * @property {Scope} oldReadings
 * @property {Scope} oldCells
 */

/** Spread out, since the first calls often see only an initial state. */
const CALLS_SAMPLED = [1, 2, 4, 7, 25];
const MOST_ROWS_OF_CALL = 4;
const [CALL_WORK, CHECK_WORK, CELL_WORK, PASS_WORK] = [1, 1, 5, 10];

class FormulaWatcher {
  work = 0;
  /** For each function in one execution. */
  callsChecked = 200;
  #isWatching = false;
  #isSampling = false;
  #drawn = new Set();
  // Masks of checks: two for the present execution, and two for all before it.
  #held = 0n;
  #broken = 0n;
  #exemplified = 0n;
  #retired = 0n;
  /** @type {{points: Point[], cells: Scope}[]} Kept if the execution is admitted. */
  #pendingRows = [];
  #subjects;
  #hooks;
  #samplesLeft;
  #isRefuting;
  #report;

  /** @param {Message} watch */
  constructor(watch) {
    /** @type {string[]} */
    const checks = watch.points.flatMap((/** @type {Message} */ point) =>
      point.checks.map((/** @type {Message} */ check) => check.id),
    );
    this.#subjects = subjectsOf(watch.points, checks);
    this.#hooks = probes.entryHooks(
      this.#subjects.map((subject) => [subject.entry, (scope) => this.#follow(subject, scope)]),
    );
    this.#samplesLeft = Number(watch.samples ?? 0);
    this.#isRefuting = watch.purpose === "refute";
    this.#report = /** @type {Message} */ ({
      checks,
      passes: [],
      findings: [],
      rows: [],
      fault: null,
    });
  }

  /** @param {unknown[]} args */
  enter(args) {
    this.#isSampling = this.#samplesLeft-- > 0;
    if (this.#isSampling) this.#safely(() => (this.#drawn = drawnValues(args)));
    for (const subject of this.#subjects) subject.calls = 0;
    this.#isWatching = true;
    this.#hooks.attach();
  }

  leave() {
    this.#isWatching = false;
    this.#hooks.detach();
  }

  /**
   * @param {import("../types").Status} status
   * @param {import("../types").Supply} supply
   * @param {string} origin
   */
  conclude(status, supply, origin) {
    const [held, broken, rows] = [this.#held & ~this.#broken, this.#broken, this.#pendingRows];
    [this.#held, this.#broken, this.#pendingRows] = [0n, 0n, []];
    if (status !== "passed" && status !== "failed") return false;
    const report = this.#report;
    for (const { points, cells } of rows) {
      if (this.#isRefuting && report.rows.length > 0) break;
      for (const point of points) point.rowsWanted--;
      report.rows.push({ points: points.map((point) => point.key), cells });
    }
    if (!(held | broken)) return false;
    const input = supply.input();
    this.work += PASS_WORK + input.choices.length;
    report.passes.push([inputId(input), origin, held.toString(16)]);
    const news = (broken & ~this.#retired) | (held & ~this.#exemplified);
    if (news) {
      const named = (/** @type {bigint} */ mask) =>
        /** @type {string[]} */ (report.checks).filter(
          (_, bit) => ((mask & news) >> BigInt(bit)) & 1n,
        );
      report.findings.push({ input, origin, held: named(held), broken: named(broken) });
    }
    this.#exemplified |= held;
    this.#retired |= broken;
    return Boolean(this.#isRefuting ? broken : broken & news);
  }

  report() {
    return this.#report;
  }

  /**
   * @param {Point} point
   * @param {Scope} readings
   */
  check(point, readings) {
    for (const { formula, guard, bit } of point.checks) {
      const holds = guard && !guard.evaluate(readings) ? null : formula.evaluate(readings);
      if (holds) this.#held |= bit;
      else if (holds === false) this.#broken |= bit;
    }
  }

  /**
   * @param {Slot} slot
   * @param {Scope} scope
   */
  reading(slot, scope) {
    const value = read(slot, scope);
    // What a formula compares by content has been copied, item by item.
    if (slot.snapshot === asData && Array.isArray(value)) this.work += value.length >> 2;
    return value;
  }

  /**
   * A watched function has been entered.
   * @param {Subject} subject
   * @param {Scope} scope
   * @returns {import("./hooking.js").CallHooks | undefined}
   */
  #follow(subject, scope) {
    if (probes.isAside()) return undefined;
    if (++subject.calls > this.callsChecked && !this.#isRefuting) return undefined;
    this.work += CALL_WORK;
    const isDue = CALLS_SAMPLED.includes(subject.calls) && subject.points.some(wantsRows);
    const sampled = this.#isSampling && (this.#isRefuting || isDue);
    /** @type {Call} */
    const call = { sampled, rows: 0, oldReadings: {}, oldCells: {} };
    this.#safely(() => {
      call.oldReadings = this.#readAll(subject.oldSlots, scope);
      if (sampled) call.oldCells = this.#describe(subject.oldVariables, scope);
    });
    this.#visit(call, subject.at("entry"), scope);
    return {
      exit: (line, column, variables) =>
        this.#visit(call, subject.at("exit", line, column), variables),
      before: (line, column, variables) =>
        this.#visit(call, subject.at("assertion", line, column), variables),
    };
  }

  /**
   * @param {Call} call
   * @param {Point[]} points
   * @param {Scope} scope
   */
  #visit(call, points, scope) {
    // An async call may end after its execution has.
    if (points.length === 0 || !this.#isWatching) return;
    this.#safely(() => {
      const brokenBefore = this.#broken;
      for (const point of points) {
        if (point.checks.length === 0) continue;
        this.work += CHECK_WORK * point.checks.length;
        this.check(point, this.#readAll(point.currentSlots, scope, { ...call.oldReadings }));
      }
      const isWanted = this.#isRefuting
        ? this.#broken !== brokenBefore
        : call.rows < MOST_ROWS_OF_CALL && points.some(wantsRows);
      if (!call.sampled || !isWanted) return;
      call.rows++;
      const current = points[0].variables.filter((slot) => !slot.old);
      const old = points[0].kind === "exit" ? call.oldCells : {};
      this.#pendingRows.push({ points, cells: { ...old, ...this.#describe(current, scope) } });
    });
  }

  /**
   * @param {Slot[]} slots
   * @param {Scope} scope
   * @param {Scope} readings
   */
  #readAll(slots, scope, readings = {}) {
    for (const slot of slots) {
      const value = this.reading(slot, scope);
      if (value !== MISSING) readings[slot.name] = value;
    }
    return readings;
  }

  /**
   * @param {Slot[]} slots
   * @param {Scope} scope
   */
  #describe(slots, scope) {
    this.work += CELL_WORK * slots.length;
    const found = Object.entries(this.#readAll(slots, scope));
    return Object.fromEntries(found.map(([name, value]) => [name, describe(value, this.#drawn)]));
  }

  /**
   * An error thrown from here would fail the user's check.
   * @param {() => unknown} observe
   */
  #safely(observe) {
    try {
      observe();
    } catch (error) {
      this.#report.fault = typeName(error);
    }
  }
}

/** @param {Point} point */
const wantsRows = (point) => point.rowsWanted > 0;

module.exports = { FormulaWatcher };
