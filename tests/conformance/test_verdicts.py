"""What a whole campaign makes of executions that neither pass nor show a bug."""

import pytest

from edgewise.project import Allowances
from support.languages import Pair, each_case, only
from support.projects import explore


@pytest.fixture(scope="module")
def project(copy_of):
    return copy_of("contract")


def counterexamples(report):
    return [witness for witness in report.witnesses if witness.kind == "counterexample"]


@each_case(
    "name, kind, detail",
    ("writes_and_catches", "blocked", Pair("os.remove('pytest.ini')", 'fs.rmSync("package.json")')),
    ("starts_a_program", "blocked", 'add "true" to allow.run'),
    ("ends_its_process", "crash", Pair("exit code 3", "process.exit(3)")),
    ("segfaults", "crash", "SIGSEGV"),
    ("exhausts_memory", "crash", "memory"),
)
def test_an_incident_names_its_input_and_is_no_counterexample(
    language, project, name, kind, detail
):
    # Filling the whole of Node's heap would race with the time limit.
    project = project.model_copy(
        update={"environment": {"NODE_OPTIONS": "--max-old-space-size=64"}}
    )
    report = explore(project, language.id("incidents", name), max_executions=6)
    [incident] = report.incidents
    assert (incident.kind, incident.arguments) == (kind, language.arguments(n=1))
    assert language(detail) in incident.detail
    assert incident.repeatable or kind == "blocked"
    assert counterexamples(report) == []


def test_a_hang_names_its_input_and_is_no_counterexample(language, project):
    # The time that an execution may take is a share of the budget, so this one is short.
    report = explore(
        project, language.id("incidents", "waits_for_ever"), budget=7, max_executions=6
    )
    assert [(each.kind, each.arguments) for each in report.incidents] == [
        ("timeout", language.arguments(n=1))
    ]
    assert counterexamples(report) == []


def test_a_failure_that_does_not_repeat_in_a_fresh_process_is_flaky(language, project):
    report = explore(
        project, language.id("incidents", "depends_on_earlier_runs"), max_executions=30
    )
    assert report.verdict == "flaky"
    assert counterexamples(report) == []


@each_case(
    "file, name, shown",
    ("preconditions", "argument_throws", Pair("n=1", "[1]")),
    ("preconditions", "composite_throws", "1"),
    python=[("checks", "returns_false", "n=1")],
    node=[("checks", "returns_a_number", "[1]")],
)
def test_a_definition_error_is_shown_with_its_input(language, project, file, name, shown):
    report = explore(project, language.id(file, name), max_executions=30)
    assert report.verdict == "definition-error"
    assert language(shown) in report.definition_errors[0].arguments
    assert counterexamples(report) == []


def test_a_witness_is_shown_as_it_was_before_the_call(language, project):
    report = explore(project, language.id("inputs", "mutates_and_then_fails"), max_executions=30)
    before = language.arguments(xs=[1])
    assert [(each.shown, each.arguments) for each in counterexamples(report)] == [(before, before)]


def test_the_projects_allowance_lets_a_write_through(language, copy_of):
    project = copy_of("contract")
    project = project.model_copy(update={"allow": Allowances(write=["written.txt"])})
    report = explore(project, language.id("incidents", "writes"), max_executions=30)
    assert (report.verdict, report.incidents) == ("no-counterexample", [])
    assert (project.root / "written.txt").read_text() == "one"


@only("python")
def test_a_block_caught_at_import_does_not_hide_why_a_test_cannot_run(language, tmp_path):
    source = """
        import contextlib
        from hypothesis import given, strategies as st

        with contextlib.suppress(OSError):
            open("import.log", "w")

        @given(n=st.integers())
        def test_it(absent_fixture, n):
            pass
    """
    report = explore(language.write(tmp_path, {"test_it.py": source}), "test_it.py::test_it")
    assert "absent_fixture" in report.message + str(report.definition_errors)
