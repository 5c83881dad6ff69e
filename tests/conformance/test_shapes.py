"""However a property is written, a campaign finds its bug and shrinks it."""

import pytest

from support.languages import Pair, each_case
from support.projects import explore

FILE = Pair("tests/test_shapes.py", "shapes.test.js")
PARCEL = "parcel=postage.Parcel(grams=500, express=False)"


@pytest.fixture(scope="module")
def project(copy_of):
    return copy_of("shapes")


@pytest.fixture
def counterexample(language, project):
    def find(name):
        selector = f"{language(FILE)}::{language(name)}"
        report = explore(project, selector, exit_first=True, max_executions=2000)
        assert (report.verdict, report.incidents) == ("counterexample", []), report.message
        [witness] = [each for each in report.witnesses if each.kind == "counterexample"]
        return witness

    return find


@each_case(
    "name, arguments",
    python=[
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
    node=[
        ("group > hooks", "[500]"),
        ("own server", "[500]"),
        ("parametrized 100", "[500]"),
        ("parent > child", "[500]"),
        ("exported again", "[500]"),
        ("several#2", "[500]"),
        ("record", "[{ grams: 500 }]"),
        ("explicit example", "[500]"),
        ("async", "[500]"),
    ],
)
def test_the_bug_is_found_and_shrunk(counterexample, name, arguments):
    assert counterexample(name).arguments == arguments


def test_each_parameter_is_a_property_of_its_own(language, project):
    name = language(Pair("test_parametrized[0]", "parametrized 0"))
    report = explore(project, f"{language(FILE)}::{name}", max_executions=200)
    assert report.verdict == "no-counterexample"
    path = language(Pair("src/postage/__init__.py", "postage.js"))
    covered = {(e.path, e.outcome) for e in report.edges if e.status == "covered"}
    assert covered == {(path, "true"), (path, "false")}


def test_a_counterexample_comes_with_its_exception_traceback_and_notes(language, counterexample):
    witness = counterexample(Pair("test_plain", "plain"))
    assert witness.failure.exception == "AssertionError"
    assert language(Pair("assert postage.is_fair(grams)", "shapes.test.js:13")) in witness.traceback
    assert witness.notes == language(Pair(["costs 500"], []))


@each_case(
    "name, reason, step",
    python=[
        ("test_data", "st.data()", "(grams): 500"),
        ("TestSack::runTest", "state machine", "state.add(grams=300)"),
    ],
    node=[("data", "cannot be written as an example", "500")],
)
def test_without_source_the_steps_are_shown_and_the_reason_given(
    counterexample, name, reason, step
):
    witness = counterexample(name)
    assert (witness.arguments, witness.pin) == (None, None)
    assert reason in witness.pin_refusal
    assert step in "\n".join([witness.shown, *witness.notes])
