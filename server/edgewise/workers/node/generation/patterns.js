"use strict";
// Short texts that a regular expression is likely to match. Lookarounds and anchors are ignored.

/** @typedef {(source: import("./source.js").Source) => string} Sampler */

const SIGNS = /^\^|[^\\]\$$|\\[dws]|\[[^\] ]{2,}\]|\([^) ]*\||[\])][*+?{]/i;
const TOKEN =
  /\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|<\w+>|:)|\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\.|\{\d+,?\d*\}\??|[*+?]\??|./gsu;
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})\??$/;
const MATCHES_NOTHING = /^(?:[$^]|\\[bB1-9])$/;
const CANDIDATES = [
  ...Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)),
  ..."\x85\xa0\xe9\u0130\u0301\u0663\u2028\u4e2d\ufeff\u{1f600}",
];
const EXTRA_REPEATS = [0, 0, 0, 1, 1, 1, 2, 3, 7];
const MOST_REPEATS = 40;
const LONGEST = 200;

/**
 * Source holds patterns as literals and as strings, so the text alone has to tell.
 * @param {string} text
 */
function isPattern(text) {
  return SIGNS.test(text);
}

/**
 * @param {string} pattern It may be a fragment, with groups left open.
 * @returns {Sampler}
 */
function samplerOf(pattern) {
  /** @type {Sampler | undefined} */
  let sampler;
  return (source) => (sampler ??= alternatives((pattern.match(TOKEN) ?? []).reverse()))(source);
}

/** @type {(tokens: string[]) => Sampler} Takes them from the end, up to a closing bracket. */
function alternatives(tokens) {
  /** @type {Sampler[][]} */
  const branches = [[]];
  for (let token; (token = tokens.pop()) !== undefined && token !== ")";) {
    const parts = branches[branches.length - 1];
    const quantifier = QUANTIFIER.exec(token);
    if (token === "|") branches.push([]);
    else if (quantifier) parts.push(repeated(parts.pop() ?? (() => ""), quantifier));
    else if (token[0] === "(") {
      const group = alternatives(tokens);
      if (!/[=!]$/.test(token)) parts.push(group);
    } else if (!MATCHES_NOTHING.test(token)) parts.push(character(token));
  }
  return (source) => source.pick(branches).reduce((text, part) => text + part(source), "");
}

/** @type {(part: Sampler, quantifier: RegExpExecArray) => Sampler} */
function repeated(part, [, sign, from, comma, to]) {
  const least = sign ? Number(sign === "+") : Number(from);
  const most = sign === "?" ? 1 : sign || comma ? Number(to || MOST_REPEATS) : least;
  return (source) => {
    let text = "";
    let count = Math.min(least + source.pick(EXTRA_REPEATS), most, MOST_REPEATS);
    for (; count > 0 && text.length < LONGEST; count--) text += part(source);
    return text;
  };
}

/**
 * The engine itself says which characters a class or an escape stands for.
 * @type {(token: string) => Sampler}
 */
function character(token) {
  if (!/^[[\\.]/.test(token)) return () => token;
  const named = [...token.matchAll(/\\u\{?(\w{4,5})|\\x(\w\w)|\P{ASCII}/gu)].map(
    ([whole, long, short]) =>
      (long ?? short) ? String.fromCodePoint(parseInt(long ?? short, 16) || 0) : whole,
  );
  let members = [""];
  try {
    const test = new RegExp(`^${token}$`, /\\[pPu]\{/.test(token) ? "u" : "");
    members = [...CANDIDATES, ...named].filter((each) => test.test(each));
  } catch {
    // It only looked like a pattern.
  }
  const printable = members.filter((each) => each >= " " && each <= "~");
  return (source) => source.pick(source.random() < 0.8 ? printable : members) ?? members[0] ?? "";
}

module.exports = { isPattern, samplerOf };
