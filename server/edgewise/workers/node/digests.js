"use strict";
// Short content hashes that workers and the core compute alike, as in digests.py.

const { blake2b } = require("./blake2b.js");
const { encodeText } = require("./choices.js");

const DIGEST_BYTES = 6;

/** @param {...string} parts */
function digest(...parts) {
  return blake2b(encodeText(parts.join("\0")), DIGEST_BYTES);
}

/**
 * The same for a file on disk and in an editor, whatever its BOM and line endings.
 * @param {string} text
 */
function sourceDigest(text) {
  return digest(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
}

/**
 * The core's `Input.id`.
 * @param {import("./types").Input} input
 */
function inputId({ choices, example, shrinks = [] }) {
  return digest([example ?? "None", ...choices, ...shrinks].join("\0"));
}

module.exports = { digest, inputId, sourceDigest };
