"use strict";
// Taking over one `fc.assert` call, and running its property's check as fast-check 3 to 5 would.

const { onFunction } = require("./patching.js");

const DISCARD = Symbol.for("fast-check/PreconditionFailure");
/** Limits on a run's time or repeats. Like a deadline, they mean nothing to a search. */
const LIMITS = [
  "timeout",
  "interruptAfterTimeLimit",
  "skipAllAfterTimeLimit",
  "skipEqualValues",
  "ignoreEqualValues",
];

/** @typedef {null | { error: unknown }} Outcome Null if it passed. */
/** @typedef {(args: unknown[], context: object) => Outcome | PromiseLike<Outcome>} Run */

/** The check returned something to which fast-check gives no meaning. */
class BadReturn extends Error {}
class ReturnedFalse extends Error {}

/** @type {unknown[]} */
let outermostPlugins = [];
for (const name of LIMITS) onFunction(name, () => () => () => ({}));
onFunction("readInstalledGlobalPlugins", (read) => (/** @type {string} */ position) => [
  ...(position === "post" ? [] : outermostPlugins.splice(0)),
  ...read(position),
]);

/** @type {(value: any) => value is PromiseLike<any>} */
const isThenable = (value) => typeof value?.then === "function";

/** @param {any} error */
const isDiscard = (error) => error?.footprint === DISCARD;

/** @param {any} error @returns {Outcome} */
const thrown = (error) => (isDiscard(error) ? error : { error });

/** In fast-check 5 every property may wait, and `assert` returns a promise. */
const mayWait = (/** @type {any} */ property) => property.isAsync?.() ?? true;

/** @param {any} property The arbitraries of its arguments. */
function arbitrariesOf(property) {
  return (property.arb?.arbs ?? []).map((/** @type {any} */ each) => each.arb ?? each);
}

/**
 * @param {any} property
 * @param {(args: unknown[]) => void} entering Called between the hooks and the predicate.
 * @returns {Run}
 */
function checkOf(property, entering) {
  const waits = mayWait(property);
  const nullPasses = "isAsync" in property && property.run.length === 2; // Until fast-check 4.

  /** @type {(value: unknown, next: (value: any) => any) => any} */
  const after = (value, next) => (waits && isThenable(value) ? value.then(next) : next(value));

  /** @param {unknown} result @returns {Outcome} */
  function judge(result) {
    if (result === undefined || result === true || (result === null && nullPasses)) return null;
    if (result === false) return { error: new ReturnedFalse("Property failed by returning false") };
    if (!isThenable(result)) {
      const kind = result === null ? "null" : `a value of type ${typeof result}`;
      return {
        error: new BadReturn(`the check returned ${kind}; it should return a boolean or nothing`),
      };
    }
    result.then(undefined, () => {});
    return { error: new BadReturn("the check returned a promise; it needs fc.asyncProperty") };
  }

  /** @type {Run} */
  function predicate(args, context) {
    entering(args);
    try {
      if (!property.predicate) return property.run(args, context);
      const result = property.predicate(args, context);
      return waits && isThenable(result) ? result.then(judge, thrown) : judge(result);
    } catch (error) {
      return thrown(error);
    }
  }

  const { beforeEachHook, afterEachHook } = property;
  if ([beforeEachHook, afterEachHook].every((hook) => !hook || hook.name.startsWith("dummyHook"))) {
    return predicate;
  }
  return (args, context) =>
    after(beforeEachHook(), () =>
      after(predicate(args, context), (outcome) => after(afterEachHook(), () => outcome)),
    );
}

/**
 * Calls the real `assert`, so that its plugins are set up and torn down, but with `serve` in
 * place of its loop.
 * @param {Function} assert
 * @param {any} property
 * @param {any} parameters
 * @param {Run} check
 * @param {(run: Run) => unknown} serve Gets `check` inside the plugins' hooks.
 */
function takeOver(assert, property, parameters, check, serve) {
  let serving = false;
  /** @param {Run} run */
  const start = (run) => {
    serving = true;
    const served = serve(run);
    if (isThenable(served)) return served.then(() => null);
    return property.isAsync?.() ? Promise.resolve(null) : null;
  };
  const facade = {
    isAsync: () => property.isAsync(),
    generate: () => ({ value: [], value_: [] }),
    shrink: () => [],
    runBeforeEach() {},
    runAfterEach() {},
    /** @type {Run} */
    run: (args, context) => (serving ? check(args, context) : start(check)),
  };
  const plugin = () => ({ decorateRun: (/** @type {Run} */ run) => () => start(run) });
  const isFirst = parameters?.noGlobalPlugins;
  outermostPlugins = isFirst ? [] : [plugin];
  const unset = [...LIMITS, "path", "reporter", "asyncReporter"].map((name) => [name, undefined]);
  return assert(facade, {
    ...parameters,
    ...Object.fromEntries(unset),
    numRuns: 1,
    examples: [],
    plugins: [...(isFirst ? [plugin] : []), ...(parameters?.plugins ?? [])],
  });
}

module.exports = {
  BadReturn,
  ReturnedFalse,
  arbitrariesOf,
  checkOf,
  isDiscard,
  isThenable,
  mayWait,
  takeOver,
};
