from support.projects import campaign_on, explore, write_project

SHARED_HELPER = """
from hypothesis import assume, given, strategies as st

def checked(n):
    assert n != 3
    return n

@given(st.integers(0, 9))
def test_it(n):
    assume(checked(n) is not None)
    checked(n - 5)
"""


def test_a_definition_error_does_not_hide_a_counterexample_raised_from_the_same_line(tmp_path):
    project = write_project(tmp_path, {"test_it.py": SHARED_HELPER})
    report = explore(project, "test_it.py", max_executions=300)
    assert [error.arguments for error in report.definition_errors] == ["n=3"]
    assert (report.verdict, report.witnesses[0].arguments) == ("counterexample", "n=8")


LIFETIME = """
import weakref
from hypothesis import given, strategies as st

class Box:
    pass

@given(st.integers())
def test_it(n):
    box = Box()
    box.size = n
    reference = weakref.ref(box)
    assert box.size == n
    del box
    assert reference() is None
"""


def test_a_failure_that_only_watching_causes_is_not_reported(tmp_path):
    project = write_project(tmp_path, {"test_it.py": LIFETIME})
    report = explore(project, "test_it.py", max_executions=3000)
    assert (report.verdict, report.statuses) == ("no-counterexample", {"passed": 3000})
    assert report.phases["observation"] > 0


LATE_USE_OF_RANDOM = """
import random
from hypothesis import given, strategies as st

@given(st.integers())
def test_it(n):
    if n * 3 == 370_370_367:
        random.random()
    if n % 1000 == 617:
        assert random.random() == random.Random(0).random()
"""


def test_the_global_generator_is_seeded_as_hypothesis_seeds_it(tmp_path):
    project = write_project(tmp_path, {"test_it.py": LATE_USE_OF_RANDOM})
    report = explore(project, "test_it.py", max_executions=20_000)
    assert (report.verdict, report.evidence) == ("no-counterexample", "full")


def test_a_file_mended_during_the_campaign_makes_it_stale_and_not_flaky(tmp_path):
    source = "from hypothesis import given, strategies as st\n\n@given(st.integers())\n"
    source += "def test_it(n):\n    assert n < 10\n"
    with campaign_on(write_project(tmp_path, {"test_it.py": source}), "test_it.py") as campaign:
        write_project(tmp_path, {"test_it.py": source.replace("n < 10", "n < n + 1")})
        report = campaign.run(60)
    assert (report.verdict, report.evidence) == ("inconclusive", "stale")
    assert report.message == "test_it.py changed during the campaign."


DEEP = """
from hypothesis import given, strategies as st

def depth(n):
    return depth(n - 1) + 1 if n else 0

@given(st.integers(0, 10**6))
def test_it(n):
    assert depth(n) == n
"""


def test_an_overflowing_stack_shrinks_to_a_depth_that_overflows_under_hypothesis_too(tmp_path):
    report = explore(write_project(tmp_path, {"test_it.py": DEEP}), "test_it.py", exit_first=True)
    witness = report.witnesses[0]
    assert (witness.failure.exception, witness.shrunk) == ("RecursionError", True)
    assert 2000 < int(witness.arguments.removeprefix("n=")) < 2100


SLEEPY = """
import time
from hypothesis import given, strategies as st

@given(st.integers())
def test_it(n):
    time.sleep(0.05)
    assert n * 3 != 370_370_367
"""


def test_the_solver_gets_its_turn_on_a_test_whose_time_is_all_waiting(tmp_path):
    report = explore(write_project(tmp_path, {"test_it.py": SLEEPY}), "test_it.py", exit_first=True)
    assert (report.witnesses[0].origin, report.witnesses[0].arguments) == ("solver", "n=123456789")
