"use strict";
// Text that means something to JavaScript itself, or to the formats that programs often read.

const WORDS = [
  // What every object, array or function inherits.
  ...["__proto__", "constructor", "prototype", "hasOwnProperty", "toString", "valueOf", "toJSON"],
  ...["length", "name", "then", "key", "ref"],
  // What values turn into as strings.
  ...["undefined", "null", "NaN", "Infinity", "-Infinity", "true", "false", "[object Object]"],
  // What `replace` expands.
  ...["$&", "$1", "$$", "$`", "$'"],
  // Escapes, which go wrong when they are applied twice or not at all.
  ...["%20", "%25", "%2F", "%", "&amp;", "&#39;", "\\n", "\\u0041", "\\\\", '\\"', "\r\n"],
  ...["[]", "{}", "()", '""', "''", "<a>", "</", "${", "..", "../", "//", "/*", "--", "::"],
  // Whole values that are slow to assemble from their characters.
  ...["http://", "https://a.b/", "a@b.c", "1.2.3", "1.2.3.4", "::1", "2000-01-31", "23:59:59"],
];

module.exports = { WORDS };
