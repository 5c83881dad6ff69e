"use strict";
// vitest, whose stacks point into transformed code, and whose soft assertions do not throw.

const { SourceMap } = require("node:module");
const vm = require("node:vm");

const INLINE_MAP = /\/\/# sourceMappingURL=data:application\/json[^,]*,(\S+)\s*}*\s*$/;
/** @type {Map<string, string | SourceMap | null>} Each module's code, until its map is needed. */
const modules = new Map();

function prepare() {
  vm.runInThisContext = new Proxy(vm.runInThisContext, {
    apply(run, self, args) {
      modules.set(args[1]?.filename, args[0]);
      return Reflect.apply(run, self, args);
    },
  });
}

/** Only if tests run one at a time can it be told whose call this is. @param {any} realm */
function prepareRealm(realm) {
  let current = realm.__vitest_worker__?.current;
  Object.defineProperty(realm.__vitest_worker__ ?? {}, "current", {
    configurable: true,
    get: () => current,
    set(task) {
      current = task;
      for (const each of task?.tasks ?? []) each.concurrent = false;
    },
  });
}

/** @param {string} path @param {number} line @param {number} column */
function sourceLine(path, line, column) {
  let map = modules.get(path);
  if (typeof map === "string") {
    const encoded = INLINE_MAP.exec(map.slice(map.lastIndexOf("//# sourceMappingURL")))?.[1];
    map = encoded ? new SourceMap(JSON.parse(Buffer.from(encoded, "base64").toString())) : null;
    modules.set(path, map);
  }
  const entry = map?.findEntry(line - 1, column - 1);
  return entry && "originalLine" in entry ? entry.originalLine + 1 : line;
}

/** @param {any} realm @returns {Partial<import("../types").RunningTest>} */
function runningTest(realm) {
  const { current: test, moduleCache } = realm.__vitest_worker__ ?? {};
  // Until vitest 4, which has no `moduleCache`, stacks come already mapped.
  const mapping = moduleCache ? {} : { sourceLine };
  if (!["test", "custom"].includes(test?.type)) return mapping;
  const titles = [];
  for (let each = test; each?.id && !each.filepath; each = each.suite) titles.unshift(each.name);
  return {
    titles,
    ...mapping,
    skipReason: (error) => (error?.code === "VITEST_PENDING" ? (error.note ?? "") : undefined),
    takeVerdict() {
      const errors = test.result?.errors;
      return errors?.length ? { error: errors.splice(0)[0] } : undefined;
    },
  };
}

module.exports = { prepare, prepareRealm, runningTest };
