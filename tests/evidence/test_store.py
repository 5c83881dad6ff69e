import sqlite3
from pathlib import Path

import pytest

from edgewise.errors import UserError
from edgewise.evidence.database import FORMAT
from edgewise.evidence.store import Store
from support.projects import campaign_on, explore, write_project

STORES = Path(__file__).parents[2] / "fixtures" / "stores"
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


def test_a_newer_or_damaged_store_is_refused_and_left_as_it_is(tmp_path):
    with Store(tmp_path) as store:
        path = store.path
    with sqlite3.connect(path) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(UserError, match="newer Edgewise"):
        Store(tmp_path)
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="cannot be used"):
        Store(tmp_path)
    assert path.read_bytes() == b"not a database" * 100


def test_a_store_of_the_first_format_opens_whole(tmp_path):
    with Store(tmp_path) as store:
        path = store.path
    path.unlink()
    with sqlite3.connect(path) as connection:
        connection.executescript((STORES / "format-1.sql").read_text())
        identities = [each for (each,) in connection.execute("SELECT id FROM witnesses")]
    with Store(tmp_path) as store:
        (name,) = store.properties()
        witnesses = {each: store.witness(each).witness for each in identities}
        assert witnesses == {each.id: each for each in store.report(name).witnesses}
        assert [each.arguments for each in store.counterexamples(name)] == ["n=6172835"]
        assert store.decisions(name).steps[0].target == "unrestricted"
        assert store.search(name).seeds
