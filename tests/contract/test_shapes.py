"""However a property is written, a campaign finds its bug and shrinks it."""

import pytest

from support.projects import explore

PARCEL = "parcel=postage.Parcel(grams=500, express=False)"


@pytest.fixture(scope="module")
def project(copy_of):
    return copy_of("shapes")


def counterexample(project, name):
    report = explore(project, f"tests/test_shapes.py::{name}", exit_first=True, max_executions=2000)
    assert (report.verdict, report.incidents) == ("counterexample", []), report.message
    [witness] = [each for each in report.witnesses if each.kind == "counterexample"]
    return witness


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("test_fixtures", "grams=500"),
        ("test_own_server", "grams=500"),
        ("test_parametrized[100]", "grams=500"),
        ("TestClass::test_method", "grams=500"),
        ("TestUnit::test_method", "grams=500"),
        ("test_module_alias", "grams=500"),
        ("test_name_alias", "grams=500"),
        ("test_patched", "grams=500"),
        ("test_composite", PARCEL),
        ("test_builds", PARCEL),
        ("test_explicit_example", "grams=500"),
        ("test_async", "grams=500"),
        ("test_inner", "grams=500"),
    ],
)
def test_the_bug_is_found_and_shrunk(project, name, arguments):
    assert counterexample(project, name).arguments == arguments


def test_each_parameter_is_a_property_of_its_own(project):
    report = explore(project, "tests/test_shapes.py::test_parametrized[0]", max_executions=200)
    assert report.verdict == "no-counterexample"
    covered = {(e.path, e.outcome) for e in report.edges if e.status == "covered"}
    assert covered == {("src/postage/__init__.py", "true"), ("src/postage/__init__.py", "false")}


def test_a_counterexample_comes_with_its_exception_traceback_and_notes(project):
    witness = counterexample(project, "test_plain")
    assert witness.failure.exception == "AssertionError"
    assert "assert postage.is_fair(grams)" in witness.traceback
    assert witness.notes == ["costs 500"]


@pytest.mark.parametrize(
    ("name", "reason", "step"),
    [
        ("test_data", "st.data()", "(grams): 500"),
        ("TestSack::runTest", "state machine", "state.add(grams=300)"),
    ],
)
def test_without_source_the_steps_are_shown_and_the_reason_given(project, name, reason, step):
    witness = counterexample(project, name)
    assert (witness.arguments, witness.pin) == (None, None)
    assert reason in witness.pin_refusal
    assert step in "\n".join(witness.notes)
