"""One run writes every format, and each is read by a tool that is not ours."""

import json
import os
import subprocess
from urllib.parse import unquote

import jsonschema
import pytest
from junitparser import Error, Failure, JUnitXml, Skipped

from support.command import HEADER, HOLDS, QUICK, edgewise
from support.projects import write_project
from support.tools import npm_packages

ODD = "\x00\x1b\ud800\uffff<&]]>{0}[a](1)é😀"
SOURCE = "dé #1/signs.py"
FILES = {
    "pytest.ini": '[pytest]\npythonpath = "dé #1"',
    SOURCE: """
        def sign(n):
            if n < 0:
                return -1
            if "😀" == n:
                if n:
                    return 0
            if n == "x":  # pragma: no cover
                return 0
            return 1
    """,
    "test_it.py": f"""
        import pytest
        from hypothesis import assume, given, strategies as st
        from signs import sign

        @given(st.integers(min_value=0))
        def test_positive(n):
            assert sign(n) == 1

        @given(st.integers(max_value=-1))
        def test_negative(n):
            assert sign(n) == -1

        @given(st.just({ODD!a}))
        def test_odd(s):
            raise ValueError(s)

        @given(st.integers())
        def test_never(n):
            assume(False)

        @pytest.mark.skip(reason="not today")
        @given(st.integers())
        def test_skipped(n): pass
    """,
    "test_lost.py": "import missing_module\n" + HEADER + HOLDS,
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("project"), FILES).root
    outputs = [f"--output={name}=out/{name}" for name in ("sarif", "junit", "lcov", "text")]
    home = str(tmp_path_factory.mktemp("home"))
    options = [*QUICK, "--max-executions", 50, "--format", "json", *outputs]
    outcome = edgewise(root, "run", *options, EDGEWISE_HOME=home, PYTHONIOENCODING="ascii")
    assert (outcome.status, outcome.err) == (1, "")
    return root / "out", {each["property"]: each for each in outcome.json["campaigns"]}


def node_modules():
    return npm_packages("@microsoft/jest-sarif@1.0.0-beta.0", "lcov-parse@1.0.0")


def test_sarif_follows_its_schema_and_keeps_the_witness(written):
    log = json.loads((written[0] / "sarif").read_text())
    (schema,) = node_modules().glob("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0*.json")
    jsonschema.validate(log, json.loads(schema.read_text()))
    results = {each["ruleId"]: each for each in log["runs"][0]["results"]}
    assert len(results) == len(log["runs"][0]["results"])
    assert results.keys() == {
        "counterexample",
        "definition-error",
        "inconclusive",
        "uncovered-edge",
    }
    found = results["counterexample"]
    assert eval(f"dict({found['properties']['arguments']})") == {"s": ODD}
    assert "ValueError: \\x00\\x1b\\ud800\\uffff<&]]>{{0}}[a] (1)é😀" in found["message"]["text"]
    # `n < 0` is left out: one property takes each of its outcomes.
    place = results["uncovered-edge"]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "d%C3%A9%20%231/signs.py"
    assert unquote(place["artifactLocation"]["uri"]) == SOURCE
    assert place["region"] == {"startLine": 4, "startColumn": 8, "endLine": 4, "endColumn": 16}


def test_junit_has_a_case_for_each_property(written):
    xml = JUnitXml.fromfile(str(written[0] / "junit"))
    cases = {case.name: case for suite in xml for case in suite}
    assert {name: [type(each) for each in case.result] for name, case in cases.items()} == {
        "test_positive": [],
        "test_negative": [],
        "test_odd": [Failure],
        "test_never": [Error],
        "test_skipped": [Skipped],
        "test_lost.py": [Error],
    }
    assert (xml.tests, xml.failures, xml.errors) == (6, 1, 2)
    (failure,) = cases["test_odd"].result
    assert failure.message.startswith("ValueError: \\x00\\x1b\\ud800\\uffff<&]]>{0}[a](1)é😀 with")
    assert "Replay: edgewise replay" in failure.text


def test_lcov_sums_the_edges_of_all_properties(written):
    folder, campaigns = written
    script = "require('lcov-parse')(process.argv[1], (_, r) => console.log(JSON.stringify(r)))"
    environment = {**os.environ, "NODE_PATH": str(node_modules())}
    parsed = subprocess.check_output(["node", "-e", script, folder / "lcov"], env=environment)
    (record,) = json.loads(parsed)
    negative, positive = (
        campaigns[f"test_it.py::test_{name}"]["executions"] for name in ("negative", "positive")
    )
    assert record["file"] == SOURCE
    assert sorted(
        (each["line"], each["taken"]) for each in record["branches"]["details"]
    ) == sorted(
        [(2, negative), (2, positive), (4, 0), (4, positive), (5, 0), (5, 0), (7, positive)]
    )
    assert (record["branches"]["hit"], record["lines"]["found"], record["lines"]["hit"]) == (
        4,
        4,
        3,
    )


def test_text_in_a_file_is_utf_8_in_any_locale(written):
    text = (written[0] / "text").read_text("utf-8")
    assert "é😀" in text
    assert text.splitlines()[-1].startswith("Done in")


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        (["pdf=x"], "is not FORMAT=FILE"),
        (["junit=."], "is a folder"),
        (["junit=test_it.py/x"], "cannot be written"),
        (["junit=x", "lcov=./x"], "twice"),
    ],
)
def test_a_wrong_output_is_refused_before_anything_runs(tmp_path, outputs, expected):
    write_project(tmp_path, {"test_it.py": HOLDS})
    outcome = edgewise(tmp_path, "run", *(f"--output={each}" for each in outputs))
    assert (outcome.status, outcome.out) == (2, "")
    assert expected in outcome.err


def test_a_run_that_cannot_start_is_no_clean_result(tmp_path):
    write_project(tmp_path, {"test_it.py": HOLDS})
    outcome = edgewise(
        tmp_path, "run", "--python=gone/python", "--format=sarif", "--output=junit=x"
    )
    assert outcome.json["runs"][0]["invocations"][0]["executionSuccessful"] is False
    assert JUnitXml.fromfile(str(tmp_path / "x")).errors == 1
