import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from edgewise.campaign.report import Witness
from edgewise.errors import UserError
from edgewise.evidence import database
from edgewise.evidence.records import StoredWitness
from edgewise.evidence.store import Store
from edgewise.runtimes.protocol import Input
from support.projects import campaign_on, explore, write_project

FAILING = """
from hypothesis import given, settings, strategies as st

@settings(database=None)
@given(st.integers())
def test_it(n):
    assert n * 3 != 370_370_367
"""


def test_a_counterexample_outlives_its_campaign_and_keeps_its_id(tmp_path):
    project = write_project(tmp_path, {"test_it.py": FAILING})
    found = explore(project, "test_it.py", exit_first=True).witnesses[0]
    with Store(tmp_path) as store:
        assert store.witness(found.id[:5]).witness == found

    again = explore(project, "test_it.py", exit_first=True).witnesses[0]
    assert (again.id, again.origin) == (found.id, "stored")

    write_project(tmp_path, {"test_it.py": FAILING.replace("367", "368")})
    assert explore(project, "test_it.py", max_executions=50).verdict == "no-counterexample"
    with campaign_on(project, "test_it.py") as campaign:
        replayed = campaign.replay(found.id)
    assert (replayed.reproduced, replayed.message) == (False, "It now passes")


def test_nothing_is_written_into_the_project(tmp_path):
    project = write_project(tmp_path, {"test_it.py": FAILING})
    explore(project, "test_it.py", exit_first=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["pytest.ini", "test_it.py"]


def test_an_unknown_id_is_refused(tmp_path):
    with Store(tmp_path) as store, pytest.raises(UserError, match="No witness has the ID '%'"):
        store.witness("%")


def test_git_does_not_see_a_home_inside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEWISE_HOME", str(tmp_path / "ci-cache"))
    explore(write_project(tmp_path, {"test_it.py": FAILING}), "test_it.py", exit_first=True)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=tmp_path)
    assert seen.split() == [b"pytest.ini", b"test_it.py"]


def witness_of(number, kind):
    witness = Witness(
        id=f"{kind}-{number:04}",
        kind=kind,
        origin="random",
        arguments=None,
        shown="x" * 5000,
        found_after=0,
        input=Input(),
        about="",
    )
    return StoredWitness(property="test_it.py::test_it", witness=witness)


def test_past_its_bound_a_store_drops_old_edge_witnesses_before_counterexamples(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(database, "MOST_BYTES", 300_000)
    with Store(tmp_path) as store:
        store.save_witnesses([witness_of(0, "counterexample")])
        for first in range(0, 300, 10):
            store.save_witnesses(witness_of(first + step, "edge") for step in range(10))
        assert store.path.stat().st_size < 400_000
        assert store.witness("counterexample-0000") and store.witness("edge-0299")
        with pytest.raises(UserError, match="No witness"):
            store.witness("edge-0000")


def test_writers_that_open_a_new_store_at_once_lose_nothing(tmp_path):
    def write(number):
        with Store(tmp_path) as store:
            for step in range(5):
                store.save_witnesses([witness_of(10 * number + step, "counterexample")])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    with Store(tmp_path) as store:
        assert len(store.counterexamples("test_it.py::test_it")) == 30
