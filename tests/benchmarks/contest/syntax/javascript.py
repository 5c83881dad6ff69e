"""Mutations and probes for JavaScript source, from Babel's tree."""

import json
import subprocess

import harness

from contest.syntax.mutation import Mutation, operator_span, probe_name

SUFFIXES = (".js", ".cjs", ".mjs")
METER = ("contest_meter.cjs", "contest-meter/index.js")
"""Its file among the runners, and its place among the packages."""
_PARSER = "@babel/parser@7.29.21"
# Read as Latin-1, so that the tree's offsets count bytes.
_PRINT_TREE = """
const source = require("fs").readFileSync(0, "latin1");
const options = { sourceType: "unambiguous", attachComment: false };
console.log(JSON.stringify(require(process.argv[1]).parse(source, options).program));
"""
_SWAPS = {
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "==": "!=",
    "!=": "==",
    "===": "!==",
    "!==": "===",
    "+": "-",
    "-": "+",
    "+=": "-=",
    "-=": "+=",
    "*": "+",
    "/": "%",
    "%": "/",
    "<<": ">>",
    ">>": "<<",
    ">>>": ">>",
    "&": "|",
    "|": "&",
    "&&": "||",
    "||": "&&",
}
_FUNCTIONS = {
    "FunctionDeclaration",
    "FunctionExpression",
    "ArrowFunctionExpression",
    "ObjectMethod",
    "ClassMethod",
    "ClassPrivateMethod",
}
_CONDITIONALS = {"IfStatement", "ConditionalExpression"}
_LOOPS = {f"{loop}Statement" for loop in ("For", "ForIn", "ForOf", "While", "DoWhile")}


def _parse(source, cache):
    parser = harness.node_packages([_PARSER], cache) / "@babel/parser"
    return json.loads(subprocess.check_output(["node", "-e", _PRINT_TREE, parser], input=source))


def _children(node):
    """Each with the field that holds it, in the order of the source."""
    found = [
        (field, child)
        for field, value in node.items()
        for child in (value if isinstance(value, list) else [value])
        if isinstance(child, dict) and "type" in child
    ]
    return sorted(found, key=lambda pair: pair[1]["start"])


def mutations(file, source, cache):
    """Each with the probe at its function's entry."""

    def visit(node, entry):
        # Messages are not checked by any property.
        if node["type"] == "ThrowStatement":
            return
        if node["type"] in _FUNCTIONS:
            entry = probe_name("entry", file, node["start"])
        if entry:
            for place, replacement in _changes(node, source):
                if place:
                    yield entry, Mutation(file, node["loc"]["start"]["line"], *place, replacement)
        for _, child in _children(node):
            yield from visit(child, entry)

    return visit(_parse(source, cache), None)


def _changes(node, source):
    if node["type"] in _CONDITIONALS:
        yield (node["test"]["start"], node["test"]["end"]), "false"
    elif node["type"] == "NumericLiteral" and isinstance(node["value"], int):
        for value in (node["value"] + 1, node["value"] - 1):
            yield (node["start"], node["end"]), f"({value})"
    elif "left" in node and node.get("operator") in _SWAPS:
        between = node["left"]["end"], node["right"]["start"]
        yield operator_span(source, *between, node["operator"]), _SWAPS[node["operator"]]


def with_probes(file, source, cache):
    tree = _parse(source, cache)
    if not tree["body"]:
        return source
    header = 'var __meter = require("contest-meter");'
    if tree["sourceType"] == "module":
        header = 'import __meter from "contest-meter/index.js";'
    pieces, done = [], 0
    for offset, text in [(tree["body"][0]["start"], header), *_insertions(tree, file, False)]:
        pieces += [source[done:offset], text.encode()]
        done = offset
    return b"".join([*pieces, source[done:]])


def _insertions(node, file, in_function):
    """Offsets with the text to put there, in the order of the source."""
    kind = node["type"]
    in_function = in_function or kind in _FUNCTIONS
    for field, child in _children(node):
        name = _probe_before(node, field, child, file) if in_function else None
        inner = _insertions(child, file, in_function)
        if not name:
            yield from inner
        elif child["type"] == "BlockStatement":
            after_directives = [child["start"] + 1, *(each["end"] for each in child["directives"])]
            yield from [(after_directives[-1], f";__meter.{name};"), *inner]
        elif kind == "SwitchCase":
            yield from [(child["start"], f"__meter.{name};"), *inner]
        elif kind in ("ConditionalExpression", "ArrowFunctionExpression"):
            yield from [(child["start"], f"(__meter.{name}, "), *inner, (child["end"], ")")]
        else:
            yield from [(child["start"], f"{{__meter.{name};"), *inner, (child["end"], "}")]
    if in_function and kind == "IfStatement" and not node["alternate"]:
        yield node["end"], f" else {{__meter.{probe_name('edge', file, node['start'], 'else')}}}"


def _probe_before(node, field, child, file):
    kind = node["type"]
    if kind in _FUNCTIONS and field == "body":
        return probe_name("entry", file, node["start"])
    is_arm = (
        (kind in _CONDITIONALS and field != "test")
        or (kind in {*_LOOPS, "CatchClause"} and field == "body")
        or (kind == "SwitchCase" and field == "consequent" and child is node[field][0])
    )
    return probe_name("edge", file, child["start"], field) if is_arm else None
