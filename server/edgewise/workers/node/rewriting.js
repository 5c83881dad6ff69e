"use strict";
// The text that a build runs in place of a file of the code under test.

const { createHash } = require("node:crypto");
const {
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} = require("node:fs");
const path = require("node:path");
const { threadId } = require("node:worker_threads");

/** @typedef {import("./types.d.ts").Configuration} Configuration */

/** @type {string | undefined} */
let rewriters;

/**
 * @param {string} text
 * @param {string} relativePath
 * @param {Pick<Configuration, "build" | "root" | "cache" | "parser">} configuration
 * @returns {string}
 */
function rewrite(text, relativePath, configuration) {
  const { build, root, cache, parser } = configuration;
  // The plain build changes nothing but the arguments of `fc.pre`.
  if (build === "plain" && !(/\bpre\b/.test(text) && /\bfc\b|fast-check/.test(text))) return text;
  if (/\.d(?:\.[^./]+)?\.[cm]?ts$/.test(relativePath)) return text;
  // One entry for each file, which a new version of its source replaces.
  const entry = path.join(cache, "rewritten", hash(root, relativePath, build));
  const stamp = hash(text, parser, (rewriters ??= describeRewriters()));
  try {
    const kept = readFileSync(entry, "utf8");
    if (kept.startsWith(stamp)) return kept.slice(stamp.length);
  } catch {
    // Not rewritten before.
  }
  const rewritten = require("./edges/builds.js").rewriteFor(build, text, relativePath, parser);
  try {
    const draft = `${entry}.${process.pid}.${threadId}`;
    mkdirSync(path.dirname(entry), { recursive: true });
    writeFileSync(draft, stamp + rewritten);
    renameSync(draft, entry);
  } catch {
    // A full or read-only disk makes the next start slower, and nothing worse.
  }
  return rewritten;
}

/** @param {string[]} parts */
const hash = (...parts) => createHash("sha1").update(parts.join("\0")).digest("hex");

/** Changes whenever any of the code that rewrites does. */
function describeRewriters() {
  const files = ["syntax", "edges", "tracing", "observation", "narration"].flatMap((folder) =>
    readdirSync(path.join(__dirname, folder)).map((name) => path.join(__dirname, folder, name)),
  );
  return hash(...files.map((file) => `${file} ${statSync(file).ctimeMs}`));
}

module.exports = { rewrite };
