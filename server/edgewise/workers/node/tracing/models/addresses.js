"use strict";
// The parts of a URL and of its query, as cuts of the text that was parsed.

const { keep } = require("../heap.js");
const { OPAQUE, plain, run } = require("../shadows.js");
const { ADDRESS } = require("./grammars.js");
const { noteReader } = require("./lookups.js");
const { escapeRegex, translate } = require("./regex_syntax.js");
const { search } = require("./searches.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @param {object} query @param {Shadow} text */
function noteQuery(query, text) {
  if (typeof text.value !== "string") throw OPAQUE;
  noteReader(query, (key) =>
    search(text, new RegExp(`(?:^|[?&])${escapeRegex(key)}=([^&#]*)`))?.group(1),
  );
}

/** @type {import("../calls.js").Models[string]} */
const parameter = ({ self, args }) => run().notes.get(self.value).read(args[0].value);

/** @type {import("../calls.js").Models} */
const ADDRESSES = {
  "new URL"({ result, args: [text] }) {
    const match = search(text, ADDRESS);
    if (!match) throw OPAQUE;
    const { groups } = translate(ADDRESS);
    match.groups().forEach((group, number) => keep(result, groups[number].name || "href", group));
    noteQuery(result.searchParams, text);
    keep(result, "searchParams", plain(result.searchParams));
  },
  "new URLSearchParams": ({ result, args }) => noteQuery(result, args[0]),
  "query.get": parameter,
  "query.has": parameter,
};

module.exports = { ADDRESSES };
