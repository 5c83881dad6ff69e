"""Which functions and calls are observed, on real campaigns."""

import pytest

from support.hypothesis_runs import claims, project_for, run
from support.projects import write_project

CODE = """
    def double(n): return n << 1
    def negate(n): return ~n
    def outer(n):
        negate(n)
        return str(double(n))
    class Shifter:
        def __rlshift__(self, n): return n << 2
"""
INTEGER = "st.integers()"


def functions(report):
    return {each.function: each for each in report.hypotheses}


def test_only_what_bears_on_the_assertion_is_observed(tmp_path):
    project = project_for(tmp_path, CODE, "unused = negate(n)\nassert outer(n)", n=INTEGER)
    [found] = run(project).hypotheses
    assert (found.function, found.formula) == ("double", "result == 2 * n")
    assert found.relevance.startswith("Line 6 of the test uses `outer`, which uses `double`")
    assert functions(run(project, policy="unfocused", fresh=True)).keys() == {"double", "negate"}


def test_a_call_that_cannot_be_followed_is_observed_as_a_fallback(tmp_path):
    report = run(project_for(tmp_path, CODE, "assert n << Shifter() != 1", n=INTEGER))
    assert functions(report)["Shifter.__rlshift__"].relevance.startswith("Fallback")
    assert any("fallback" in note for note in report.notes)


@pytest.mark.parametrize(
    ("strategy", "before"),
    [
        ("st.data()", "data.draw(st.just(None).map(halve))"),
        ("st.just(None).map(halve)", "pass"),
        ("st.none()", "assume(halve(None) is None)"),
    ],
)
def test_calls_in_generators_and_preconditions_do_not_count(tmp_path, strategy, before):
    code = "def halve(s): return s and s[::2]\n"
    check = f"{before}\nassert halve(s + s) is not None"
    report = run(project_for(tmp_path, code, check, data=strategy, s="st.text()"))
    assert "2 * len(result) == len(s)" in claims(report)


def test_a_discarded_execution_does_not_count(tmp_path):
    check = "out = shift(n)\nassume(n % 4)\nassert out != 1"
    code = "def shift(n): return n << 1 if n % 4 else n"
    assert "result == 2 * n" in claims(run(project_for(tmp_path, code, check, n=INTEGER)))


def test_methods_of_a_state_machine_are_observed(tmp_path):
    source = """
        from hypothesis import strategies as st
        from hypothesis.stateful import RuleBasedStateMachine, rule

        class Stack:
            def __init__(self):
                self.items = []
            def push(self, item):
                self.items.append(item)

        class Machine(RuleBasedStateMachine):
            def __init__(self):
                super().__init__()
                self.stack = Stack()
            @rule(item=st.integers())
            def push(self, item):
                self.stack.push(item)
                assert self.stack.items[-1] == item

        TestMachine = Machine.TestCase
    """
    report = run(write_project(tmp_path, {"test_it.py": source}), max_executions=3_000)
    assert "len(self.items) == len(old(self.items)) + 1" in claims(report, "Stack.push")


def test_untidy_files_give_the_same_hypotheses(tmp_path):
    project = project_for(tmp_path / "a folder", "", "assert Größe().mal(n) != 1", n=INTEGER)
    source = "\ufeffclass Größe:\r\n\tdef mal(self, zähler):\r\n\t\t'é'; return zähler << 1\r\n"
    (project.root / "tested.py").write_bytes(source.encode())
    [found] = run(project).hypotheses
    assert found.formula == "result == 2 * zähler"
    assert (found.span.line, found.span.column, found.span.end_column) == (3, 8, 26)
