"use strict";
// The properties of a test file, under the names that they get when it runs.

const { bare, stringValue } = require("../syntax/walk.js");
const { Sharing } = require("./sharing.js");
const { Tour } = require("./tour.js");
const { EXPECTED_TO_FAIL } = require("./vocabulary.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./tour.js").Finding} Finding */
/** @typedef {import("./modules.js").Module} Module */

const OUTSIDE_ANY_TEST = "(top level)";
const CAUGHT = `${EXPECTED_TO_FAIL}: the test catches its failure.`;
const UNAWAITED = "The test ends without waiting for it. Put `await` before fc.assert.";
const CHECKED = "It uses fc.check, whose result the test judges for itself.";

/**
 * @param {Module} module
 * @returns {{finding: Finding, found: import("../types").Message}[]} `found` is a FoundProperty.
 */
function findProperties(module) {
  const tour = new Tour(module);
  const findings = tour.findings.filter(({ blocks }) =>
    blocks.every(({ role }) => role !== "hook"),
  );
  // A property in a hook counts towards whichever test is running.
  const isSettled = !tour.isUnsettled && findings.length === tour.findings.length;
  const places = placesOf(findings, module);
  const sharing = new Sharing(module.file.tree, tour.tests);
  const followers = followersOf(tour);
  const namesakes = [...groupBy(findings, nameOf)];
  const listed = namesakes.flatMap(([name, group]) => {
    const certain = isSettled && group.every(isCertain);
    // At run time only the calls of `assert` that happen are counted.
    const counts = (/** @type {Finding} */ each) => Number(!each.skipped && each.kind !== "check");
    return group
      .toSorted((a, b) => counts(b) - counts(a))
      .map((finding, index) => {
        const blocks = blocksOf(finding);
        const found = {
          name: wellFormed(index ? `${name}#${index + 1}` : name),
          ...places.get(finding),
          kind: finding.kind === "assert" || finding.kind === "check" ? "assert" : "prop",
          titles: titlesOf(blocks),
          preparers: sharing.preparers(blocks).map(titlesOf),
          follows_tests: followers.has(blocks.at(-1)),
          ordinal: index + 1,
          skipped: reasonToSkip(finding),
          certain,
          subtest: blocks.filter(({ role }) => role === "test").length > 1,
        };
        return { finding, found };
      });
  });
  const order = new Map(findings.map((finding, index) => [finding, index]));
  return listed.sort((a, b) => Number(order.get(a.finding)) - Number(order.get(b.finding)));
}

/** The tests that come after one without a property. @param {Tour} tour */
function followersOf({ tests, findings }) {
  const holders = new Set(findings.flatMap(({ blocks }) => blocks));
  const first = tests.findIndex((blocks) => !holders.has(blocks[blocks.length - 1]));
  return new Set(first < 0 ? [] : tests.slice(first + 1).map((blocks) => blocks.at(-1)));
}

/** Without lone surrogates, which no terminal or editor can show. @param {string} text */
const wellFormed = (text) => Buffer.from(text).toString();

/** @param {import("./tour.js").Block[]} blocks */
const titlesOf = (blocks) => blocks.map(({ title }) => title && wellFormed(title));

/** A group's own body runs before any test does. @param {Finding} finding */
const blocksOf = ({ blocks }) => (blocks.at(-1)?.role === "test" ? blocks : []);

/** @param {Finding} finding */
function nameOf(finding) {
  const labels = blocksOf(finding).map(({ label }) => label);
  return labels.join(" > ") || OUTSIDE_ANY_TEST;
}

/** @param {Finding} finding */
const isCertain = ({ once, blocks }) => once && blocks.every(({ title }) => title !== null);

/** @param {Finding} finding */
function reasonToSkip({ skipped, kind, caught, unawaited }) {
  return skipped ?? (kind === "check" ? CHECKED : caught ? CAUGHT : unawaited ? UNAWAITED : null);
}

/**
 * Shares out each test's lines among its properties. The first is marked on the test's title, and
 * each later one on its own call.
 * @param {Finding[]} findings
 * @param {Module} module
 */
function placesOf(findings, module) {
  const { positions } = module.file;
  const callOf = (/** @type {Finding} */ { site, call, scope, blocks }) =>
    site ?? (scope.module === module ? call : blocks[blocks.length - 1].call);
  const testOf = (/** @type {Finding} */ each) => blocksOf(each).at(-1)?.call ?? callOf(each);
  /** @type {Map<Finding, object>} */
  const places = new Map();
  for (const [test, group] of groupBy(findings, testOf)) {
    const isInside = (/** @type {Node} */ call) => test.start <= call.start && call.end <= test.end;
    const calls = [...new Set(group.map(callOf))].filter(isInside);
    const indexes = new Map(calls.map((call, index) => [call, index]));
    for (const finding of group) {
      const index = indexes.get(callOf(finding)) ?? 0;
      const [call, previous] = [calls[index], calls[index - 1]];
      const [title] = test.arguments;
      const isTitled = title && (test.arguments.length > 1 || stringValue(title) !== null);
      const heading = isTitled && blocksOf(finding).length > 0 ? title : bare(test.callee);
      places.set(finding, {
        span: positions.span(previous ? bare(call.callee) : heading),
        first_line: previous
          ? Math.min(positions.line(previous.end) + 1, positions.line(call.start))
          : positions.line(test.start),
        last_line: positions.line((index + 1 < calls.length ? call : test).end),
      });
    }
  }
  return places;
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

module.exports = { findProperties };
