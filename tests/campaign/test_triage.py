from support.projects import explore, write_project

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
