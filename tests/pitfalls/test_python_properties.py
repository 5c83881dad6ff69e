"""Hypothesis tests of shapes that have tripped tools of this kind up."""

import subprocess
import sys

import pytest

from support.projects import explore, install, write_project

SOURCE = """
import contextlib, os, unittest
import pytest
from hypothesis import given, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

class Idle(RuleBasedStateMachine):
    @rule()
    def wait(self): pass
    @rule()
    def rest(self): pass

TestIdle = Idle.TestCase

@given(st.lists(st.booleans(), min_size=3, max_size=3), st.lists(st.none(), max_size=0))
def test_forced(three, none):
    assert len(three) == 3 and not none

@given(st.integers(1 << 20_000, 1 << 20_001))
def test_huge(n):
    assert n % 1_000_003 != 77

@given(st.recursive(st.integers(), lambda inner: st.lists(inner, min_size=1), max_leaves=10_000))
def test_recursive(tree):
    while isinstance(tree, list):
        tree = tree[-1]
    assert isinstance(tree, int)

@given(st.integers(min_value=0).map(lambda n: n * (n > 1 << 34) or n % 99))
def test_repeats_text(n):
    assert len("ab" * min(n, 1 << 40)) % 2 == 0

@given(st.integers().filter(lambda n: n != n))
def test_nothing_passes_the_filter(n):
    pass

@given(st.text("abc", min_size=1))
def test_makes_folders(name):
    os.makedirs(name, exist_ok=True)

def parity(n):
    return "odd" if n % 2 else "even"

@given(st.integers())
def test_holds_every_descriptor(n):
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            while True:
                held.callback(os.close, os.dup(0))
        assert parity(n)

@given(st.integers(0, 5))
def test_layout(n):
    with contextlib.nullcontext():
        with contextlib.nullcontext():
            pass
        with contextlib.nullcontext():
            match n:
                case (
                    0
                    | 1
                ):
                    pass

@pytest.mark.parametrize("limit", [30, 10**30])
@given(n=st.integers(0, 10**9))
def test_parametrized(limit, n):
    assert n * 3 != 370_370_367 + limit

class Case(unittest.TestCase):
    @given(st.integers())
    def test_method(self, n):
        self.assertLess(n, 9)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("shapes"), {"test_it.py": SOURCE})


def run(project, name, executions=300, **options):
    return explore(project, f"test_it.py::{name}", 300, max_executions=executions, **options)


@pytest.mark.parametrize("name", ["TestIdle", "test_forced", "test_recursive"])
def test_every_input_is_one_that_the_strategy_can_make(project, name):
    report = run(project, name)
    assert (report.verdict, report.executions, report.incidents) == ("no-counterexample", 300, [])


def test_an_integer_too_long_for_decimal_is_solved_for_and_shown(project):
    witness = run(project, "test_huge", 3000, exit_first=True).witnesses[0]
    assert int(witness.arguments.removeprefix("n="), 16) % 1_000_003 == 77


def test_a_text_repeated_without_bound_meets_the_memory_cap_and_no_assertion(project):
    report = run(project, "test_repeats_text", 100)
    assert (report.verdict, report.incidents[0].kind) == ("no-counterexample", "crash")


def test_a_filter_that_nothing_passes_ends_as_inconclusive(project):
    report = run(project, "test_nothing_passes_the_filter", 5)
    assert (report.verdict, list(report.statuses)) == ("inconclusive", ["discarded"])


def test_odd_inputs_leave_no_oddly_named_folders(project):
    assert list(run(project, "test_makes_folders").statuses) == ["blocked"]
    assert not list(project.root.glob("[abc]*"))


def test_a_check_that_holds_every_descriptor_still_has_its_edges_recorded(project):
    report = run(project, "test_holds_every_descriptor", 60)
    assert (report.verdict, report.incidents) == ("no-counterexample", [])
    assert [each.status for each in report.edges if each.function == "parity"] == ["covered"] * 2


def test_layout_makes_no_phantom_edge(project):
    report = run(project, "test_layout")
    assert sorted((each.outcome, each.status) for each in report.edges) == [
        ("case 1", "covered"),
        ("no match", "covered"),
    ]


def test_a_unittest_method_is_a_property(project):
    assert run(project, "Case::test_method", exit_first=True).witnesses[0].arguments == "n=9"


def test_a_parametrized_tests_counterexample_is_saved_under_its_own_key(project):
    assert run(project, "test_parametrized[30]", 3000, exit_first=True).witnesses[0].saved
    command = [sys.executable, "-m", "pytest", "-q", "-k", "parametrized"]
    plain = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stdout
    assert "FAILED test_it.py::test_parametrized[30]" in plain and "1 failed, 1 passed" in plain


def test_a_save_for_pytest_that_fails_is_reported(tmp_path):
    project = write_project(tmp_path, {"test_it.py": SOURCE, ".hypothesis": "a file in the way"})
    witness = run(project, "Case::test_method", exit_first=True).witnesses[0]
    assert not witness.saved and "cannot be written" in witness.save_note


SOFT = """
from hypothesis import given, strategies as st
from pytest_check import check

@given(st.integers(0, 99))
def test_soft(n):
    check.less(n, 40)

@given(st.integers(0, 99))
def test_known(n):
    check.less(n, 40, xfail="a known fault")
"""


def test_a_soft_assertion_fails_the_check_unless_it_is_expected_to(tmp_path):
    variables = install(tmp_path / "packages", "pytest-check==3.1.0")
    project = write_project(tmp_path / "project", {"test_it.py": SOFT}, environment=variables)
    assert run(project, "test_soft", exit_first=True).witnesses[0].arguments == "n=40"
    assert run(project, "test_known").verdict == "no-counterexample"
