"""A campaign never passes while an example or a saved failure has not been run."""

import pytest

from edgewise.campaign.bench import Bench
from edgewise.suite.shares import was_cut_too_short
from support.command import HEADER
from support.projects import campaign_on, explore, write_project

EXAMPLES = "".join(f"@example(n={-n})\n" for n in range(1, 6))
TEST = f"{HEADER}from hypothesis import example\n{EXAMPLES}@given(st.integers(0))\ndef test_it(n): "


@pytest.mark.parametrize("failing", [-1, -5])
def test_slow_examples_all_get_their_turn(tmp_path, monkeypatch, failing):
    project = write_project(tmp_path, {"test_it.py": f"{TEST}assert n != {failing}"})
    # With no seconds for it, a replay ends after its first input.
    seconds_left = Bench.seconds_left
    monkeypatch.setattr(Bench, "seconds_left", lambda bench: 0 * seconds_left(bench))
    report = explore(project, "test_it.py", max_executions=50, exit_first=True)
    assert [each.arguments for each in report.witnesses] == [f"n={failing}"]


def test_examples_that_are_left_make_it_inconclusive_until_it_resumes(tmp_path):
    project = write_project(tmp_path, {"test_it.py": f"{TEST}pass"})
    with campaign_on(project, "test_it.py", max_executions=2) as campaign:
        report = campaign.run(120)
        assert (report.verdict, report.untried) == ("inconclusive", 3)
        assert was_cut_too_short(report.model_copy(update={"ended": "deadline"}))
        campaign.bench.options = campaign.bench.options.model_copy(update={"max_executions": 9})
        assert campaign.run(120).verdict == "no-counterexample"


def test_a_saved_failure_that_is_left_makes_it_inconclusive(tmp_path):
    project = write_project(tmp_path, {"test_it.py": f"{TEST}assert n < 50"})
    first = explore(project, "test_it.py", max_executions=500, exit_first=True)
    assert first.verdict == "counterexample"
    assert explore(project, "test_it.py", max_executions=5).verdict == "inconclusive"


def test_it_tells_whether_it_got_as_far_as_an_earlier_crash(tmp_path):
    project = write_project(tmp_path, {"test_it.py": f"import os\n{TEST}n > 50 and os._exit(3)"})
    assert explore(project, "test_it.py", max_executions=30).incidents
    assert explore(project, "test_it.py", max_executions=5).untried_troubles
    assert not explore(project, "test_it.py", max_executions=30).untried_troubles
