"use strict";
// Answers a trace request.

const { decodeChoice } = require("../choices.js");
const { Generator } = require("../generation/generator.js");
const probes = require("../probes.js");
const { Call } = require("./calls.js");
const { ShadowDraws } = require("./draws.js");
const { goals } = require("./goals.js");
const { Recording } = require("./recording.js");
const { Variables } = require("./variables.js");

const RUN_WORK = 400;
const STEP_WORK = 4;
const DECISION_WORK = 25;

/** @typedef {import("../types").Message} Message */
/** @typedef {import("../types").Watcher} Watcher */
/** @typedef {import("../execution.js").Runner} Runner */

/** @type {Generator | undefined} */
let generator;

/**
 * @param {import("../types").Input} input
 * @param {Runner} runner
 * @param {Watcher | null} watcher
 */
function* record(input, runner, watcher) {
  const recording = new Recording();
  const draws = new ShadowDraws(input.choices.map(decodeChoice), generator, input.shrinks ?? []);
  const check = { call: /** @type {Call | null} */ (null) };
  /** @type {any} */
  const entering = {
    enter(/** @type {unknown[]} */ args) {
      Call.current = null;
      Call.current = check.call = new Call("check", "the check");
      check.call.args = draws.shadowsOf(args);
      watcher?.enter(args);
    },
    leave: () => watcher?.leave(),
  };
  [Call.current, Call.unstarted, Call.settled] = [null, null, []];
  Variables.top.locals.clear();
  Recording.active = recording;
  try {
    const { status } = yield* runner.run(draws, entering, input.example ?? null);
    recording.finish();
    return { recording, draws, status, names: check.call?.memory ?? [] };
  } finally {
    Recording.active = Call.current = null;
  }
}

/**
 * @param {Message} request
 * @param {Runner} runner
 * @param {Watcher | null} watcher
 * @returns {import("../types").Steps<Message>}
 */
function* serve(request, runner, watcher) {
  const source = (generator ??= new Generator(runner.seed));
  source.restyle();
  goals.parser = runner.configuration.parser;
  let traced = yield* record(request.input, runner, watcher);
  if (traced.draws.rewound && !traced.draws.overrun) {
    traced = yield* record(traced.draws.input(), runner, watcher);
  }
  const { draws, status, names } = traced;
  const isUsable = !draws.rewound && status !== "timeout";
  const recording = isUsable ? traced.recording : new Recording();
  const passed = new Set(probes.passed());
  try {
    yield () => draws.drawSpares(source);
  } catch {
    // A collection whose items could not be drawn can still be shortened.
  }
  const { definitions, decisions, steps, truncated } = recording;
  const decided = new Set(decisions.map((decision) => decision.edge));
  const concrete = [...recording.concrete].filter(
    ([edge]) => passed.has(edge) && !decided.has(edge),
  );
  return {
    input: { ...draws.input(), example: request.input.example ?? null },
    status,
    probes: [...passed],
    work: RUN_WORK + STEP_WORK * steps + DECISION_WORK * decisions.length + 2 * definitions.length,
    terms: definitions,
    variables: recording.variables,
    domain: recording.domain,
    decisions: decisions.map((each) => ({
      ...each,
      edge: passed.has(each.edge ?? -1) ? each.edge : null,
    })),
    losses: [...recording.losses.values()],
    concrete: Object.fromEntries(concrete),
    tokens: [...recording.tokens],
    models: draws
      .fits()
      .map((fit, index) => ({ name: names[index] ?? `argument ${index + 1}`, ...fit })),
    truncated,
    watched: watcher?.report() ?? null,
  };
}

module.exports = { serve };
