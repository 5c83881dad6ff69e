"""Hypothesis's example database: read for seeds, added to, and never deleted from."""

from __future__ import annotations

import itertools
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from hypothesis import Phase
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.database import DirectoryBasedExampleDatabase, choices_from_bytes, choices_to_bytes
from hypothesis.internal.reflection import function_digest

from edgewise.choices import Choice

MOST_SEEDS = 50
_homes: dict[str, Path] = {}


def move_home(directory: str) -> None:
    """Keep Hypothesis's caches out of the project, and warm from one project to the next."""
    _homes["project"] = Path(
        os.environ.get("HYPOTHESIS_STORAGE_DIRECTORY") or ".hypothesis"
    ).absolute()
    _homes["ours"] = Path(directory)
    set_hypothesis_home_dir(directory)


class NotSaved(Exception):
    """Its message is the reason."""


def stored_choices(state: Any) -> list[Sequence[Choice]]:
    try:
        database, key = _locate(state)
    except NotSaved:
        return []
    decoded = map(choices_from_bytes, sorted(itertools.islice(database.fetch(key), MOST_SEEDS)))
    return [choices for choices in decoded if choices is not None]


def save(state: Any, choices: Sequence[Choice]) -> None:
    database, key = _locate(state)
    value = choices_to_bytes(choices)
    scratch = tempfile.tempdir
    try:
        _make_directory(database.path)
        # Hypothesis renames a temporary file into place, which silently fails across devices.
        tempfile.tempdir = str(database.path)
        database.save(key, value)
    except OSError as error:
        raise NotSaved(f"the example database cannot be written: {error}") from error
    finally:
        tempfile.tempdir = scratch
    if value not in database.fetch(key):
        raise NotSaved(f"the example database at {database.path} cannot be written")


def _make_directory(path: Path) -> None:
    home = _homes["project"]
    is_new_home = path.parent == home and not home.exists()
    path.mkdir(parents=True, exist_ok=True)
    if is_new_home:
        (home / ".gitignore").write_text("*\n", encoding="utf-8")


def _locate(state: Any) -> tuple[DirectoryBasedExampleDatabase, bytes]:
    import hypothesis.core

    if not isinstance(os, ModuleType):  # As under pyfakefs.
        raise NotSaved("the test replaces the file system")
    database = state.settings.database
    if database is None or hypothesis.core.global_force_seed is not None:
        raise NotSaved("Hypothesis's example database is off for this test")
    if Phase.reuse not in state.settings.phases:
        raise NotSaved("this test's settings leave out the phase that reads the example database")
    if not isinstance(database, DirectoryBasedExampleDatabase):
        raise NotSaved(f"the example database is not a local folder: {type(database).__name__}")
    path = database.path.absolute()
    if path.parent == _homes["ours"]:
        path = _homes["project"] / path.name
    key = getattr(state.wrapped_test, "_hypothesis_internal_database_key", None)
    return DirectoryBasedExampleDatabase(path), key or function_digest(state.test)
