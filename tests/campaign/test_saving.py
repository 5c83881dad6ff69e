"""Kills, full disks and damaged files cost no witness and no result."""

import contextlib
import resource
import sqlite3
import subprocess

import pytest

from edgewise.evidence.store import Store
from support.command import COMMAND, FAILS, edgewise, environment
from support.processes import wait_until
from support.projects import campaign_on, explore, write_project

NAME = "test_it.py::test_fails"
SLOW_TO_SHRINK = """
import time
from hypothesis import given, strategies as st

calls = []

@given(st.integers())
def test_fails(n):
    calls.append(n)
    if len(calls) > 2 and calls[0] >= 50:  # Only the worker that confirms starts with a failure.
        time.sleep(600)
    assert n < 50
"""


def stored(root):
    with Store(root) as store:
        return store.counterexamples(NAME)


def test_a_counterexample_survives_a_kill_while_it_is_being_shrunk(tmp_path):
    write_project(tmp_path, {"test_it.py": SLOW_TO_SHRINK})
    command = [COMMAND, "run", "--budget", "600"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment()) as run:
        try:
            [witness] = wait_until(lambda: stored(tmp_path))
        finally:
            run.kill()
    assert not witness.shrunk
    assert edgewise(tmp_path, "replay", witness.id).status == 1


@contextlib.contextmanager
def no_room():
    """No file of this process may grow. Workers that are running already are not affected."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_failed_save_is_reported_beside_the_result_and_tried_again(tmp_path):
    project = write_project(tmp_path, {"test_it.py": FAILS})
    earlier = explore(project, NAME, exit_first=True).witnesses[0]
    write_project(tmp_path, {"test_it.py": FAILS.replace("n < 50", "n > -70")})
    with campaign_on(project, NAME, max_executions=300) as campaign:
        with no_room():
            report = campaign.run(60)
        assert (report.verdict, report.witnesses[0].arguments) == ("counterexample", "n=-70")
        assert "were not saved" in report.storage_problem
        assert stored(tmp_path) == [earlier]
        assert campaign.run(60).storage_problem is None
    assert [each.arguments for each in stored(tmp_path)] == ["n=-70", "n=50"]


def garble_record(path):
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE witnesses SET record = '{' WHERE kind = 'counterexample'")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        garble_record,
    ],
    ids=["overwritten", "cut short", "one record"],
)
def test_a_damaged_store_is_named_and_left_alone_and_the_campaign_runs(tmp_path, damage):
    project = write_project(tmp_path, {"test_it.py": FAILS})
    explore(project, NAME, exit_first=True)
    with Store(tmp_path) as store:
        path = store.path
    damage(path)
    before = path.read_bytes()
    report = explore(project, NAME, exit_first=True)
    assert report.witnesses[0].arguments == "n=50"
    assert str(path) in report.storage_problem and "Move it away" in report.storage_problem
    assert path.read_bytes() == before
