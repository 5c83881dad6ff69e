"use strict";
// Goes through a test file in the order in which it would run, into the helpers that it calls,
// and notes each property on the way.

const {
  bare,
  children,
  isCall,
  isFunction,
  isMember,
  keyName,
  stringValue,
} = require("../syntax/walk.js");
const { callable, isOwnFunction } = require("./meanings.js");
const words = require("./vocabulary.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./meanings.js").Meaning} Meaning */
/** @typedef {import("./meanings.js").Scope} Scope */

/**
 * @typedef {object} Block A test or a group of tests.
 * @property {string} label Its title, or the source that computes it.
 * @property {string | null} title Null if it is computed.
 * @property {"test" | "group" | "hook"} role
 * @property {Node} call The call in the test file that defines it, perhaps through a helper.
 */

/**
 * @typedef {object} Situation
 * @property {Block[]} blocks Outermost first.
 * @property {string | null} skipped Why the test does not run as usual.
 * @property {boolean} caught Whether a failure here would be expected.
 * @property {boolean} once Whether this point is surely passed exactly once.
 * @property {Node | null} site The test file's call of the helper that this point is in.
 */

/**
 * @typedef {object} Particulars
 * @property {"assert" | "check" | "prop" | "draws"} kind
 * @property {Node} call The call that takes its parameters.
 * @property {Scope} scope Where that call stands.
 * @property {boolean} [unawaited] Whether its test drops the promise that the call returns.
 */

/** @typedef {Situation & Particulars} Finding */

const BRANCHING = /^(If|For\w*|While|DoWhile|Switch)Statement$|^(Conditional|Logical)Expr|^Catch/;
const UNVISITED = /^Import|^Class|Literal$|^Identifier$/;
const MOST_CALLS_FOLLOWED = 50_000;

class Tour {
  /** @type {Finding[]} */
  findings = [];
  /** @type {Block[][]} Every test that runs, with its groups. */
  tests = [];
  /** Whether something in the file changes which other tests run, or how they count. */
  isUnsettled = false;
  #home;
  #callsFollowed = 0;
  /** @type {Set<Node>} */
  #active = new Set();
  /** @type {Set<Node>} Functions that led to no property when they were given no function. */
  #barren = new Set();
  /** @type {Map<Node, number>} */
  #entries = new Map();
  /** @type {Set<Node>} Expressions whose value is not used. */
  #statements = new Set();

  /** @param {import("./modules.js").Module} home */
  constructor(home) {
    this.#home = home;
    const start = { blocks: [], skipped: null, caught: false, once: true, site: null };
    for (const statement of home.file.tree.body) this.#visit(statement, home.scope, start);
  }

  /**
   * @param {Node} node
   * @param {Scope} scope
   * @param {Situation} at
   */
  #visit(node, scope, at) {
    const { type } = node;
    if (UNVISITED.test(type) && type !== "TemplateLiteral") return;
    if (isCall(node)) return this.#call(node, scope, at);
    if (isFunction(node)) return;
    if (type === "ExpressionStatement") this.#statements.add(bare(node.expression));
    if (type === "ReturnStatement" && node.argument) return this.#result(node.argument, scope, at);
    if (type === "BlockStatement") scope = scope.withBlock(node.body);
    else if (BRANCHING.test(type)) at = { ...at, once: false };
    if (type.startsWith("For")) scope = scope.withBlock([node.left ?? node.init].filter(Boolean));
    const isCaught = type === "TryStatement" && node.handler && words.swallows(node.handler.body);
    for (const child of children(node)) {
      this.#visit(child, scope, isCaught && child === node.block ? { ...at, caught: true } : at);
    }
    const executor = type === "NewExpression" && node.arguments[0] && bare(node.arguments[0]);
    if (executor && isFunction(executor)) {
      this.#enter({ node: executor, scope }, [], { ...at, once: false });
    }
  }

  /**
   * A helper that returns a function has made a test's body, or a callback.
   * @param {Node} expression
   * @param {Scope} scope
   * @param {Situation} at
   */
  #result(expression, scope, at) {
    const node = bare(expression);
    if (isFunction(node)) this.#enter({ node, scope }, [], at);
    else this.#visit(node, scope, at);
  }

  /**
   * @param {Node} call
   * @param {Scope} scope
   * @param {Situation} at
   */
  #call(call, scope, at) {
    const callee = callable(scope.meaning(call.callee));
    const kind = words.runnerOfProperty(call, callee, scope);
    if (kind) {
      const isDropped = at.blocks.at(-1)?.role === "test" && this.#statements.has(call);
      const given = isDropped && call.arguments[0] && scope.meaning(call.arguments[0]);
      const unawaited = Boolean(given && given.names?.includes("asyncProperty"));
      return void this.findings.push({ ...at, kind, call, scope, unawaited });
    }
    const args = call.arguments.map((/** @type {Node} */ each) => scope.meaning(each));
    const definer = words.definerOf(callee) ?? this.#subtest(call, args, at);
    const isInTest = at.blocks.some(({ role }) => role === "test");
    if (definer && (definer.role === "hook" ? !isInTest : call.arguments.length > 1)) {
      return this.#define(definer, call, callee, args, scope, at);
    }
    if (words.expectsFailure(call)) at = { ...at, caught: true };
    this.#visit(call.callee, scope, at);
    for (const argument of call.arguments) this.#visit(argument, scope, at);

    let callbacks = args.filter(isOwnFunction);
    if (isOwnFunction(callee)) {
      const entries = () => callbacks.map((/** @type {any} */ f) => this.#entries.get(f.node));
      const before = entries();
      this.#follow(callee, args, { ...at, once: false, site: at.site ?? call }, callbacks.length);
      const after = entries();
      callbacks = callbacks.filter((/** @type {any} */ _, /** @type {number} */ index) => {
        return after[index] === before[index];
      });
    }
    // A title and a function, outside any test, go to some wrapper round the runner's own.
    const isTitled = callbacks.length > 0 && stringValue(args[0].node) !== null;
    if (isTitled && !isInTest) {
      const block = { ...this.#block("test", call, args[0], scope, at), title: null };
      at = { ...at, blocks: [...at.blocks, block] };
    }
    for (const callback of callbacks) this.#enter(callback, [], { ...at, once: false });
  }

  /**
   * node:test gives each test a context, whose `test` method defines another inside it.
   * @param {Node} call
   * @param {Meaning[]} args
   * @param {Situation} at
   * @returns {import("./vocabulary.js").Definer | null}
   */
  #subtest(call, args, at) {
    const isMethod = isMember(bare(call.callee)) && keyName(bare(call.callee)) === "test";
    const fits = isMethod && at.blocks.length > 0 && args.some(isOwnFunction);
    return fits ? { role: "test", modifiers: [] } : null;
  }

  /**
   * @param {import("./vocabulary.js").Definer} definer
   * @param {Node} call
   * @param {Meaning} callee
   * @param {Meaning[]} args
   * @param {Scope} scope
   * @param {Situation} outer
   */
  #define({ role, modifiers }, call, callee, args, scope, outer) {
    const block = this.#block(role, call, args[0] ?? {}, scope, outer);
    if (modifiers.includes("each") || modifiers.includes("for")) block.title = null;
    const reason = words.reasonToSkip(modifiers, callee, args);
    const at = {
      blocks: [...outer.blocks, block],
      skipped: outer.skipped ?? reason ?? null,
      caught: false,
      once: outer.once && reason !== undefined,
      site: block.call === call ? null : outer.site,
    };
    if (role === "test" && !at.skipped) this.tests.push(at.blocks);
    this.isUnsettled ||= modifiers.includes("only");
    const bodies = args.slice(role === "hook" ? 0 : 1).filter(isOwnFunction);
    if (modifiers.includes("prop")) {
      this.findings.push({ ...at, kind: "prop", call: callee.calls?.prop ?? call, scope });
    } else if (bodies[0]?.node && words.drawsValues(callee, bodies[0].node)) {
      this.findings.push({ ...at, kind: "draws", call, scope });
    } else {
      for (const argument of call.arguments) this.#visit(argument, scope, at);
      for (const body of bodies) this.#enter(body, [], at);
    }
  }

  /**
   * @param {Block["role"]} role
   * @param {Node} call
   * @param {Meaning} given
   * @param {Scope} scope
   * @param {Situation} at
   * @returns {Block}
   */
  #block(role, call, given, scope, at) {
    const title = stringValue(given.node);
    const written = call.arguments[0] ?? call;
    const { start, end } = given.node?.type === "TemplateLiteral" ? given.node : written;
    const { text } = (given.node?.type === "TemplateLiteral" ? (given.scope ?? scope) : scope)
      .module.file;
    const source = text.slice(start, end).replace(/^`(.*)`$/s, "$1");
    const isInPlace = scope.module === this.#home && (!at.site || stringValue(written) !== null);
    const label = title ?? source.replace(/\s+/g, " ");
    return {
      role,
      title,
      label,
      call: isInPlace ? call : (at.site ?? at.blocks.at(-1)?.call ?? call),
    };
  }

  /**
   * @param {Meaning} helper
   * @param {Meaning[]} args
   * @param {Situation} at
   * @param {number} callbacks
   */
  #follow(helper, args, at, callbacks) {
    const node = /** @type {Node} */ (helper.node);
    if (this.#barren.has(node) && !callbacks) return;
    if (++this.#callsFollowed > MOST_CALLS_FOLLOWED) return void (this.isUnsettled = true);
    const [found, isRecursive] = [this.findings.length, this.#active.has(node)];
    this.#enter(helper, args, at);
    if (this.findings.length === found && !isRecursive) this.#barren.add(node);
  }

  /**
   * @param {Meaning} meaning
   * @param {Meaning[]} args
   * @param {Situation} at
   */
  #enter(meaning, args, at) {
    const { node, scope } = /** @type {Required<Meaning>} */ (meaning);
    this.#entries.set(node, (this.#entries.get(node) ?? 0) + 1);
    if (this.#active.has(node)) return;
    this.#active.add(node);
    this.#result(node.body, scope.withParameters(node.params, args), at);
    this.#active.delete(node);
  }
}

module.exports = { Tour };
