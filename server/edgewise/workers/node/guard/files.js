// Keeps changes to files inside the run's own folders.
"use strict";

const fs = require("node:fs");
const { isBuiltin } = require("node:module");
const { devNull } = require("node:os");
const { relative } = require("node:path");
const { showCall } = require("./gate.js");
const { intercept, isRunnersCall, settle } = require("./interception.js");
const { entryOf, fromRoot, isWithin, pathText, status, targetOf } = require("./paths.js");

const { apply, construct } = Reflect;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
const WRITING = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
const SINK = /^\/dev\/(null|zero|full|stdout|stderr)$|^\\\\\.\\nul$/;
const TOOL_CACHE = /[\\/]node_modules[\\/]\.(cache|tmp|vite|vite-temp|vitest)([\\/]|$)/;
/** Vite loads its configuration from a compiled copy, which it deletes at once. */
const COMPILED_CONFIGURATION = /\.timestamp-\d+-[\da-f]+\.mjs$/;

/** @typedef {"write to" | "create" | "delete" | "move" | "replace" | "change" | "touch"} Verb */
/** @typedef {[Verb, unknown][]} Effects */

/** @type {(verb: Verb) => (...args: any[]) => Effects} */
const onFirst = (verb) => (path) => [[verb, path]];
/** @type {(path: unknown, flags: unknown) => Effects} */
const opening = (path, flags) => {
  const writes = typeof flags === "number" ? flags & WRITING : /[wa+]/.test(`${flags ?? "r"}`);
  return writes ? [["write to", path]] : [];
};
/** A descriptor that was opened for reading can still change its file's mode and times. */
const onDescriptor = (/** @type {unknown} */ descriptor) =>
  onFirst("change")(process.platform === "linux" ? `/proc/self/fd/${descriptor}` : null);

/**
 * What each function of `fs` does to which of its arguments, in all three of its styles.
 * @type {Record<string, (...args: any[]) => Effects>}
 */
const EFFECTS = {
  open: (path, flags) => (typeof flags === "function" ? [] : opening(path, flags)),
  readFile: (path, options) => opening(path, options?.flag),
  writeFile: onFirst("write to"),
  appendFile: onFirst("write to"),
  truncate: onFirst("change"),
  copyFile: (_, path) => [["write to", path]],
  cp: (_, path) => [["write to", path]],
  mkdir: onFirst("create"),
  mkdtemp: (prefix) => [["create", `${pathText(prefix) ?? ""}XXXXXX`]],
  mkdtempDisposable: (prefix) => EFFECTS.mkdtemp(prefix),
  symlink: (_, path) => [["create", path]],
  // A write through the new name would change the old file.
  link: (old, path) => [...onFirst("change")(old), ["create", path]],
  rename: (old, path) => [...onFirst("move")(old), ["replace", path]],
  rm: onFirst("delete"),
  rmdir: onFirst("delete"),
  unlink: onFirst("delete"),
  chmod: onFirst("change"),
  chown: onFirst("change"),
  utimes: onFirst("change"),
  lchmod: onFirst("touch"),
  lchown: onFirst("touch"),
  lutimes: onFirst("touch"),
  fchmod: onDescriptor,
  fchown: onDescriptor,
  futimes: onDescriptor,
};
/** @type {Partial<Record<Verb, string>>} */
const WORDING = { replace: "write to", touch: "change" };

/** The runner's own snapshots and reports are dropped, and it carries on as if they were written. */
const DROPPED = Symbol("dropped");

class FileRules {
  #gate;
  #root;
  #own;
  #allowed;
  #handlesGuarded = false;

  /**
   * @param {import("./gate.js").Gate} gate
   * @param {string} root
   * @param {string[]} own
   * @param {string[]} allowed
   */
  constructor(gate, root, own, allowed) {
    this.#gate = gate;
    this.#root = targetOf(root);
    this.#own = own.map((path) => fromRoot(root, path));
    this.#allowed = allowed.map((path) => fromRoot(root, path));
  }

  install() {
    for (const [name, effects] of Object.entries(EFFECTS)) {
      this.#guard(fs, "fs", `${name}Sync`, "sync", effects);
      this.#guard(fs, "fs", name, "callback", effects);
      this.#guard(fs.promises, "fs.promises", name, "promise", effects);
    }
    // A stream opens its file later, and a synchronous check would be over by then.
    this.#guard(fs, "fs", "createWriteStream", "sync", (path, options) =>
      options?.fd === undefined && !options?.fs ? opening(path, options?.flags ?? "w") : [],
    );
    intercept(this.#gate, fs.promises, "open", (real, self, args) => {
      const opened = apply(real, self, args);
      return this.#handlesGuarded ? opened : opened.then(this.#guardHandles);
    });
    if (isBuiltin("node:sqlite")) this.#guardDatabases();
  }

  /** Whether it is in one of the run's own folders. @param {string} target */
  isOwn(target) {
    return this.#own.some((folder) => isWithin(target, folder));
  }

  /**
   * The error with which a call must fail, if it must.
   * @param {string} call
   * @param {Effects} effects
   * @returns {Error | typeof DROPPED | null}
   */
  judge(call, effects) {
    for (const [verb, argument] of effects) {
      const path = pathText(argument);
      if (path === null || SINK.test(path)) continue;
      const target = verb === "write to" || verb === "change" ? targetOf(path) : entryOf(path);
      if (this.#isHarmless(verb, path, target)) continue;
      if (isRunnersCall()) return COMPILED_CONFIGURATION.test(path) ? null : DROPPED;
      if (this.#allowed.some((folder) => opens(folder, verb, target))) continue;
      const entry = isWithin(target, this.#root) ? relative(this.#root, target) || "." : target;
      const effect = `${WORDING[verb] ?? verb} a path outside the run's temporary folder`;
      return this.#gate.refuse(showCall(call, path), effect, "write", entry);
    }
    return null;
  }

  /**
   * @param {Verb} verb
   * @param {string} path
   * @param {string} target
   */
  #isHarmless(verb, path, target) {
    if (this.#own.some((folder) => opens(folder, verb, target))) return true;
    if (SINK.test(target) || TOOL_CACHE.test(target)) return true;
    if (verb === "write to" || verb === "replace") return false;
    // The call fails by itself, or has nothing to do.
    return verb === "create" ? Boolean(status(target)) : !status(target) || !status(path);
  }

  /**
   * @param {any} owner
   * @param {string} ownerName
   * @param {string} name
   * @param {"sync" | "callback" | "promise"} style
   * @param {(this: any, ...args: any[]) => Effects} effects
   */
  #guard(owner, ownerName, name, style, effects) {
    intercept(this.#gate, owner, name, (real, self, args) => {
      const verdict = this.judge(`${ownerName}.${name}`, apply(effects, self, args));
      if (verdict === null) return apply(real, self, args);
      if (verdict !== DROPPED) return settle(style, args, verdict);
      if (name === "createWriteStream") return apply(real, self, [devNull]);
      if (!name.startsWith("open")) return settle(style, args, null);
      return apply(real, self, [devNull, "w", ...(style === "callback" ? args.slice(-1) : [])]);
    });
  }

  /** Node does not export the class of handles, so it is taken from the first one. */
  #guardHandles = (/** @type {fs.promises.FileHandle} */ handle) => {
    for (const name of this.#handlesGuarded ? [] : ["chmod", "chown", "utimes"]) {
      this.#guard(Object.getPrototypeOf(handle), "FileHandle", name, "promise", function () {
        return onDescriptor(this.fd);
      });
    }
    this.#handlesGuarded = true;
    return handle;
  };

  #guardDatabases() {
    // Loading it warns that it is experimental, which is no news about the test.
    const { emitWarning } = process;
    process.emitWarning = () => {};
    const sqlite = require("node:sqlite");
    process.emitWarning = emitWarning;
    sqlite.DatabaseSync = new Proxy(sqlite.DatabaseSync, {
      construct: (real, args, subclass) => {
        const [path, options] = args;
        const harmless = options?.readOnly || /^(file:)?:memory:|[?&]mode=(ro|memory)/.test(path);
        const verdict = harmless ? null : this.judge("new DatabaseSync", [["write to", path]]);
        if (verdict && verdict !== DROPPED) throw verdict;
        return construct(real, args, subclass);
      },
    });
  }
}

/**
 * Whether a writable folder permits this. The folders above it may be created on the way to it.
 * @param {string} folder
 * @param {Verb} verb
 * @param {string} target
 */
function opens(folder, verb, target) {
  return isWithin(target, folder) || (verb === "create" && isWithin(folder, target));
}

module.exports = { FileRules };
