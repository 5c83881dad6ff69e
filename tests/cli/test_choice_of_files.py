"""A folder stands for the files that pytest would run in it."""

import pytest

from support.command import FAILS, HEADER, HOLDS, edgewise, run_json
from support.projects import write_project

LENDER = f"""{HEADER}
def for_numbers(test):
    return given(st.integers())(test)

class Laws:
    @given(st.integers())
    def test_law(self, n):
        assert n < 50
"""


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("@laws.for_numbers\ndef test_it(n):\n    assert n < 50", "test_it"),
        ("class TestIt(laws.Laws):\n    pass", "TestIt::test_law"),
    ],
)
def test_properties_that_come_from_another_file_are_run(tmp_path, source, name):
    files = {"laws.py": LENDER, "test_it.py": f"import laws\n{source}", "test_no.py": "import laws"}
    write_project(tmp_path, files)
    assert edgewise(tmp_path, "list").out.split() == ["laws.py::Laws::test_law", "test_it.py"]
    assert run_json(tmp_path, "--exitfirst").verdicts[f"test_it.py::{name}"] == "counterexample"


@pytest.mark.parametrize(
    "setting",
    [
        {"conftest.py": "collect_ignore_glob = ['old/test_*.py']"},
        {"conftest.py": "collect_ignore = ['old']"},
        {"pytest.ini": "[pytest]\naddopts = --ignore=old"},
    ],
)
def test_files_that_pytest_ignores_are_skipped_unless_named(tmp_path, setting):
    old = {"old/test_broken.py": f"import gone\n{HOLDS}", "old/test_wrong.py": FAILS}
    write_project(tmp_path, {"test_new.py": HOLDS, **old, **setting})
    outcome = run_json(tmp_path)
    assert outcome.verdicts == {
        "test_new.py::test_holds": "no-counterexample",
        **dict.fromkeys(old, "skipped"),
    }
    assert outcome.status == 0
    named = run_json(tmp_path, "--exitfirst", "old", "old/test_wrong.py")
    assert named.verdicts["old/test_wrong.py::test_fails"] == "counterexample"


def parametrized(value):
    return f"""{HEADER}
import os, pytest, random

@pytest.mark.parametrize("p", [{value}])
@given(n=st.integers())
def test_it(p, n):
    assert n < 50
"""


def test_random_parameters_are_the_same_in_every_process(tmp_path):
    write_project(tmp_path, {"test_it.py": parametrized("random.random()")})
    assert list(run_json(tmp_path, "--exitfirst").verdicts.values()) == ["counterexample"]


def test_parameters_that_keep_changing_are_named_as_the_cause(tmp_path):
    write_project(tmp_path, {"test_it.py": parametrized("os.getpid()")})
    [campaign] = run_json(tmp_path, "--exitfirst").json["campaigns"]
    assert "fixed `ids`" in campaign["message"]
