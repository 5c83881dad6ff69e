"""The commands that work on what a run has stored: replay, shrink and explain."""

import shlex

import pytest

from support.command import FAILS, QUICK, counterexamples, edgewise, run_json
from support.projects import write_project


@pytest.fixture
def witness(tmp_path):
    write_project(tmp_path, {"test_it.py": FAILS})
    return counterexamples(run_json(tmp_path).json["campaigns"][0])[0]["id"]


def test_replay_fails_until_the_bug_is_mended(tmp_path, witness):
    failing = edgewise(tmp_path, "replay", witness[:6])
    assert failing.status == 1
    assert "test_it.py::test_fails: reproduced" in failing.out
    assert "n=50" in failing.out
    (tmp_path / "test_it.py").write_text(FAILS.replace("n < 50", "n != 51"))
    mended = edgewise(tmp_path, "replay", witness, "--format", "json")
    assert (mended.status, mended.json["reproduced"], mended.json["status"]) == (0, False, "passed")


def test_shrink_follows_the_present_code(tmp_path, witness):
    (tmp_path / "test_it.py").write_text(FAILS.replace("n < 50", "n < 20"))
    shrunk = edgewise(tmp_path, "shrink", witness, "--budget", 120, "--format", "json")
    assert (shrunk.status, shrunk.json["changed"]) == (0, True)
    assert (shrunk.json["witness"]["id"], shrunk.json["witness"]["arguments"]) == (witness, "n=20")
    assert "no simpler input found" in edgewise(tmp_path, "shrink", witness, "--budget", 120).out


def test_the_printed_replay_command_works_from_where_it_was_printed(tmp_path):
    write_project(tmp_path / "my project", {"test_it.py": FAILS})
    (tmp_path / "elsewhere").mkdir()
    text = edgewise(tmp_path / "elsewhere", "run", "../my project", *QUICK).out
    _, *arguments = shlex.split(text.partition("Replay: ")[2].partition("\n")[0])
    assert edgewise(tmp_path / "elsewhere", *arguments).status == 1


def test_witnesses_of_a_nested_project_are_found_from_above(tmp_path):
    write_project(tmp_path, {"inner/pyproject.toml": "", "inner/test_it.py": FAILS})
    (witness,) = counterexamples(run_json(tmp_path).json["campaigns"][0])
    assert edgewise(tmp_path, "replay", witness["id"]).status == 1


def test_explain_gives_each_step_its_reason_and_cost(tmp_path, witness):
    (trace,) = edgewise(tmp_path, "explain", "--format", "json").json["campaigns"]
    assert {"targets", "first_edges", "left", "candidates", "phases"} <= trace.keys()
    step = trace["steps"][0]
    text = edgewise(tmp_path, "explain", "test_fails").out
    assert f"why: {step['why']}" in text
    assert f"result: {step['result']} (cost {step['cost']:,}" in text
    assert " s  start-up" in text
    assert edgewise(tmp_path, "explain", "test_other").status == 2
