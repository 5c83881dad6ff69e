"use strict";
// A property's domain in words: the source of each argument's generator.

const probes = require("../probes.js");

/**
 * Empty where the generators are not written with the property, and in the plain build.
 * @param {string} path The test file, as the core names it.
 * @param {number} firstLine
 * @param {number} lastLine Of the property.
 * @returns {Record<string, string>}
 */
function describe(path, firstLine, lastLine) {
  const isWithin = (/** @type {number} */ line) => firstLine <= line && line <= lastLine;
  const checks = probes
    .functionsIn(path)
    .filter(({ site, domain }) => domain && isWithin(site.line));
  return (checks.length === 1 && checks[0].domain) || {};
}

module.exports = { describe };
