"""The demo's claim: plain Hypothesis misses the bug, and Edgewise's search finds it."""

import shutil
import subprocess
import sys
from datetime import date, timedelta

import pytest

from support.command import CHECKOUT, counterexamples, run_json

PROPERTY = "tests/test_billing.py::test_day_numbers_round_trip"


@pytest.fixture
def demo(tmp_path):
    leftovers = shutil.ignore_patterns(".*", "__pycache__")
    return shutil.copytree(CHECKOUT / "fixtures" / "demo", tmp_path / "demo", ignore=leftovers)


def plain_pytest(demo, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, cwd=demo, capture_output=True, text=True)


@pytest.mark.parametrize("seed", range(3))
def test_plain_hypothesis_misses_the_bug(demo, seed):
    assert "2 passed" in plain_pytest(demo, f"--hypothesis-seed={seed}").stdout


def test_the_search_finds_the_bug_and_hands_it_to_pytest(demo):
    (campaign,) = run_json(demo, PROPERTY, "--max-executions", 40_000).json["campaigns"]
    (witness,) = counterexamples(campaign)
    assert witness["origin"] in ("solver", "mutation")
    day = date(1970, 1, 1) + timedelta(int(witness["arguments"].removeprefix("number=")))
    assert (day.year % 400, day.month, day.day) == (0, 12, 31)
    assert any(edge["frontier"] for edge in campaign["edges"])
    assert "1 failed" in plain_pytest(demo, PROPERTY).stdout


def test_the_mended_demo_has_no_counterexample(demo):
    dates = demo / "billing" / "dates.py"
    dates.write_text(dates.read_text().replace("years == 4", "years == 4 or centuries == 4"))
    outcome = run_json(demo, "--max-executions", 20_000)
    assert list(outcome.verdicts.values()) == ["no-counterexample"] * 2
    shown = [each["formula"] for run in outcome.json["campaigns"] for each in run["hypotheses"]]
    assert "result <= price" in shown
