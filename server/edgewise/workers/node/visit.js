"use strict";
// The stay inside the chosen `fc.assert`: greeting the core, serving it, and letting the test go on.

const { takeOver } = require("./adapter/property.js");
const { cancelRunnerTimers } = require("./runners/timers.js");

const FRAMES_TO_CONFIRM_WITH = 100;

/** @typedef {import("./channel.js").Channel} Channel */
/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./execution.js").Runner} Runner */

/**
 * @param {{ assert: Function, realm: any, property: any, parameters: any,
 *   test: import("./types").RunningTest }} call
 * @param {Session} session
 */
function visit({ assert, realm, property, parameters, test }, session) {
  const { configuration, guard, slate, sources } = session;
  const { witness } = configuration;
  // Its thread starts while the rest is loaded.
  const channel = session.openChannel();
  const { Runner } = require("./execution.js");
  const { Failures } = require("./failures.js");
  const { Mishaps } = require("./mishaps.js");
  const runner = new Runner(property, parameters?.examples ?? [], {
    configuration,
    test,
    guard,
    slate,
    failures: new Failures(sources, test),
    mishaps: new Mishaps(),
  });
  return takeOver(assert, property, parameters, runner.check, (check) => {
    runner.check = check;
    cancelRunnerTimers();
    if (channel) return serve(runner, channel, realm, session);
    return require("./steps.js").drive(
      require("./debugging.js").serve(runner, /** @type {import("./types").Input} */ (witness)),
      runner,
    );
  });
}

/** @param {Runner} runner @param {Channel} channel @param {any} realm @param {Session} session */
function serve(runner, channel, realm, session) {
  const { configuration, guard, sources } = session;
  channel.send({ reached: true });
  const { Service } = require("./service.js");
  const open = channel.receive();
  if (!open) return;
  runner.seed = open.seed;
  if (configuration.build === "plain") {
    Error.stackTraceLimit = realm.Error.stackTraceLimit = FRAMES_TO_CONFIRM_WITH;
  }
  runner.mishaps.watch(realm.process);
  require("./output.js").capture();
  guard.checking = true;
  const [first, last] = open.lines ?? [0, 0];
  channel.send({
    status: "ready",
    runtime: `Node ${process.versions.node}, ${configuration.packages}`,
    domain: require("./observation/domain.js").describe(
      sources.relative(configuration.file),
      first,
      last,
    ),
    examples: runner.examples.length,
    asynchronous: runner.asynchronous,
    sources: sources.served(),
    blocks: [...new Set(guard.blocks.splice(0))],
  });
  const finish = () => {
    session.serving = false;
    guard.beginTeardown();
    runner.mishaps.stop();
    channel.release();
  };
  const served = new Service(runner, channel, open.patience).serve();
  return served ? served.then(finish) : finish();
}

module.exports = { visit };
