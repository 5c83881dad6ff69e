"""A new campaign goes on from the stored evidence of earlier ones."""

import pytest

from edgewise.evidence.store import Store
from edgewise.project import Allowances
from support.projects import campaign_on, explore, write_project

CODE = """
def f(n):
    return n + (31 * n + 777777) % 1000003 // 1000002

def sign(n):
    if n * 2 == 7:
        return -1
    if n * 7 == 8_641_969:
        return 0
    return 1
"""
TEST = """
from hypothesis import given, strategies as st
from code_ import f, sign

@given(st.integers())
def test_it(n):
    sign(n)
    assert f(n) is not None
"""


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path, {"code_.py": CODE, "test_it.py": TEST})


def run(project, executions=6000, **options):
    with campaign_on(project, "test_it.py", max_executions=executions, **options) as campaign:
        report = campaign.run(300)
        assert report.verdict == "no-counterexample", report.message
        return report, campaign.decisions()


def queries(decisions):
    return {query for step in decisions.steps for query in step.queries}


def edge(report, text):
    return next(each for each in report.edges if (each.text, each.outcome) == (text, "true"))


def refuted(report):
    return {each.formula: each.contradictions for each in report.hypotheses if each.contradictions}


def earlier_attempts(decisions):
    """At the edge that cannot be taken."""
    [target] = [each for each in decisions.targets if each.label.endswith("`n * 2 == 7` true")]
    return target.attempts - sum(step.target == target.key for step in decisions.steps)


def test_the_solver_is_not_asked_again_and_attempts_add_up(project):
    (_, first), (_, second) = run(project), run(project)
    assert queries(first) and not queries(first) & queries(second)
    assert sum(step.reused for step in second.steps)
    assert earlier_attempts(second) > earlier_attempts(first) == 0


def test_evidence_is_stale_after_an_edit_and_comes_back_with_the_text(project):
    first, _ = run(project, executions=40_000)
    assert refuted(first) and edge(first, "n * 2 == 7").reason == "infeasible"

    write_project(project.root, {"code_.py": CODE.replace("return 0", "return 2")})
    edited, decisions = run(project, executions=8)
    assert edge(edited, "n * 7 == 8_641_969").origin == "stored"
    assert not edited.hypotheses and earlier_attempts(decisions) == 0

    write_project(project.root, {"code_.py": CODE})
    restored, _ = run(project, executions=8)
    assert edge(restored, "n * 2 == 7").reason == "infeasible"
    assert restored.hypotheses == first.hypotheses
    [witness, *_] = next(iter(refuted(restored).values()))
    assert witness in {each.id for each in restored.witnesses}


LOGGED = """
from hypothesis import given, strategies as st

@given(st.binary(min_size=16, max_size=16))
def test_it(data):
    with open("inputs.log", "a") as log:
        print(data.hex(), file=log)
"""


def test_random_inputs_are_new_each_time_unless_the_run_is_fresh(tmp_path):
    project = write_project(tmp_path, {"test_it.py": LOGGED}, allow=Allowances(write=["."]))

    def inputs(**options):
        (tmp_path / "inputs.log").write_text("")
        explore(project, "test_it.py", max_executions=200, seed=5, **options)
        return (tmp_path / "inputs.log").read_text().split()

    first, second, fresh, third = inputs(), inputs(), inputs(fresh=True), inputs()
    assert fresh == first
    assert len(set(second) - set(first)) > len(set(second)) / 2
    assert len(set(third) - {*first, *second}) > len(set(third)) / 2


CRASHING = """
import os
from hypothesis import given, strategies as st

@given(st.integers())
def test_it(n):
    if n * 3 == 370_370_367:
        {}
    if n * 7 == 8_641_969:
        return
"""


def test_a_stored_input_that_now_crashes_is_reported_each_time_and_the_others_still_run(tmp_path):
    project = write_project(tmp_path, {"test_it.py": CRASHING.format("pass")})
    assert run(project)[0].evidence == "full"
    write_project(tmp_path, {"test_it.py": CRASHING.format("os._exit(1)")})
    for _ in range(2):
        report, _ = run(project, executions=12)
        assert [(each.arguments, each.repeatable) for each in report.incidents] == [
            ("n=123456789", True)
        ]
        assert edge(report, "n * 7 == 8_641_969").origin == "stored"


def test_a_campaign_that_was_open_meanwhile_keeps_anothers_inputs(project):
    with campaign_on(project, "test_it.py", max_executions=3) as editor:
        editor.run(60)
        hard_won = edge(run(project)[0], "n * 7 == 8_641_969").witness
        editor.run(60)
    with Store(project.root) as store:
        seeds = store.search("test_it.py::test_it").seeds
        assert store.witness(hard_won).witness.input in seeds
