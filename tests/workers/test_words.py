"""Without the solver, both workers build inputs from what the running code holds."""

import json
import re
from pathlib import Path

import pytest

import edgewise.workers
from edgewise.workers.python.generation.dictionary import Shelf
from support.node import write_node_project
from support.projects import explore, write_project

PYTHON = {
    "grammar.py": r"""
        import os
        import re

        DIGIT = "[0-9]"
        TICKET = re.compile(DIGIT.join(["<q", "", "z", ">"]))
        COMPUTED = {"".join(reversed(word)): 1 for word in ["jkxq", "wvqz"]}
        PASSWORD = os.environ["PASSWORD"]
        ACCOUNTS = {PASSWORD: "root", "guest": "guest"}
    """,
    "test_words.py": """
        from hypothesis import given, strategies as st

        from grammar import ACCOUNTS, COMPUTED, PASSWORD, TICKET

        @given(st.text())
        def test_pattern(text):
            assert not TICKET.fullmatch(text)

        @given(st.lists(st.text()))
        def test_table(words):
            assert len(COMPUTED.keys() & words) < 2

        @given(st.text())
        def test_secret(text):
            assert PASSWORD not in text and ACCOUNTS.get(text) != "root"
    """,
}
NODE = r"""
    import { test } from "node:test";
    import fc from "fast-check";

    const ticket = new RegExp(["^<q", "", "z", ">$"].join("[0-9]"));
    const made = new (new RegExp("a").constructor)("b");

    test("pattern", () => {
      fc.assert(fc.property(fc.string(), (text) => made.test("b") && !ticket.test(text)));
    });
"""
WITHOUT_SOLVER = {"policy": "no-solver", "max_executions": 20_000, "exit_first": True}


@pytest.fixture
def python(tmp_path):
    return write_project(tmp_path, PYTHON, environment={"PASSWORD": "hunter2"})


def shown(report):
    return [each.shown for each in report.witnesses if each.kind == "counterexample"]


def test_a_python_pattern_that_was_put_together_is_matched(python):
    report = explore(python, "test_words.py::test_pattern", **WITHOUT_SOLVER)
    assert shown(report) == ["text='<q00z0>'"]


def test_a_javascript_pattern_that_was_put_together_is_matched(tmp_path):
    project = write_node_project(tmp_path, {"a.test.js": NODE})
    (found,) = shown(explore(project, "a.test.js::pattern", **WITHOUT_SOLVER))
    assert re.fullmatch(r'\["<q\d\dz\d>"\]', found)


def test_the_keys_of_a_computed_table_become_whole_items(python):
    (found,) = shown(explore(python, "test_words.py::test_table", **WITHOUT_SOLVER))
    assert "qxkj" in found and "zqvw" in found


def test_text_from_outside_the_source_gets_into_no_input(python):
    report = explore(python, "test_words.py::test_secret", **WITHOUT_SOLVER)
    assert report.verdict == "no-counterexample"


def test_every_common_shape_is_taken_for_a_pattern():
    shapes = json.loads(Path(edgewise.workers.__file__).with_name("shapes.json").read_bytes())
    shelf = Shelf()
    shelf.add(shapes["patterns"].values())
    assert shelf.patterns == list(shapes["patterns"].values())
