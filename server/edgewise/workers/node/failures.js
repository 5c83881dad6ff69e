"use strict";
// What was thrown and where, read from its stack so that every build agrees.

const { fileURLToPath } = require("node:url");
const { inspect, stripVTControlCharacters } = require("node:util");
const { BadReturn, ReturnedFalse } = require("./adapter/property.js");

const MOST_FRAMES = 40;
const LONGEST_MESSAGE = 4000;
const FRAME = /^\s+at (?:async )?(?:(.*?) \()?((?:file:\/\/|\/|[A-Za-z]:\\).*?):(\d+):(\d+)\)?$/;
const FRAMEWORK =
  /[\\/]node_modules[\\/](@?(fast-check|vitest|jest)[^\\/]*|mocha|expect|chai|tinyspy|tinypool)[\\/]/;
const STORED_SNAPSHOT = /\.(snapshot|(to\w*Match|match)(File|ing)?Snapshot)\(/;

/** @typedef {{ path: string, line: number, function: string }} Place */

class Failures {
  /**
   * @param {import("./sources.js").Sources} sources
   * @param {import("./types").RunningTest} test
   */
  constructor(sources, test) {
    this.sources = sources;
    this.test = test;
  }

  /** The error's name and the deepest place in the code under test that it passed. */
  key(/** @type {unknown} */ error) {
    // An overflow strikes wherever the stack ends.
    const place = !isOverflow(error) && this.places(error).find((each) => this.isOwn(each));
    return `${nameOf(error)} ${place ? `${this.sources.relative(place.path)}:${place.line}` : ""}`;
  }

  describe(/** @type {unknown} */ error) {
    const frames = this.places(error).map((place) => {
      if (!this.isOwn(place)) return { ...place, text: "" };
      const { sources } = this;
      return {
        ...place,
        path: sources.relative(place.path),
        ...sources.line(place.path, place.line),
      };
    });
    frames.splice(MOST_FRAMES / 2, frames.length - MOST_FRAMES);
    return {
      key: this.key(error),
      exception: nameOf(error),
      message: messageOf(error),
      frames: frames.reverse(),
      overflow: isOverflow(error),
    };
  }

  /** As Node prints it, without the frames of Edgewise and the test framework. */
  traceback(/** @type {any} */ error, depth = 0) {
    const { exception, message, frames } = this.describe(error);
    const lines = frames.reverse().map((frame) => {
      const source = frame.text && `\n      ${frame.text}`;
      return `    at ${frame.function} (${frame.path}:${frame.line})${source}\n`;
    });
    const cause = read(error, "cause");
    /** @type {string} */
    const caused = cause && depth < 5 ? `Caused by ${this.traceback(cause, depth + 1)}` : "";
    return `${exception}: ${message}\n${lines.join("")}${caused}`;
  }

  /** Whether it is a difference from a snapshot file, which has one entry for each call. */
  isStoredSnapshot(/** @type {unknown} */ error) {
    if (!/snapshot/i.test(String(read(error, "stack")))) return false;
    const place = this.places(error).find((each) => this.isOwn(each));
    return Boolean(place && STORED_SNAPSHOT.test(this.sources.line(place.path, place.line).text));
  }

  /** @param {Place} place */
  isOwn(place) {
    return this.sources.isUnderTest(place.path);
  }

  /** Innermost first. @returns {Place[]} */
  places(/** @type {unknown} */ error) {
    const stack = read(error, "stack");
    if (typeof stack !== "string" || error instanceof BadReturn || error instanceof ReturnedFalse) {
      return [];
    }
    const places = [];
    for (const text of stack.replace(String(read(error, "message")), "").split("\n")) {
      const [, name = "<anonymous>", file, line, column] = FRAME.exec(text) ?? [];
      if (!file) continue;
      const path = file.startsWith("file:") ? fileURLToPath(file) : file;
      if (path.startsWith(__dirname) || FRAMEWORK.test(path)) continue;
      places.push({ path, line: this.test.sourceLine(path, +line, +column), function: name });
    }
    return places;
  }
}

/** Anything can be thrown, and its getters can throw too. @type {(e: any, key: string) => any} */
function read(error, key) {
  try {
    return error?.[key];
  } catch {
    return undefined;
  }
}

/** @param {unknown} error */
function isOverflow(error) {
  return read(error, "message") === "Maximum call stack size exceeded";
}

/** Earlier executions may have used them up. @param {unknown} error */
function hasNoDescriptors(error) {
  return read(error, "code") === "EMFILE";
}

/** @param {unknown} error */
function nameOf(error) {
  if (error instanceof BadReturn) return "BadReturn";
  const name = read(error, "name");
  if (typeof name !== "string" || typeof read(error, "message") !== "string") return "Thrown";
  const type = read(read(error, "constructor"), "name");
  // A subclass of Error has the name "Error" unless it sets one.
  const isTelling = name === "Error" && /^\w+$/.test(type) && !(error instanceof ReturnedFalse);
  return isTelling && type !== "JestAssertionError" ? type : name;
}

/** @param {unknown} error */
function messageOf(error) {
  const message = read(error, "message");
  const text = typeof message === "string" ? message : inspect(error, { customInspect: false });
  return stripVTControlCharacters(text.slice(0, LONGEST_MESSAGE)).trimEnd();
}

module.exports = { Failures, hasNoDescriptors };
