"use strict";
// The watcher of the trace build: it states each formula as a goal for the solver to falsify.

const tracing = require("../tracing");
const { MISSING } = require("./values.js");
const { FormulaWatcher } = require("./watcher.js");

/** @typedef {import("./formulas.js").Scope} Scope */

class GoalWatcher extends FormulaWatcher {
  callsChecked = 8;

  /**
   * @param {import("./points.js").Point} point
   * @param {Scope} readings
   */
  check(point, readings) {
    for (const { id, formula, guard } of point.checks) {
      const slots = [...formula.slots, ...(guard?.slots ?? [])];
      if (!slots.every((slot) => slot.name in readings)) continue;
      const source = guard ? `!(${guard.source}) || (${formula.source})` : formula.source;
      tracing.goal(source, readings, id);
    }
  }

  /**
   * Keeps the shadows that a copy would lose.
   * @param {import("./formulas.js").Slot} slot
   * @param {Scope} scope
   */
  reading(slot, scope) {
    return super.reading(slot, scope) === MISSING ? MISSING : tracing.hold(slot.source, scope);
  }
}

module.exports = { GoalWatcher };
