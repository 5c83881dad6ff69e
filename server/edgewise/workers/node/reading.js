"use strict";
// Every runner and loader reads source through fs.readFile*, so that is where it is replaced.

const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { callers } = require("./callers.js");

/**
 * @param {(file: string) => (() => string) | undefined} replacer For a file that is replaced, what
 *   gives its text.
 * @param {(file: string) => boolean} readsData Whether code in that file wants what is on disk.
 */
function replaceReads(replacer, readsData) {
  let replacing = false;

  /** @param {any} target @param {any} options */
  function replacement(target, options) {
    const file = replacing ? undefined : pathOf(target);
    const replace = file && replacer(file);
    if (!replace) return undefined;
    const caller = callers(8).find((each) => !/^node:(fs|internal\/(fs|util))/.test(each));
    if (caller && readsData(pathOf(caller) ?? "")) return undefined;
    replacing = true;
    try {
      const bytes = Buffer.from(replace());
      const encoding = typeof options === "string" ? options : options?.encoding;
      return encoding ? bytes.toString(encoding) : bytes;
    } finally {
      replacing = false;
    }
  }

  /** @type {(owner: any, name: string, deliver: (content: unknown, args: any[]) => unknown) => void} */
  const wrap = (owner, name, deliver) => {
    owner[name] = new Proxy(owner[name], {
      apply(read, self, args) {
        const content = replacement(args[0], args[1]);
        return content === undefined ? Reflect.apply(read, self, args) : deliver(content, args);
      },
    });
  };
  wrap(fs, "readFileSync", (content) => content);
  wrap(fs, "readFile", (content, args) => process.nextTick(args.at(-1), null, content));
  wrap(fs.promises, "readFile", async (content) => content);
  syncBuiltinESMExports();
}

/** @param {any} target */
function pathOf(target) {
  if (typeof target === "string" && !target.startsWith("file:")) return resolve(target);
  return String(target?.href ?? target).startsWith("file:") ? fileURLToPath(target) : undefined;
}

module.exports = { replaceReads };
