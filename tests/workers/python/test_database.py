"""A counterexample goes into Hypothesis's own database, where that can hold it."""

import pytest

from support.languages import LANGUAGES
from support.projects import explore

PYTHON = LANGUAGES["python"]
FILE = "tests/test_witnesses.py"
RARE = "n=694532628"


@pytest.fixture
def project(tmp_path):
    return PYTHON.copy(tmp_path, "shapes")


def counterexample(project, name):
    report = explore(project, f"{FILE}::{name}", exit_first=True, max_executions=50_000)
    assert report.verdict == "counterexample", report.message
    return report.witnesses[0]


def test_the_next_plain_run_fails_on_a_saved_counterexample(project):
    assert PYTHON.run_plainly(project, f"{FILE}::test_rare").returncode == 0
    witness = counterexample(project, "test_rare")
    assert (witness.arguments, witness.saved) == (RARE, True)
    after = PYTHON.run_plainly(project, f"{FILE}::test_rare")
    assert after.returncode == 1
    assert RARE in after.stdout


@pytest.mark.parametrize(
    ("name", "reason"),
    [("test_database_off", "is off"), ("test_database_elsewhere", "not a local")],
)
def test_a_database_that_cannot_hold_it_is_named(project, name, reason):
    witness = counterexample(project, name)
    assert not witness.saved
    assert reason in witness.save_note
    assert not (project.root / ".hypothesis").exists()
