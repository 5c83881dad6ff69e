// Keeps the test from starting programs, and from signalling processes that are not its own.
"use strict";

const childProcess = require("node:child_process");
const { basename } = require("node:path");
const threads = require("node:worker_threads");
const { callers } = require("../callers.js");
const { showCall } = require("./gate.js");
const { FRAMES, intercept, isRunnersCall } = require("./interception.js");

const { apply, construct } = Reflect;
const SIMPLE_COMMAND = /^ *([\w./+-]+)(?: [^;&|<>`$()\n]*)?$/;
/** Packages with native code run these to learn which C library the machine has. */
const PROBE = /^(which ldd|(\S*\/)?ldd --version|getconf GNU_LIBC_VERSION)$/;

class ProcessRules {
  #gate;
  #allowed;
  #children = new Set([process.pid]);
  /** The variables through which a new Node thread or process gets the guard. */
  #inheritance = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(NODE_OPTIONS$|EDGEWISE_)/.test(name)),
  );

  /**
   * @param {import("./gate.js").Gate} gate
   * @param {string[]} allowed
   */
  constructor(gate, allowed) {
    this.#gate = gate;
    this.#allowed = new Set(allowed);
  }

  install() {
    const gate = this.#gate;
    // Every asynchronous way ends in this method, the promisified ones too.
    intercept(gate, childProcess.ChildProcess.prototype, "spawn", (real, child, [options]) => {
      const isFork = Array.isArray(options.stdio) && options.stdio.includes("ipc");
      if (isFork && options.file === process.execPath) this.#fork(options);
      else this.#run("spawn", options.file, options.args.slice(1));
      const result = apply(real, child, [options]);
      this.#children.add(child.pid);
      return result;
    });
    for (const name of ["spawnSync", "execFileSync", "execSync", "exec", "execFile"]) {
      intercept(gate, childProcess, name, (real, self, args) => {
        const words = Array.isArray(args[1]) ? args[1].map(String) : [];
        const inShell =
          /^exec(Sync)?$/.test(name) || args.slice(1).some((options) => options?.shell);
        if (inShell) this.#run(name, "sh", ["-c", [args[0], ...words].join(" ")]);
        else this.#run(name, String(args[0]), words);
        return apply(real, self, args);
      });
    }
    intercept(gate, process, "execve", (real, self, args) => {
      this.#run("execve", String(args[0]), []);
      return apply(real, self, args);
    });
    intercept(gate, process, "kill", (real, self, args) => {
      this.#signal(Number(args[0]), args[1]);
      return apply(real, self, args);
    });
    Object.assign(threads, {
      Worker: new Proxy(threads.Worker, {
        construct: (real, [file, options], subclass) =>
          construct(real, [file, this.#threadOptions(options)], subclass),
      }),
    });
  }

  /**
   * @param {string} call
   * @param {string} path
   * @param {string[]} words
   */
  #run(call, path, words) {
    const inShell = /^(ba)?sh$/.test(basename(path)) && words.length === 2 && words[0] === "-c";
    const programs = [path, ...((inShell && SIMPLE_COMMAND.exec(words[1])?.slice(1)) || [])];
    const names = programs.map((program) => basename(program));
    if (this.#allows(...programs, ...names) || isRunnersCall()) return;
    if (PROBE.test(inShell ? words[1] : [path, ...words].join(" "))) return;
    const shown = showCall(`child_process.${call}`, ...(inShell ? [words[1]] : [path, words]));
    throw this.#gate.refuse(shown, "start a program", "run", names[names.length - 1]);
  }

  /**
   * A fork inherits the guard, so set-up may make one. A check would make thousands.
   * @param {{args: string[], envPairs: string[]}} options
   */
  #fork(options) {
    if (isRunnersCall()) return;
    if (this.#gate.checking && !this.#allows("fork")) {
      const shown = showCall("child_process.fork", options.args.slice(1));
      throw this.#gate.refuse(shown, "start a process", "run", "fork");
    }
    const variables = options.envPairs.map((pair) => pair.split(/=(.*)/s, 2));
    const inherited = Object.entries(this.#inherit(Object.fromEntries(variables)));
    options.envPairs = inherited.map(([name, value]) => `${name}=${value}`);
  }

  /** @param {threads.WorkerOptions | undefined} options */
  #threadOptions(options) {
    if (
      this.#gate.isLifted ||
      isRunnersCall() ||
      callers(FRAMES).find(Boolean)?.startsWith("node:")
    ) {
      return options;
    }
    const given = options?.env;
    const env = this.#inherit(typeof given === "object" ? given : process.env);
    return typeof given === "symbol" ? options : { ...options, env };
  }

  /** @param {Record<string, string | undefined>} variables */
  #inherit(variables) {
    this.#gate.listenToOthers();
    const ours = this.#inheritance.NODE_OPTIONS ?? "";
    const theirs = variables.NODE_OPTIONS ?? "";
    const options = theirs.includes(ours) ? theirs : `${ours} ${theirs}`;
    return { ...variables, ...this.#inheritance, NODE_OPTIONS: options };
  }

  /**
   * @param {number} target
   * @param {unknown} signal
   */
  #signal(target, signal = "SIGTERM") {
    const isOwn = this.#children.has(Math.abs(target)) && target !== -process.pid;
    if (signal === 0 || isOwn || this.#allows("kill") || isRunnersCall()) return;
    const effect = "signal a process that the test did not start";
    throw this.#gate.refuse(showCall("process.kill", target, `${signal}`), effect, "run", "kill");
  }

  /** @param {string[]} names */
  #allows(...names) {
    return ["*", ...names].some((name) => this.#allowed.has(name));
  }
}

module.exports = { ProcessRules };
