"""The worker in each supported Python, with the oldest and the newest supported Hypothesis."""

import subprocess

import pytest

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.options import Options
from edgewise.runtimes.launch import launch
from edgewise.workers.python.adapter.compatibility import NEWEST_TESTED, OLDEST
from support.projects import write_project
from support.tools import conda_programs

SOURCE = """
import os, sqlite3, subprocess
from hypothesis import assume, example, given, strategies as st

def advance(n, words):
    match words:
        case [first, *_] if first.startswith("id-"):
            return n * 3
        case []:
            return -~n
    return sum(len(word) for word in words if word)

@given(st.integers(), st.lists(st.text()))
def test_solved(n, words):
    assert advance(n, words) != 370_370_367 or not words

def successor(n):
    return -~n

@given(st.integers())
def test_holds(n):
    assert successor(n) is not None

@given(st.integers(0, 9))
def test_ill_defined(n):
    assume(1 / (n - 3))

@example(7)
@given(st.integers(0, 3))
def test_unruly(n):
    if n == 7:
        os._exit(3)
    elif n == 1:
        open("written", "w")
    elif n == 2:
        subprocess.run(["touch", "written"])
    elif n == 3:
        sqlite3.connect(":memory:").execute("attach 'written' as other")
"""


@pytest.mark.parametrize(
    ("python", "hypothesis"),
    [
        ("3.10", OLDEST),
        ("3.10", NEWEST_TESTED),
        ("3.12", NEWEST_TESTED),
        ("3.13", NEWEST_TESTED),
        ("3.14", OLDEST),
        ("3.14", NEWEST_TESTED),
    ],
    ids=str,
)
def test_every_build_and_the_guard_work(tmp_path, python, hypothesis):
    """The other tests run on 3.11."""
    executable = conda_programs(f"python {python}.*", "pip") / "python"
    packages = tmp_path / "packages"
    # The newest releases no longer install on the oldest Python, which gets the last that does.
    requirements = ["pytest==9.*", "hypothesis<={}.{}.0".format(*hypothesis)]
    install = [executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", packages]
    subprocess.run([*install, *requirements], check=True)
    project = write_project(
        tmp_path / "project", {"test_it.py": SOURCE}, environment={"PYTHONPATH": str(packages)}
    )

    with launch(project.model_copy(update={"executable": executable})) as runtime:

        def campaign_on(name, executions):
            options = Options(max_executions=executions, exit_first=True)
            return Campaign(runtime, f"test_it.py::test_{name}", options)

        def run(name, executions):
            with campaign_on(name, executions) as campaign:
                report = campaign.run(300)
            assert not report.faults, report.faults
            return report

        solved = run("solved", 20_000)
        assert solved.runtime.startswith(f"CPython {python}."), solved.message
        witness = solved.witnesses[0]
        assert (witness.arguments, witness.saved) == ("n=123456789, words=['id-']", True)
        with campaign_on("solved", 1) as campaign:
            assert campaign.replay(witness.id).narration.steps

        assert "result == n + 1" in [each.formula for each in run("holds", 24_000).hypotheses]
        assert run("ill_defined", 100).definition_errors[0].arguments == "n=3"
        unruly = run("unruly", 30)
    assert [each.kind for each in unruly.incidents] == ["crash", "blocked"]
    assert unruly.verdict == "no-counterexample" and not (project.root / "written").exists()
