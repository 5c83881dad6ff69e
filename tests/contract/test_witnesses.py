"""Findings outlive their campaign: as examples, as assertions and in Hypothesis's database."""

import shutil
import subprocess

import pytest

from edgewise.runtimes.discovery import find_properties
from edgewise.runtimes.python.pinning import apply_edits, assertion_edits, pin_edits
from support.projects import explore, write_project

FILE = "tests/test_witnesses.py"
RARE = "n=694532628"


@pytest.fixture
def project(copy_of):
    return copy_of("shapes")


def counterexamples(project, name, exit_first=True, max_executions=50_000):
    report = explore(
        project, f"{FILE}::{name}", exit_first=exit_first, max_executions=max_executions
    )
    assert report.verdict == "counterexample", report.message
    return [witness for witness in report.witnesses if witness.kind == "counterexample"]


def plain_pytest(project, name, file=FILE):
    command = [project.executable, "-m", "pytest", f"{file}::{name}"]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True)


def test_the_next_plain_run_fails_on_a_saved_counterexample(project):
    assert plain_pytest(project, "test_rare").returncode == 0
    [witness] = counterexamples(project, "test_rare")
    assert (witness.arguments, witness.saved) == (RARE, True)
    after = plain_pytest(project, "test_rare")
    assert after.returncode == 1
    assert RARE in after.stdout


def test_a_plain_run_fails_on_a_pinned_counterexample(project):
    name = "TestRare::test_method"
    [witness] = counterexamples(project, name)
    assert witness.arguments == (
        f"{RARE}, day=dt.date(2000, 1, 1), share=Fraction(0, 1), label=Label(1)"
    )
    path = project.root / FILE
    text = path.read_text()
    [found] = [each for each in find_properties(path, text) if each.name == name]
    path.write_text(apply_edits(text, pin_edits(text, found, witness.pin)))
    shutil.rmtree(project.root / ".hypothesis")
    after = plain_pytest(project, name)
    assert after.returncode == 1
    assert "explicit example" in after.stdout
    assert RARE in after.stdout


@pytest.mark.parametrize(
    ("name", "reason"),
    [("test_database_off", "is off"), ("test_database_elsewhere", "not a local")],
)
def test_a_database_that_cannot_hold_it_is_named(project, name, reason):
    [witness] = counterexamples(project, name)
    assert not witness.saved
    assert reason in witness.save_note
    assert not (project.root / ".hypothesis").exists()


def test_distinct_failures_are_listed_and_shrunk_apart(project):
    found = counterexamples(project, "test_two_failures", exit_first=False, max_executions=300)
    assert sorted((witness.failure.exception, witness.arguments) for witness in found) == [
        ("AssertionError", "grams=500"),
        ("ValueError", "grams=1"),
    ]


def test_a_plain_run_checks_the_hypotheses_that_were_asserted(tmp_path):
    code = "def push(xs, n):\n    xs.append(n)\n    if n % 2: return len(xs)\n    return 1\n"
    test = """
        from hypothesis import given, strategies as st
        from stack import push

        @given(st.lists(st.integers()), st.integers())
        def test_push(xs, n):
            assert push(xs, n) != -7
    """
    project = write_project(tmp_path, {"stack.py": code, "test_stack.py": test})
    report = explore(project, "test_stack.py", policy="hypotheses", max_executions=8000)
    [growth] = [each for each in report.hypotheses if each.formula == "len(xs) == len(old(xs)) + 1"]
    asserted = apply_edits(code, assertion_edits(code, growth))
    for text, exit_code in [(asserted, 0), (asserted.replace("append(n)", "extend([n, n])"), 1)]:
        (tmp_path / "stack.py").write_text(text)
        assert plain_pytest(project, "test_push", "test_stack.py").returncode == exit_code
