"""Keeps pytest from looking at a selected file's siblings, which it does again for each file."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import _pytest.main
import _pytest.python
from _pytest.pathlib import scandir


def hide_siblings(selected: Collection[Path]) -> None:
    """Otherwise a run's cost grows with the square of the number of files in a folder."""
    names: dict[Path, set[str]] = {}
    for path in selected:
        for step in (path, *path.parents):
            names.setdefault(step.parent, {"__init__.py"}).add(step.name)

    kept: dict[Path, list[os.DirEntry[str]]] = {}

    def on_the_way(folder: Path, *order: Any) -> list[os.DirEntry[str]]:
        if folder not in names or any(each in selected for each in (folder, *folder.parents)):
            return scandir(folder, *order)
        if folder not in kept:
            kept[folder] = [each for each in scandir(folder, *order) if each.name in names[folder]]
        return kept[folder]

    for module in (_pytest.main, _pytest.python):
        vars(module)["scandir"] = on_the_way
