"""The same small project in Python and in JavaScript, for tests that hold of both workers."""

import re
import shutil
import subprocess
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from support.node import write_node_project
from support.projects import campaign_on, explore, write_project

FIXTURES = Path(__file__).parents[2] / "fixtures"


class Pair(NamedTuple):
    python: Any
    node: Any


INTEGER = Pair("st.integers()", "fc.integer()")
BOOLEAN = Pair("st.booleans()", "fc.boolean()")
TEXT = Pair("st.text()", "fc.string()")


def integers(low, high):
    return Pair(f"st.integers({low}, {high})", f"fc.integer({{ min: {low}, max: {high} }})")


def returning(parameters, python, node):
    """A function `f` of one expression."""
    return Pair(
        f"def f({parameters}): return {python}\n",
        f"export function f({parameters}) {{ return {node}; }}\n",
    )


def only(name):
    """For what the other language has no counterpart of."""
    return pytest.mark.parametrize("language", [name], indirect=True)


def each_case(names, *shared, python=(), node=()):
    """Like `parametrize`, with further cases for one language alone."""
    own = {"python": python, "node": node}
    rows = [(name, *row) for name in own for row in (*shared, *own[name])]
    return pytest.mark.parametrize(
        f"language, {names}",
        rows,
        indirect=["language"],
        scope="module",
        ids=lambda value: value[:40] if isinstance(value, str) else "",
    )


class Language:
    name: str
    file: str
    tested: str
    pace: int
    """Campaigns are scheduled by work, and this many executions are one of Python's in work."""

    @property
    def executions(self):
        """Enough for hypotheses to be shown."""
        return 24_000 * self.pace

    def __call__(self, value):
        """This language's half of a pair. Anything else serves both."""
        return getattr(value, self.name) if isinstance(value, Pair) else value

    def project(self, root, code, check, **generators):
        """`code` is a module of its own. `check`, the test's body, starts on line 5."""
        code = textwrap.dedent(self(code)).lstrip("\n")
        files = {self.tested: code, self.file: self.header(code) + self.test(check, **generators)}
        return self.write(root, files)

    def test(self, check, **generators):
        body = textwrap.indent(textwrap.dedent(self(check)).strip(), "    ")
        return self.property(body, {name: self(each) for name, each in generators.items()})

    def one_file(self, root, code, check, **generators):
        """The code stands in the test's own file, from line 3."""
        source = textwrap.dedent(self(code)).lstrip("\n") + self.test(check, **generators)
        return self.write(root, {self.file: self.header() + source})

    def copy(self, root, fixture):
        project = self.write(root, {})
        folder = self(Pair(fixture, f"{fixture}-node"))
        shutil.copytree(FIXTURES / folder, root, dirs_exist_ok=True)
        return project

    def run_plainly(self, project, selector):
        command = [project.executable, *self.runner_arguments(selector)]
        return subprocess.run(command, cwd=project.root, capture_output=True, text=True)

    def campaign(self, project, **options):
        return campaign_on(project, self.file, **options)

    def explore(self, project, **options):
        return explore(project, self.file, 120, **options)

    def observe(self, project, **options):
        report = self.explore(project, **{"max_executions": self.executions, **options})
        assert report.verdict == "no-counterexample", report.message
        return report


class Python(Language):
    name, file, tested = "python", "test_it.py", "tested.py"
    pace = 1

    def write(self, root, files):
        return write_project(root, files)

    def runner_arguments(self, selector):
        return ["-m", "pytest", selector]

    def header(self, code=None):
        second = "import os, zlib" if code is None else "from tested import *"
        return f"from hypothesis import assume, given, strategies as st\n{second}\n"

    def property(self, body, generators):
        given = ", ".join(f"{name}={each}" for name, each in generators.items())
        return f"@given({given})\ndef test_it({', '.join(generators)}):\n{body}\n"

    def id(self, file, name):
        return f"test_{file}.py::test_{name}"

    def arguments(self, **values):
        return ", ".join(f"{name}={value}" for name, value in values.items())

    def expression(self, source):
        return self(source)


class Node(Language):
    name, file, tested = "node", "it.test.js", "tested.js"
    pace = 12

    def write(self, root, files):
        return write_node_project(root, files, manifest={"scripts": {"test": "node --test"}})

    def runner_arguments(self, selector):
        path, _, name = selector.partition("::")
        return ["--test", f"--test-name-pattern={name or '.'}", path]

    def header(self, code=None):
        first = 'import assert from "node:assert"; import { test } from "node:test";'
        first += ' import fc from "fast-check";'
        if code is None:
            return f'{first}\nimport zlib from "node:zlib";\n'
        names = re.findall(r"^export (?:function|const|class) (\w+)", code, re.MULTILINE)
        return f'{first}\nimport {{ {", ".join(names)} }} from "./tested.js";\n'

    def property(self, body, generators):
        start = f"fc.property({', '.join(generators.values())}, ({', '.join(generators)}) => {{"
        return f'test("it", () => {{\n  fc.assert({start}\n{body}\n  }}));\n}});\n'

    def id(self, file, name):
        return f"{file}.test.js::{name.replace('_', ' ')}"

    def arguments(self, **values):
        return f"[{', '.join(map(str, values.values()))}]"

    def expression(self, source):
        """From Python's spelling, unless a pair gives its own."""
        if isinstance(source, Pair):
            return source.node
        lengths = re.sub(r"len\((old\([\w.]+\)|[\w.]+)\)", r"\1.length", source)
        return lengths.replace("==", "===").replace("!=", "!==")


LANGUAGES = {"python": Python(), "node": Node()}
