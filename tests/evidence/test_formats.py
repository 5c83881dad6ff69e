"""Each released format has a fixture, which every later release must read whole."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

from edgewise.errors import UserError
from edgewise.evidence.database import FORMAT
from edgewise.evidence.store import Store

STORES = Path(__file__).parents[2] / "fixtures" / "stores"


def restore(root, number):
    """Returns the file, and its rows by table."""
    with Store(root) as store:
        store.path.unlink()
    with contextlib.closing(sqlite3.connect(store.path)) as connection:
        connection.executescript((STORES / f"format-{number}.sql").read_text())
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return store.path, {
            name: connection.execute(f"SELECT * FROM {name}").fetchall()
            for (name,) in tables.fetchall()
        }


def holds(read, written):
    """Later formats may add fields."""
    if isinstance(written, dict):
        return all(holds(read[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds, read, written))
    return read == written


def is_whole(record, text):
    return holds(record.model_dump(mode="json"), json.loads(text))


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_witnesses_and_reports_open_whole(tmp_path, number):
    _, rows = restore(tmp_path, number)
    [(name, report, decisions, *_)] = rows["campaigns" if number == 1 else "reports"]
    for _ in ("migrating", "migrated"):
        with Store(tmp_path) as store:
            assert store.properties() == [name]
            assert is_whole(store.report(name), report)
            assert is_whole(store.decisions(name), decisions)
            assert all(is_whole(store.witness(row[0]), row[3]) for row in rows["witnesses"])
            assert [each.arguments for each in store.counterexamples(name)] == ["n=6172835"]


def test_the_seeds_of_the_first_format_are_kept(tmp_path):
    [(name, *_, seeds)] = restore(tmp_path, 1)[1]["campaigns"]
    with Store(tmp_path) as store:
        assert is_whole(store.search(name), f'{{"campaigns": 1, "seeds": {seeds}}}')


def test_the_progress_of_the_second_format_is_kept(tmp_path):
    _, rows = restore(tmp_path, 2)
    [(name, version, findings)] = rows["findings"]
    with Store(tmp_path) as store:
        assert is_whole(store.findings(name, version), findings)
        assert is_whole(store.search(name), rows["searches"][0][1])
        assert is_whole(store.answers(name), rows["answers"][0][1])


def test_a_migration_that_fails_midway_leaves_the_file_as_it_was(tmp_path):
    path, _ = restore(tmp_path, 1)
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE findings (in_the_way)")
    before = path.read_bytes()
    with pytest.raises(UserError, match="cannot be used"):
        Store(tmp_path)
    assert path.read_bytes() == before


def test_a_newer_format_is_refused_and_left_as_it_is(tmp_path):
    path, _ = restore(tmp_path, FORMAT)
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(UserError, match="newer Edgewise"):
        Store(tmp_path)
    assert path.read_bytes() == before
