"use strict";
// How the values that JavaScript has literals or plain constructors for are written.

const { Buffer } = require("node:buffer");
const { types } = require("node:util");

const { getTime, toISOString } = Date.prototype;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** What an editor would hide, reorder, normalise or take for a line break. */
const UNPRINTABLE = /(?! )[\p{C}\p{Z}\p{M}]/gu;
const LONGEST_LITERAL_WITH_HOLES = 40;

/**
 * What kind of plain container a value is, from whichever realm.
 * @param {object} value
 * @returns {"Object" | "Array" | "Map" | "Set" | "Date" | "TypedArray" | null}
 */
function containerKind(value) {
  if (types.isProxy(value) || types.isModuleNamespaceObject(value)) return null;
  if (types.isTypedArray(value)) return "TypedArray";
  let ancestors = 0;
  for (let each = Object.getPrototypeOf(value); each !== null; each = Object.getPrototypeOf(each))
    ancestors++;
  if (ancestors > 2) return null;
  if (Array.isArray(value)) return "Array";
  if (types.isMap(value)) return "Map";
  if (types.isSet(value)) return "Set";
  if (types.isDate(value)) return "Date";
  return ancestors < 2 ? "Object" : null;
}

/** @param {string} text */
function quote(text) {
  return JSON.stringify(text).replace(UNPRINTABLE, (character) => {
    const digits = Number(character.codePointAt(0)).toString(16).padStart(4, "0");
    return digits.length > 4 ? `\\u{${digits}}` : `\\u${digits}`;
  });
}

/**
 * The keys that are data. fast-check keeps its own methods under symbols.
 * @param {object} value
 */
function keysOf(value) {
  return Reflect.ownKeys(value).filter(
    (key) =>
      Object.prototype.propertyIsEnumerable.call(value, key) &&
      !(typeof key === "symbol" && key.description?.startsWith("fast-check/")),
  );
}

/** @type {(value: any) => string} */
function className(value) {
  return String(Object.getPrototypeOf(value)?.constructor?.name || "Object");
}

class Writer {
  /** @type {(value: any) => string} */
  write(value) {
    switch (typeof value) {
      case "string":
        return quote(value);
      case "number":
        return Object.is(value, -0) ? "-0" : String(value);
      case "bigint":
        return `${value}n`;
      case "symbol": {
        const key = Symbol.keyFor(value);
        return key === undefined ? this.other(value) : `Symbol.for(${quote(key)})`;
      }
      case "function":
        return this.other(value);
      case "object":
        return value === null ? "null" : this.object(value);
      default:
        return String(value);
    }
  }

  /** @type {(value: any) => string} */
  object(value) {
    switch (containerKind(value)) {
      case "Array":
        return this.#array(value);
      case "Object":
        if (Object.getPrototypeOf(value) !== null) return this.properties(value);
        if (keysOf(value).length === 0) return "Object.create(null)";
        return `Object.assign(Object.create(null), ${this.properties(value)})`;
      case "Map":
      case "Set":
        return `new ${className(value)}(${value.size > 0 ? this.list(value) : ""})`;
      case "Date": {
        const valid = !Number.isNaN(getTime.call(value));
        return `new Date(${valid ? quote(toISOString.call(value)) : "NaN"})`;
      }
      case "TypedArray":
        if (Buffer.isBuffer(value)) return `Buffer.from(${this.list(value)})`;
        return className(value) === value[Symbol.toStringTag]
          ? `new ${className(value)}(${this.list(value)})`
          : this.other(value);
    }
    if (types.isBoxedPrimitive(value)) return `Object(${this.write(value.valueOf())})`;
    if (types.isRegExp(value)) return `new RegExp(${quote(value.source)}, ${quote(value.flags)})`;
    return this.other(value);
  }

  /**
   * What has no literal.
   * @type {(value: any) => string}
   */
  other(value) {
    return String(value);
  }

  /** @type {(items: Iterable<unknown>) => string} */
  list(items) {
    return `[${Array.from(items, (item) => this.write(item)).join(", ")}]`;
  }

  /** @type {(value: object, keys?: (string | symbol)[]) => string} */
  properties(value, keys = keysOf(value)) {
    const written = keys.map((key) => {
      const { get, value: item } = Object.getOwnPropertyDescriptor(value, key) ?? {};
      return `${this.#key(key)}: ${this.write(get ?? item)}`;
    });
    return written.length > 0 ? `{ ${written.join(", ")} }` : "{}";
  }

  /** @param {string | symbol} key */
  #key(key) {
    // Only a computed `__proto__` makes a property.
    if (typeof key === "symbol" || key === "__proto__") return `[${this.write(key)}]`;
    return IDENTIFIER.test(key) ? key : quote(key);
  }

  /** @param {unknown[]} array */
  #array(array) {
    const keys = keysOf(array);
    const onlyItems = keys.every((key) => typeof key === "string" && /^(0|[1-9]\d*)$/.test(key));
    if (onlyItems && keys.length === array.length) return this.list(array);
    if (!onlyItems || array.length > LONGEST_LITERAL_WITH_HOLES) {
      return `Object.assign(Array(${array.length}), ${this.properties(array, keys)})`;
    }
    const items = Array.from(array, (item, index) => (index in array ? this.write(item) : ""));
    return `[${items.join(", ")}${items.at(-1) === "" ? "," : ""}]`;
  }
}

module.exports = { Writer, className, containerKind, keysOf, quote };
