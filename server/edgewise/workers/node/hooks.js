"use strict";
// What rewritten code calls, as the global `__edgewise` of every context. Each part adds its own.

/** @type {Record<string, any>} */
const hooks = {};

module.exports = { hooks };
