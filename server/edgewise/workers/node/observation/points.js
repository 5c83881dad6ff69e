"use strict";
// A request's program points, arranged for the watcher.

const { formulaOf, variableSlot } = require("./formulas.js");

/** @typedef {import("../types").Message} Message */
/** @typedef {import("./formulas.js").Slot} Slot */

/** @param {Slot[]} slots */
const unique = (slots) => [...new Map(slots.map((slot) => [slot.name, slot])).values()];

class Point {
  /**
   * @param {Message} given
   * @param {string[]} ids Of all checks. Each one's index is its bit in the masks of what held.
   */
  constructor(given, ids) {
    /** @type {string} */
    this.key = given.key;
    /** @type {string} */
    this.kind = given.kind;
    /** @type {number | null} Null for the entry, and for every exit. */
    this.line = given.lines?.[0] ?? null;
    /** @type {number} */
    this.column = given.column;
    /** @type {number} */
    this.rowsWanted = given.rows;
    /** @type {Slot[]} */
    this.variables = given.variables.map(variableSlot);
    this.checks = /** @type {Message[]} */ (given.checks).map(({ id, formula, guard }) => ({
      id,
      bit: 1n << BigInt(ids.indexOf(id)),
      formula: formulaOf(formula),
      guard: guard ? formulaOf(guard) : null,
    }));
    this.slots = unique(
      this.checks.flatMap(({ formula, guard }) => [...formula.slots, ...(guard?.slots ?? [])]),
    );
    this.currentSlots = this.slots.filter((slot) => !slot.old);
  }
}

/** The watched points of one function. */
class Subject {
  /** In the present execution. */
  calls = 0;

  /**
   * @param {number} entry
   * @param {Point[]} points
   */
  constructor(entry, points) {
    this.entry = entry;
    this.points = points;
    this.oldSlots = unique(points.flatMap((point) => point.slots.filter((slot) => slot.old)));
    this.oldVariables = unique(points.flatMap((point) => point.variables.filter((s) => s.old)));
  }

  /**
   * @param {string} kind
   * @param {number} [line]
   * @param {number} [column]
   */
  at(kind, line, column) {
    return this.points.filter(
      (point) =>
        point.kind === kind &&
        (point.line === null || (point.line === line && point.column === column)),
    );
  }
}

/**
 * @param {Message[]} points
 * @param {string[]} ids
 */
function subjectsOf(points, ids) {
  return [...new Set(points.map((point) => point.function))].map((entry) => {
    const own = points.filter((point) => point.function === entry);
    return new Subject(
      entry,
      own.map((point) => new Point(point, ids)),
    );
  });
}

module.exports = { Point, Subject, subjectsOf };
