"use strict";
// Telling one execution as the decisions that it made, with the values that decided them.

const { replaying } = require("../adapter/draws.js");
const { MISSING, member } = require("../observation/values.js");
const probes = require("../probes.js");
const { describe } = require("./values.js");

/** @typedef {import("../types").Message} Message */
/** @typedef {{told: Message, names: string[], lateVisits: number}} Site */

const MOST_VALUES = 6;
/** Past this many decisions, one is told with its values only the first few times. */
const MOST_READINGS = 50_000;
const FIRST_FEW = 3;

/**
 * @param {Message} request
 * @param {import("../execution.js").Runner} runner
 * @returns {import("../types").Steps<Message>}
 */
function* serve({ input, most_steps: most }, runner) {
  const recorder = new Recorder(most);
  const example = input.example ?? null;
  if (example === null || example < runner.examples.length) {
    yield* runner.run(replaying(input), recorder, example);
  }
  recorder.cutMiddle();
  const steps = recorder.visits.map(({ site, values }) => ({ ...site.told, values }));
  return { steps, left_out: recorder.leftOut, sources: probes.sources() };
}

/** An observer that listens to the probes while the check runs. */
class Recorder {
  /** @type {{site: Site, values: Record<string, string>}[]} */
  visits = [];
  leftOut = 0;
  /** @type {Map<number, Site | null>} By slot. Null for a probe that is no edge. */
  #sites = new Map();
  #most;

  /** @param {number} most */
  constructor(most) {
    this.#most = most;
  }

  enter() {
    probes.listen((slot, _, readers) => this.#record(slot, readers ?? []));
  }

  leave() {
    probes.listen(null);
  }

  cutMiddle() {
    const excess = Math.max(this.visits.length - this.#most, 0);
    this.visits.splice(this.#most >> 1, excess);
    this.leftOut += excess;
  }

  /**
   * @param {number} slot
   * @param {(() => unknown[])[]} readers
   */
  #record(slot, readers) {
    if (!this.#sites.has(slot)) this.#sites.set(slot, siteOf(slot));
    const site = this.#sites.get(slot);
    if (!site || probes.isAside()) return;
    if (this.visits.length + this.leftOut > MOST_READINGS) site.lateVisits++;
    this.visits.push({ site, values: site.lateVisits > FIRST_FEW ? {} : valuesOf(site, readers) });
    if (this.visits.length > this.#most + MOST_READINGS) this.cutMiddle();
  }
}

/**
 * @param {number} slot
 * @returns {Site | null}
 */
function siteOf(slot) {
  const [id, owner] = [probes.idOf(slot), probes.ownerOf(slot)];
  const { name, edges } = owner.function.site;
  const edge = edges.find((/** @type {Message} */ each) => each.id === id);
  if (!edge) return null;
  const { path, line, column, end_line, end_column, text, outcome } = edge;
  const span = { path, line, column, end_line, end_column };
  const told = { ...span, text, outcome, edge: id, function: name };
  return { told, names: owner.file.narrated?.[id] ?? [], lateVisits: 0 };
}

/**
 * As they are once the decision is made.
 * @param {Site} site
 * @param {(() => any[])[]} readers
 */
function valuesOf({ names }, readers) {
  const found = readers.flatMap((reader, index) => {
    try {
      const value = reader().reduce((owner, key) =>
        Object(key) === key ? MISSING : member(owner, key),
      );
      return value === MISSING || typeof value === "function"
        ? []
        : [[names[index], describe(value)]];
    } catch {
      return []; // It is not set yet, or the stack is nearly full.
    }
  });
  return Object.fromEntries(found.slice(0, MOST_VALUES));
}

module.exports = { serve };
