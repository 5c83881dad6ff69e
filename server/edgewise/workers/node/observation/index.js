"use strict";
// Outlining functions for the core, reading their values, and checking formulas on them.

const probes = require("../probes.js");
const { DIALECT, TRAITS } = require("./dialect.js");

/** @typedef {import("../types").Message} Message */

const SURVEY_WORK = 300;
const CHARACTERS_FOR_WORK = 10;

/**
 * @param {Message} watch
 * @returns {import("../types").Watcher}
 */
function makeWatcher(watch) {
  // Only the trace build should pay for loading the shadows.
  if (watch.purpose === "solve") return new (require("./goals.js").GoalWatcher)(watch);
  return new (require("./watcher.js").FormulaWatcher)(watch);
}

/** @param {Message} request */
function serve(request) {
  if (request.op === "survey") return survey(request.reached);
  if (request.op !== "outline") throw new Error(`unknown request: ${request.op}`);
  const text = tableOf(request.function)?.outline ?? null;
  return { text, work: Math.ceil((text?.length ?? 0) / CHARACTERS_FOR_WORK) };
}

/** @param {number} entry */
function tableOf(entry) {
  const slot = probes.slotOf(entry);
  return slot < 0 ? null : probes.ownerOf(slot).function;
}

/** @param {number[]} reached In the order in which they were. */
function survey(reached) {
  const tables = reached.flatMap((entry) => tableOf(entry) ?? []).filter((each) => each.outline);
  /** @type {Record<number, string>} */
  const names = {};
  const constructors = [];
  for (const { site } of tables) {
    const [name, owner] = site.name.split(".").reverse();
    if (name === "constructor") constructors.push(site.id);
    names[site.id] = name === "constructor" ? (owner ?? name) : name;
  }
  // A check that is made by a helper is not known as one, but it is what runs first.
  const root = tables.find((each) => each.domain) ?? tables[0];
  const roots = root ? [root.site.id] : [];
  const traits = Object.keys(TRAITS);
  return { names, constructors, roots, dialect: DIALECT, traits, work: SURVEY_WORK };
}

module.exports = { makeWatcher, serve };
