"""The demo's claim: the framework's own run misses the bug, and Edgewise's search finds it."""

import json
import shutil
import subprocess
import sys
from datetime import date, timedelta

import pytest

from support.command import CHECKOUT, counterexamples, run_json
from support.tools import npm_packages

PROPERTY = "tests/test_billing.py::test_day_numbers_round_trip"


def copy_of(name, folder):
    leftovers = shutil.ignore_patterns(".*", "__pycache__", "node_modules")
    return shutil.copytree(CHECKOUT / "fixtures" / name, folder / name, ignore=leftovers)


@pytest.fixture
def demo(tmp_path):
    return copy_of("demo", tmp_path)


@pytest.fixture
def typescript_demo(tmp_path):
    demo = copy_of("demo-ts", tmp_path)
    packages = json.loads((demo / "package.json").read_bytes())["devDependencies"]
    (demo / "node_modules").symlink_to(npm_packages(*map("@".join, packages.items())))
    return demo


def is_last_day_of_400_years(number):
    day = date(1970, 1, 1) + timedelta(int(number))
    return (day.year % 400, day.month, day.day) == (0, 12, 31)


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
    assert is_last_day_of_400_years(witness["arguments"].removeprefix("number="))
    assert any(edge["frontier"] for edge in campaign["edges"])
    assert "1 failed" in plain_pytest(demo, PROPERTY).stdout


def test_the_mended_demo_has_no_counterexample(demo):
    dates = demo / "billing" / "dates.py"
    dates.write_text(dates.read_text().replace("years == 4", "years == 4 or centuries == 4"))
    outcome = run_json(demo, "--max-executions", 20_000)
    assert list(outcome.verdicts.values()) == ["no-counterexample"] * 2
    shown = [each["formula"] for run in outcome.json["campaigns"] for each in run["hypotheses"]]
    assert "result <= price" in shown


def test_plain_fast_check_misses_the_bug(typescript_demo):
    seed = 'import fc from "fast-check"; fc.configureGlobal({ seed: 0 });'
    (typescript_demo / "seed.js").write_text(seed)
    settings = 'export default { test: { setupFiles: ["./seed.js"] } };'
    (typescript_demo / "vitest.config.js").write_text(settings)
    command = ["npm", "test", "--", "--no-cache", "--configLoader=native", "--no-color"]
    done = subprocess.run(command, cwd=typescript_demo, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stderr


def test_the_search_finds_the_typescript_bug_and_none_once_it_is_mended(typescript_demo):
    selector = "test/billing.test.ts::day numbers round trip"
    (campaign,) = run_json(typescript_demo, selector, "--max-executions", 40_000).json["campaigns"]
    (witness,) = counterexamples(campaign)
    assert is_last_day_of_400_years(witness["arguments"].strip("[]"))

    dates = typescript_demo / "src" / "dates.ts"
    dates.write_text(dates.read_text().replace("years === 4", "years === 4 || centuries === 4"))
    outcome = run_json(typescript_demo, "--max-executions", 5000)
    assert list(outcome.verdicts.values()) == ["no-counterexample"] * 2
