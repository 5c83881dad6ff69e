"use strict";
// The trace build's run-time half: it records how one execution's decisions depend on its choices.

const { hooks } = require("../hooks.js");
const { Frame } = require("./frames.js");
const { goal, hold } = require("./goals.js");
const { serve } = require("./serving.js");

/** @param {string} path */
hooks.frame = (path) => new Frame(path);

module.exports = { goal, hold, serve };
