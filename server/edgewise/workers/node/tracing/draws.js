"use strict";
// Draws as usual, and gives a shadow to what each of fast-check's arbitraries makes.

const { Cursor } = require("../adapter/cursor.js");
const { Draws } = require("../adapter/draws.js");
const { encodeChoice } = require("../choices.js");
const { Call } = require("./calls.js");
const { field, isInvolved, keep, ownKeys, peek } = require("./heap.js");
const { copyDeeply } = require("./models/collections.js");
const { setTime } = require("./models/dates.js");
const { nameOf } = require("./models/index.js");
const { fill, takeFrom } = require("./models/items.js");
const { lookUp } = require("./models/lookups.js");
const { remake } = require("./remaking.js");
const { Recording } = require("./recording.js");
const {
  NOTHING,
  attempt,
  derived,
  float,
  integer,
  isObject,
  isScalar,
  of,
  plain,
  run,
  term,
} = require("./shadows.js");

const MAX_VARIABLES = 400;
const MAX_FIELDS = 16;
const SPARE_ITEMS = 8;
const TEXT_NOTE = "z3 tries one length at a time";
const SHAPE_NOTE = "its shape stays as drawn, except for lengths that the code asks for";

/** @typedef {import("./shadows.js").Shadow} Shadow */
/** @typedef {import("../generation/limits.js").Limit} Limit */
/** @typedef {{shadow: Shadow, start: number, end: number, loss: string | null, filtered: boolean}} Made */

/** @param {any} bound */
const encoded = (bound) => (bound === null ? null : encodeChoice(BigInt(bound)));

class ShadowDraws extends Draws {
  /** @type {Made[]} What the arbitrary that is now generating has been given by those inside it. */
  made = [];
  /** @type {Made[]} The property's arguments. */
  outermost = [];
  /** A rejected value has left terms behind, whose choices are gone. */
  rewound = false;
  /** @type {Map<number, import("./recording.js").Term>} By position. */
  #variables = new Map();
  /** @type {Set<number>} */
  #modelled = new Set();
  /** @type {{description: Record<string, any>, element: any}[]} */
  #lengths = [];
  #depth = 0;

  /** @type {Draws["make"]} */
  make(kind, arbitrary, maker, cursor) {
    if (!Recording.active || this.shrinks.length) return super.make(kind, arbitrary, maker, cursor);
    const [siblings, start, lastLoss] = [this.made, this.values.length, run().lastLoss];
    const [call, recording] = [new Call("generator", kind), run()];
    /** @type {Made[]} */
    const inner = (this.made = []);
    call.resolve = () => (call.args = inner.slice(-1).map((each) => each.shadow));
    [Call.current, recording.lastLoss] = [call, null];
    this.#depth++;
    try {
      const generated = super.make(kind, arbitrary, maker, cursor);
      const value = generated.value_;
      [recording.site, recording.inPrecondition] = ["generator:0:0", true];
      const shadow = attempt(kind === "map" ? ".map" : `fc.${kind}`, () => {
        if (kind === "map")
          return this.#mapped(value, arbitrary, call, inner[inner.length - 1].shadow);
        if (kind === "tuple" || kind === "array")
          return this.#listed(value, arbitrary, start, inner);
        return inner.at(-1)?.shadow ?? this.#leaf(kind, value, arbitrary, cursor.at);
      });
      const filtered = kind === "filter" || inner.some((each) => each.filtered);
      siblings.push({
        shadow: of(shadow, value),
        start,
        end: this.values.length,
        loss: recording.lastLoss,
        filtered,
      });
      if (this.#depth === 1 && !this.outermost.length) this.outermost = inner;
      return generated;
    } finally {
      this.#depth--;
      [this.made, Call.current] = [siblings, call.parent];
      recording.lastLoss ??= lastLoss;
    }
  }

  /** @type {Draws["rewind"]} */
  rewind(length) {
    this.rewound = true;
    super.rewind(length);
  }

  /** @param {number} position @param {Record<string, unknown>} description */
  #variable(position, description) {
    this.#modelled.add(position);
    if (!this.#variables.has(position))
      this.#variables.set(position, run().variable({ position, ...description }));
    return /** @type {import("./recording.js").Term} */ (this.#variables.get(position));
  }

  /** @param {string} kind @param {any} value @param {any} arbitrary @param {number} position */
  #leaf(kind, value, arbitrary, position) {
    /** @type {Shadow[]} */
    const given = run().notes.get(arbitrary)?.args ?? [];
    if (kind === "constant" && arbitrary.values.length === 1) return given[0];
    if (run().variables.length >= MAX_VARIABLES) return void (run().truncated = true);
    const limit = this.limits[position];
    if (kind === "boolean") return derived(value, this.#variable(position, { kind }));
    if (kind === "string") return this.#text(value, position, limit);
    if (kind === "float") {
      const [low, high] = [limit.low, limit.high].map(encodeChoice);
      const variable = this.#variable(position, { kind, low, high, allow_nan: limit.allowsNaN });
      return limit.allowsNaN
        ? float(value, variable)
        : float(value, variable, limit.low, limit.high);
    }
    const number = this.#integer(
      position,
      limit,
      kind === "constant" ? NOTHING : (given[0] ?? NOTHING),
    );
    if (kind === "date") return setTime(value, number);
    if (kind !== "constant") return number;
    /** @type {Shadow[]} */
    const options = arbitrary.values.map((/** @type {unknown} */ each, /** @type {number} */ at) =>
      of(given[at], each),
    );
    const among = (/** @type {Shadow[]} */ values) =>
      lookUp(
        number,
        values.map((each, at) => [plain(at), each]),
      );
    if (!isObject(value)) return among(options);
    // Objects that are alike, such as the rows of a table, are followed field by field.
    for (const key of ownKeys(value).slice(0, MAX_FIELDS)) {
      const column = options.map((option) => plain(peek(option.value, key)));
      if (column.every((each) => isScalar(each.value))) keep(value, key, among(column));
    }
  }

  /** @param {string} value @param {number} position @param {Limit} limit */
  #text(value, position, { low, high, alphabet }) {
    const ranges = alphabet?.ranges ?? [];
    const variable = this.#variable(position, {
      kind: "string",
      low: encoded(low),
      high: encoded(high),
      alphabet: ranges,
    });
    const isNarrow = ranges.every(([, last]) => last <= 0xffff);
    if (isNarrow) return Object.assign(derived(value, variable), { high });
    run().hasPairs = true;
    return derived(value, term("encode_utf16", variable));
  }

  /**
   * Bounds that earlier draws gave move with those draws.
   * @param {number} position
   * @param {Limit} limit
   * @param {Shadow} options
   */
  #integer(position, limit, options) {
    const bounds = options.live
      ? [NOTHING, options]
      : [field(options.value, "min"), field(options.value, "max")];
    const [least, most] = [limit.low, limit.high].map((end, at) => of(bounds[at], end));
    const [low, high] = [least.low, most.high];
    const widest = (/** @type {Shadow} */ bound, /** @type {number} */ end) =>
      encoded(!bound.live ? bound.value : Number.isFinite(end) ? end : null);
    const variable = this.#variable(position, {
      kind: "integer",
      low: widest(least, low),
      high: widest(most, high),
    });
    if (least.live) run().domain.push(term("le", least, variable).index);
    if (most.live) run().domain.push(term("le", variable, most).index);
    return integer(/** @type {number} */ (this.values[position]), variable, low, high);
  }

  /** @param {unknown} value @param {any} arbitrary @param {Call} call @param {Shadow} source */
  #mapped(value, arbitrary, call, source) {
    const returned = call.returns.findLast((each) => Object.is(each.value, value));
    if (returned || !isInvolved(source)) return returned;
    const remade = of(remake(value, source, arbitrary.mapper, call.returns.length > 0), value);
    if (!isInvolved(remade)) run().lose(nameOf(arbitrary.mapper, undefined) || ".map");
    return remade;
  }

  /** @param {any[]} value @param {any} arbitrary @param {number} start @param {Made[]} inner */
  #listed(value, arbitrary, start, inner) {
    const pool = inner.map((each) => each.shadow);
    fill(
      value,
      value.map((item) => takeFrom(pool, item)),
    );
    const end = this.values.length - 1;
    const isVariable = arbitrary.minLength < arbitrary.maxGeneratedLength && end >= start;
    if (!isVariable || inner.length !== value.length || this.limits[end].flavor !== "more") return;
    const [low, high] = [arbitrary.minLength, arbitrary.maxGeneratedLength];
    const items = inner.map((each) => each.start - 1);
    const description = {
      kind: "length",
      position: end,
      low: encoded(low),
      high: encoded(high),
      items,
    };
    for (const position of [...items, end]) this.#modelled.add(position);
    this.#lengths.push({ description, element: arbitrary.arb });
    keep(value, "length", integer(value.length, run().variable(description), low, high));
  }

  /**
   * The shadows of the check's arguments.
   * @param {unknown[]} args
   */
  shadowsOf(args) {
    // The check gets a clone of a value that holds, say, an `fc.context()`.
    return args.map((value, index) => {
      const made = this.outermost[index]?.shadow ?? NOTHING;
      const isClone = made.value !== value && isInvolved(made);
      return of(isClone ? attempt("fc.cloneMethod", () => copyDeeply(made, value)) : made, value);
    });
  }

  /** How well each argument's model fits its generator. */
  fits() {
    return this.outermost.map(({ start, end, loss, filtered }) => {
      const free = this.limits
        .slice(start, end)
        .flatMap(({ kind }, at) => (kind === "forced" ? [] : [start + at]));
      const modelled = free.filter((position) => this.#modelled.has(position));
      if (loss)
        return {
          fit: filtered && modelled.length ? "wider" : "unsupported",
          note: `${loss} runs concretely`,
        };
      if (free.length && !modelled.length)
        return { fit: "unsupported", note: "no value that it drew has a model" };
      const hasLength = free.some((position) => this.limits[position].flavor === "more");
      if (modelled.length < free.length || hasLength) return { fit: "narrower", note: SHAPE_NOTE };
      const hasText = free.some((position) => this.limits[position].kind === "string");
      return hasText ? { fit: "narrower", note: TEXT_NOTE } : { fit: "exact", note: "" };
    });
  }

  /**
   * Gives each collection some items to grow by.
   * @param {import("../generation/generator.js").Generator} generator
   */
  drawSpares(generator) {
    /** @type {Map<unknown, string[][]>} */
    const known = new Map();
    for (const { description, element } of this.#lengths) {
      const spares = known.get(element) ?? [];
      known.set(element, (description.spares = spares));
      while (spares.length < SPARE_ITEMS) {
        const draws = new Draws([], generator);
        generator.restyle(true);
        element.generate(new Cursor(draws, -1));
        spares.push(["b1", ...draws.input().choices]);
      }
    }
  }
}

module.exports = { ShadowDraws };
