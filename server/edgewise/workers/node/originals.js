"use strict";
// Tells a test's own mock of a method of `process` from what Node or the runner put there.

/** @type {WeakSet<Function>} */
const originals = new WeakSet();

/** When fast-check is loaded, the runner is set up and no test has begun. @param {any} realm */
function noteOriginals(realm) {
  for (const { exit, abort, stdout, stderr } of [process, realm.process]) {
    for (const method of [exit, abort, stdout.write, stderr.write]) originals.add(method);
  }
}

/** @param {any} method */
const isMock = (method) => Boolean(!originals.has(method) || method.mock || method.isSinonProxy);

module.exports = { isMock, noteOriginals };
