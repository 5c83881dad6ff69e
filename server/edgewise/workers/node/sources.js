"use strict";
// The code under test: which files it is, and the text that the runner gets for each.

const fs = require("node:fs");
const path = require("node:path");
const { sourceDigest } = require("./digests.js");

const { appendFileSync, existsSync, readFileSync } = fs;
const realpath = fs.realpathSync.native;
const LONGEST_LINE = 300;
const SOURCE = /(?<!\.d|\.config)\.([cm]?[jt]s|[jt]sx)$/;
const FOREIGN = /(^|[\\/])(node_modules|\.[^\\/.][^\\/]*)([\\/]|$)/;

class Sources {
  /**
   * @param {import("./types").Configuration} configuration
   * @param {import("./types").Guard} guard
   */
  constructor(configuration, guard) {
    this.configuration = configuration;
    this.guard = guard;
    this.covered = configuration.cover.map((name) => path.join("/node_modules", name, "/"));
    /** @type {Record<string, string> | undefined} Unsaved text by real path. */
    this.buffers = undefined;
    /** @type {Map<string, boolean>} */
    this.judged = new Map();
    /** @type {Map<string, { line: number, text: string }[]>} */
    this.lines = new Map();
  }

  /** @param {string} file An absolute path. */
  isUnderTest(file) {
    let answer = this.judged.get(file);
    if (answer === undefined) {
      answer = SOURCE.test(file) && existsSync(file) && this.holds(realpath(file));
      this.judged.set(file, answer);
    }
    return answer;
  }

  /** @param {string} file A real path. */
  holds(file) {
    if (file.startsWith(__dirname)) return false;
    const below = (/** @type {string} */ folder) =>
      file.slice(file.lastIndexOf(folder) + folder.length);
    if (this.covered.some((each) => file.includes(each) && !FOREIGN.test(below(each)))) return true;
    return (
      this.isInWorkspace(file) && !FOREIGN.test(path.relative(this.configuration.workspace, file))
    );
  }

  /** @param {string} file */
  isInWorkspace(file) {
    return file.startsWith(path.join(this.configuration.workspace, "/"));
  }

  /** As the core names it. @param {string} file */
  relative(file) {
    return path.relative(this.configuration.root, realpath(file)).split(path.sep).join("/");
  }

  /** What the user sees: the unsaved text, or else the file's. @param {string} file */
  text(file) {
    const real = realpath(file);
    return this.unsaved(real === this.configuration.file)[real] ?? readFileSync(real, "utf8");
  }

  /**
   * A worker that stands by has none yet. It waits for them when it comes to the test's own file.
   * @param {boolean} waits
   * @returns {Record<string, string>}
   */
  unsaved(waits) {
    if (this.buffers) return this.buffers;
    const { address, folder } = this.configuration;
    const file = path.join(folder, "buffers.json");
    if (!existsSync(file)) {
      if (!waits || !address) return {};
      const channel = this.guard.lifted(() => new (require("./channel.js").Channel)(address));
      channel.send({ waiting: true });
      this.warmUp();
      channel.receive();
      channel.release();
    }
    return (this.buffers = JSON.parse(readFileSync(file, "utf8")));
  }

  /** An edited file is never in the cache, so the rewriter will be needed. */
  warmUp() {
    const { build, file, parser } = this.configuration;
    require("./rewriting.js");
    if (build === "plain") return;
    require("./edges/builds.js").rewriteFor(build, readFileSync(file, "utf8"), file, parser);
  }

  /** What the runner gets. @param {string} file */
  serve(file) {
    const { configuration } = this;
    const [text, name] = [this.text(file), this.relative(file)];
    const note = `${JSON.stringify([name, sourceDigest(text)])}\n`;
    return this.guard.lifted(() => {
      appendFileSync(path.join(configuration.folder, "served"), note);
      return require("./rewriting.js").rewrite(text, name, configuration);
    });
  }

  /** The digest of each file that any process of this worker has been served. */
  served() {
    const file = path.join(this.configuration.folder, "served");
    const notes = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    return Object.fromEntries(notes.map((note) => JSON.parse(note)));
  }

  /**
   * The editor's number for a line, and its text.
   * @param {string} file
   * @param {number} line As a stack counts it, which also ends one at U+2028 and U+2029.
   */
  line(file, line) {
    if (!this.lines.has(file)) {
      const lines = this.text(file)
        .split(require("./syntax/positions.js").LINE_BREAK)
        .flatMap((text, index) => {
          const shown = { line: index + 1, text: text.trim().slice(0, LONGEST_LINE) };
          return text.split(/[\u2028\u2029]/).map(() => shown);
        });
      this.lines.set(file, lines);
    }
    return this.lines.get(file)?.[line - 1] ?? { line, text: "" };
  }
}

module.exports = { Sources };
