"use strict";
// Pins a witness into its test, under `examples` in the property's parameters.

const { bare, keyName } = require("../syntax/walk.js");
const { Editor, Refusal } = require("./editor.js");
const { member, propertyOf } = require("./meanings.js");
const { findProperties } = require("./properties.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./meanings.js").Meaning} Meaning */
/** @typedef {import("./meanings.js").Scope} Scope */

/**
 * @param {import("./modules.js").Module} module
 * @param {import("../types").Message} request
 * @param {string} parser
 */
function pin(module, { name, example }, parser) {
  const { call, scope, kind } = pinnable(module, name);
  const editor = new Editor(module.file, parser);
  const isTitledFirst = kind === "prop" && call.arguments.length > 2; // testProp(title, ...)
  const text = exampleText(editor, example, kind === "prop" && !isTitledFirst, call, scope);
  const position = isTitledFirst ? 3 : 1;
  const given = call.arguments[position];
  if (call.arguments.slice(0, position + 1).some(isSpread) || call.arguments.length < position) {
    throw new Refusal(`The source does not show where the parameters of \`${name}\` are.`);
  }
  const options = given ? scope.meaning(given) : {};
  if (member(options, "path").node) {
    throw new Refusal(`\`${name}\` replays a fixed \`path\`, which would pass over an example.`);
  }
  const present = member(options, "examples").node?.elements ?? [];
  const wanted = shape(editor.expression(text, "The example").node);
  if (present.some((/** @type {Node} */ each) => each && shape(bare(each)) === wanted)) {
    throw new Refusal(`\`${name}\` already has this example.`);
  }

  const fresh = `{ examples: [${text}] }`;
  if (!given) editor.append(call, call.arguments, fresh);
  else if (options.names?.join(".") === ".undefined") editor.replace(given, fresh);
  else if (bare(given).type === "ObjectExpression") {
    addToLiteral(editor, bare(given), scope, text, member(options, "numRuns").node?.value);
  } else {
    const list = `[${[...inherited(editor, [given], scope), text].join(", ")}]`;
    editor.replace(given, `{ ...${operand(editor, given)}, examples: ${list} }`);
  }
  return editor.finish();
}

/**
 * @param {import("./modules.js").Module} module
 * @param {string} name
 */
function pinnable(module, name) {
  const properties = findProperties(module);
  const finding = properties.find(({ found }) => found.name === name)?.finding;
  if (!finding) throw new Refusal(`The file has no \`${name}\` any more.`);
  const instead = "Replay the witness instead.";
  if (finding.kind === "draws") {
    throw new Refusal(`A test that draws through \`g\` takes no examples. ${instead}`);
  }
  const users = properties.filter((each) => each.finding.call === finding.call);
  if (finding.scope.module !== module || users.length > 1) {
    throw new Refusal(`\`${name}\` runs through a helper that other properties share. ${instead}`);
  }
  return finding;
}

/**
 * With named arbitraries, `test.prop` takes each example as one record, not as a list.
 * @param {Editor} editor
 * @param {string} example
 * @param {boolean} mayBeNamed
 * @param {Node} call
 * @param {Scope} scope
 */
function exampleText(editor, example, mayBeNamed, call, scope) {
  const restyled = editor.restyled(example, "The example");
  const arbitraries = mayBeNamed && call.arguments[0] && scope.meaning(call.arguments[0]).node;
  if (!mayBeNamed || arbitraries?.type === "ArrayExpression") return restyled;
  if (arbitraries?.type !== "ObjectExpression") {
    throw new Refusal("The source does not show whether the arbitraries are a list or a record.");
  }
  const { node, text } = editor.expression(restyled, "The example");
  const record = node.elements?.length === 1 && node.elements[0];
  return record ? text.slice(record.start, record.end) : `(${restyled})[0]`;
}

/**
 * @param {Editor} editor
 * @param {Node} object
 * @param {Scope} scope
 * @param {string} text
 * @param {number} runs Examples count towards it, so one past it would never be run.
 */
function addToLiteral(editor, object, scope, text, runs = Infinity) {
  const own = propertyOf(object, "examples");
  const spreads = object.properties.filter(isSpread);
  const isOverridden = (/** @type {Node} */ spread) =>
    own && spread.start > own.start && mayHaveExamples(scope.meaning(spread.argument));
  if (spreads.some(isOverridden) || (own && !own.value)) {
    throw new Refusal("The source does not show which `examples` the parameters end up with.");
  }
  const list = own && bare(own.value);
  if (!own || !list) {
    const sources = spreads.map((/** @type {Node} */ spread) => spread.argument);
    const items = [...inherited(editor, sources, scope), text];
    editor.append(object, object.properties, `examples: [${items.join(", ")}]`);
  } else if (list.type !== "ArrayExpression") {
    const isList = scope.meaning(list).node?.type === "ArrayExpression";
    const items = isList ? operand(editor, own.value) : `(${operand(editor, own.value)} ?? [])`;
    editor.replace(own.value, `${own.shorthand ? "examples: " : ""}[...${items}, ${text}]`);
  } else if (list.elements.length >= runs) editor.insert(list.start + 1, `${text}, `);
  else editor.append(list, list.elements, text);
}

/**
 * The items that keep the examples of parameters defined elsewhere, which others may share.
 * @param {Editor} editor
 * @param {Node[]} sources
 * @param {Scope} scope
 */
function inherited(editor, sources, scope) {
  const holders = sources.filter((each) => mayHaveExamples(scope.meaning(each)));
  const last = holders.at(-1);
  if (!last) return [];
  const isSure = member(scope.meaning(last), "examples").node?.type === "ArrayExpression";
  if (isSure) return [`...(${operand(editor, last)}.examples ?? [])`];
  // This type-checks whether or not their type has such a field.
  const merged = holders.map((each) => editor.source(each)).join(", ");
  return [`...(Object.assign({ examples: [] }, ${merged}).examples ?? [])`];
}

/** @param {Meaning} meaning */
function mayHaveExamples({ node }) {
  const mayGive = (/** @type {Node} */ each) => [null, "examples"].includes(keyName(each));
  return node?.type !== "ObjectExpression" || node.properties.some(mayGive);
}

/**
 * @param {Editor} editor
 * @param {Node} node
 */
function operand(editor, node) {
  const isTight = /^(Identifier|(Member|Call|Parenthesized)Expression)$/.test(node.type);
  return isTight ? editor.source(node) : `(${editor.source(node)})`;
}

/** @param {Node} node */
const isSpread = (node) => node.type === "SpreadElement";

/** Equal for two expressions that differ only in layout and quotes. @param {Node} node */
function shape(node) {
  const layout = ["start", "end", "loc", "extra"];
  return JSON.stringify(node, (key, value) => (layout.includes(key) ? undefined : value));
}

module.exports = { pin };
