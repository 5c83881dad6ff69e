// Which file a path really names.
"use strict";

const { lstatSync, readlinkSync, realpathSync } = require("node:fs");
const { homedir } = require("node:os");
const { basename, dirname, isAbsolute, join, resolve, sep } = require("node:path");
const { fileURLToPath } = require("node:url");

const realpath = realpathSync.native;
const MOST_LINKS = 40;

/**
 * A path argument as text. Null for a descriptor, or for what Node itself will reject.
 * @param {any} given
 * @returns {string | null}
 */
function pathText(given) {
  let text = null;
  if (typeof given === "string") text = given;
  else if (ArrayBuffer.isView(given)) text = Buffer.from(/** @type {any} */ (given)).toString();
  else if (given?.protocol === "file:" && given.href) text = fileURLToPath(given.href);
  return text && !text.includes("\0") ? text : null;
}

/**
 * With every symlink followed, whether or not anything is there yet.
 * @param {string} path
 * @returns {string}
 */
function targetOf(path, links = 0) {
  try {
    return realpath(path);
  } catch {
    const parent = dirname(path);
    if (parent === path) return path;
    const folder = targetOf(parent, links);
    const entry = join(folder, basename(path));
    if (links > MOST_LINKS || !status(entry)?.isSymbolicLink()) return entry;
    const link = readlinkSync(entry);
    return targetOf(isAbsolute(link) ? link : folder + sep + link, links + 1);
  }
}

/**
 * The directory entry that a path names: a symlink itself, not what it points to.
 * @param {string} path
 */
function entryOf(path) {
  const name = basename(path);
  if (name === "." || name === ".." || /[\\/]$/.test(path)) return targetOf(path);
  return join(targetOf(dirname(path)), name);
}

/** @param {string} path */
function status(path) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * @param {string} path
 * @param {string} folder
 */
function isWithin(path, folder) {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/**
 * A path from the settings.
 * @param {string} root
 * @param {string} path
 */
function fromRoot(root, path) {
  return targetOf(resolve(root, path.replace(/^~(?=$|[\\/])/, homedir)));
}

module.exports = { entryOf, fromRoot, isWithin, pathText, status, targetOf };
