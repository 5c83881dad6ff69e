"use strict";
// Filling the dictionary from the code that has run: its literals, and the patterns that it built.

const { builtPatterns, ownerOf } = require("../probes.js");
const shapes = require("../../shapes.json");

/** @typedef {import("./dictionary.js").Shelf} Shelf */

class Harvest {
  /** @type {Map<number, Shelf | undefined>} By the function's entry probe. */
  shelves = new Map();
  #files = new Set();

  /** @param {import("./dictionary.js").Dictionary} dictionary */
  constructor(dictionary) {
    this.dictionary = dictionary;
    const words = Object.values(shapes.words).join(" ").split(" ");
    dictionary.add(dictionary.general, [...words, ...Object.values(shapes.patterns)]);
  }

  /** @param {number} slot A probe that has been passed. */
  add(slot) {
    const { dictionary, shelves } = this;
    const { function: owner, file } = ownerOf(slot);
    if (!shelves.has(owner.site.id)) {
      shelves.set(owner.site.id, dictionary.addFunction(owner.constants));
    }
    if (!this.#files.has(file)) dictionary.add(dictionary.modules, file.constants);
    this.#files.add(file);
    if (builtPatterns.length > 0) dictionary.add(dictionary.functions, builtPatterns.splice(0));
    return owner;
  }

  /** @param {number} slot */
  shelfAt(slot) {
    return this.shelves.get(ownerOf(slot).function.site.id);
  }
}

module.exports = { Harvest };
