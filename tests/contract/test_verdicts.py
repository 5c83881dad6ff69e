"""What a whole campaign makes of executions that neither pass nor show a bug."""

import pytest

from edgewise.project import Allowances
from support.projects import explore, write_project


@pytest.fixture(scope="module")
def project(copy_of):
    return copy_of("contract")


def counterexamples(report):
    return [witness for witness in report.witnesses if witness.kind == "counterexample"]


@pytest.mark.parametrize(
    ("name", "kind", "detail"),
    [
        ("writes_and_catches", "blocked", "os.remove('pytest.ini')"),
        ("starts_a_program", "blocked", 'add "true" to allow.run'),
        ("ends_its_process", "crash", "exit code 3"),
        ("segfaults", "crash", "SIGSEGV"),
        ("exhausts_memory", "crash", "memory"),
    ],
)
def test_an_incident_names_its_input_and_is_no_counterexample(project, name, kind, detail):
    report = explore(project, f"test_incidents.py::test_{name}", max_executions=6)
    [incident] = report.incidents
    assert (incident.kind, incident.arguments) == (kind, "n=1")
    assert detail in incident.detail
    assert incident.repeatable or kind == "blocked"
    assert counterexamples(report) == []


def test_a_hang_names_its_input_and_is_no_counterexample(project):
    # The time that an execution may take is a share of the budget, so this one is short.
    report = explore(project, "test_incidents.py::test_waits_for_ever", budget=7, max_executions=6)
    assert [(each.kind, each.arguments) for each in report.incidents] == [("timeout", "n=1")]
    assert counterexamples(report) == []


def test_a_failure_that_does_not_repeat_in_a_fresh_process_is_flaky(project):
    report = explore(project, "test_incidents.py::test_depends_on_earlier_runs", max_executions=30)
    assert report.verdict == "flaky"
    assert counterexamples(report) == []


@pytest.mark.parametrize(
    ("selector", "shown"),
    [
        ("test_preconditions.py::test_argument_throws", "n=1"),
        ("test_preconditions.py::test_composite_throws", "1"),
        ("test_checks.py::test_returns_false", "n=1"),
    ],
)
def test_a_definition_error_is_shown_with_its_input(project, selector, shown):
    report = explore(project, selector, max_executions=30)
    assert report.verdict == "definition-error"
    assert shown in report.definition_errors[0].arguments
    assert counterexamples(report) == []


def test_a_witness_is_shown_as_it_was_before_the_call(project):
    report = explore(project, "test_inputs.py::test_mutates_and_then_fails", max_executions=30)
    assert [(each.shown, each.arguments) for each in counterexamples(report)] == [("xs=[1]",) * 2]


def test_the_projects_allowance_lets_a_write_through(copy_of):
    project = copy_of("contract")
    project = project.model_copy(update={"allow": Allowances(write=["written.txt"])})
    report = explore(project, "test_incidents.py::test_writes", max_executions=30)
    assert (report.verdict, report.incidents) == ("no-counterexample", [])
    assert (project.root / "written.txt").read_text() == "one"


def test_a_block_caught_at_import_does_not_hide_why_a_test_cannot_run(tmp_path):
    source = """
        import contextlib
        from hypothesis import given, strategies as st

        with contextlib.suppress(OSError):
            open("import.log", "w")

        @given(n=st.integers())
        def test_it(absent_fixture, n):
            pass
    """
    report = explore(write_project(tmp_path, {"test_it.py": source}), "test_it.py::test_it")
    assert "absent_fixture" in report.message + str(report.definition_errors)
