"""One property over an integer, in either language, for tests of what both must do."""

import textwrap

from support.node import write_node_project
from support.projects import write_project

_PYTHON = """
import contextlib, itertools, os, signal, subprocess, sys, threading, time
from hypothesis import example, given, strategies as st

kept = []

{examples}
@given(st.integers(0, {most}))
def test_it(n):
{body}
"""
_NODE = """
import * as child_process from "node:child_process";
import * as fs from "node:fs";
import {{ test }} from "node:test";
import fc from "fast-check";

const kept = [];

test("it", async () => {{
  await fc.assert(fc.{kind}(fc.nat({most}), {prefix}(n) => {{
{body}
  }}), {{ examples: {examples} }});
}});
"""
PROPERTY = {"python": "test_it.py::test_it", "node": "it.test.js::it"}


def write_property(root, language, body, most=5, examples=(), **settings):
    """A JavaScript body that awaits makes an async property."""
    text = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    if language == "python":
        pinned = "\n".join(f"@example({each})" for each in examples)
        source = _PYTHON.format(body=text, most=most, examples=pinned)
        return write_project(root, {"test_it.py": source}, **settings)
    kind, prefix = ("asyncProperty", "async ") if "await" in body else ("property", "")
    pinned = [[each] for each in examples]
    source = _NODE.format(body=text, most=most, examples=pinned, kind=kind, prefix=prefix)
    manifest = {"scripts": {"test": "node --test"}}
    return write_node_project(root, {"it.test.js": source}, manifest=manifest, **settings)


def shown(language, n):
    return f"n={n}" if language == "python" else f"[{n}]"
