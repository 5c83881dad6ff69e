"use strict";
// Whose code is calling.

/** The files of the nearest callers, Edgewise's own left out. @param {number} most */
function callers(most) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {any} */
  const holder = {};
  try {
    Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName() ?? "");
    Error.stackTraceLimit = most;
    Error.captureStackTrace(holder, callers);
    return /** @type {string[]} */ (holder.stack).filter((path) => !path.startsWith(__dirname));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

module.exports = { callers };
