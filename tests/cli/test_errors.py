"""Each mistake in the request or the set-up gets one message and no traceback."""

import venv

import pytest

from support.command import HOLDS, edgewise
from support.projects import write_project


def check(folder, arguments, *expected):
    outcome = edgewise(folder, *arguments)
    (message,) = outcome.err.splitlines()
    assert (outcome.status, outcome.out) == (2, "")
    assert message.startswith("edgewise: ")
    assert all(part in message for part in expected), message


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path, {"test_it.py": HOLDS, "tests/test_plain.py": "x = 1"}).root


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "test_gone.py"], "test_gone.py: no such file"),
        (["list", "test_gone.py"], "test_gone.py: no such file"),
        (["run", "tests"], "No property found in tests"),
        (["run", "tests/test_plain.py"], "No property found in tests/test_plain.py"),
        (["run", "test_it.py::test_hold"], "test_it.py has no test_hold"),
        (["run", "tests::test_holds"], "tests is a folder"),
        (["run", "--python", "gone/python"], "gone/python does not exist"),
        (["run", "--python", "test_it.py"], "is not executable"),
        (["run", "--python", "false"], "did not start as Python"),
        (["replay", "abc"], "No witness has the ID 'abc'"),
        (["explain"], "No campaign is stored"),
        (["trust", "test_it.py"], "test_it.py is not a folder"),
    ],
)
def test_a_wrong_request(project, arguments, expected):
    check(project, arguments, expected)


def test_an_interpreter_without_pytest(project):
    venv.create(project / "bare", symlinks=True)
    check(project, ["run", "--python", "bare"], "bare/bin/python", "pytest")


def test_an_unsupported_hypothesis(project):
    files = {
        "old/hypothesis/__init__.py": "__version__ = '6.100.0'",
        "pyproject.toml": "[tool.edgewise.env]\nPYTHONPATH = 'old'",
    }
    write_project(project, files)
    check(project, ["run"], "has Hypothesis 6.100.0", "supports Hypothesis 6.148")


def test_a_wrong_setting(project):
    write_project(project, {"pyproject.toml": "[tool.edgewise]\nbugdet = 3"})
    check(project, ["run"], "pyproject.toml", "Did you mean budget?")


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        ("test_it.py", "import missing_module\n" + HOLDS, "No module named 'missing_module'"),
        ("conftest.py", "import missing_module", "No module named 'missing_module'"),
        ("test_it.py", HOLDS + "def (", "SyntaxError"),
    ],
    ids=["test", "conftest", "syntax"],
)
def test_a_file_that_cannot_be_imported(project, file, source, expected):
    write_project(project, {file: source})
    outcome = edgewise(project, "run")
    assert (outcome.status, outcome.err) == (2, "")
    assert outcome.out.count(expected) == 1
    assert "Traceback" not in outcome.out


@pytest.mark.parametrize(
    "options",
    [
        ["--budget", "0"],
        ["--budget", "nan"],
        ["--max-executions", "-1"],
        ["--policy", "best"],
        ["--budget", "1", "--total-budget", "1"],
    ],
)
def test_a_wrong_option(project, options):
    outcome = edgewise(project, "run", *options)
    assert outcome.status == 2
    assert f"error: argument {options[-2]}" in outcome.err
