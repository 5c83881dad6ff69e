"""Finds properties and project roots by reading files. Nothing of the project is run."""

import os
from collections.abc import Iterator
from pathlib import Path

from edgewise.runtimes.found import FoundProperty
from edgewise.runtimes.python import borrowing
from edgewise.runtimes.python import discovery as python

__all__ = ["FoundProperty", "find_properties", "find_root", "property_files", "read_source"]

_FOREIGN_FOLDERS = frozenset({"node_modules", "build", "dist"})
_TEST_FOLDERS = frozenset({"test", "tests"})


def find_properties(path: Path, text: str) -> list[FoundProperty]:
    """The properties in `text`, in source order. Raises SyntaxError if it does not parse."""
    return python.find_properties(path, text) if path.suffix == python.SUFFIX else []


def read_source(path: Path) -> str:
    """The text as its runtime reads it. Raises OSError, or SyntaxError if it cannot be decoded."""
    return python.read_source(path)


def property_files(root: Path) -> Iterator[Path]:
    """Every file under `root` that holds a property, whatever its name, in a fixed order."""
    files = list(_source_files(root))
    lent = borrowing.lent_names(files)
    return (
        path for path in files if python.holds_properties(path) or borrowing.borrows(path, lent)
    )


def _source_files(root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(folder, name)))
        for name in sorted(files):
            if name.endswith(python.SUFFIX) and os.path.isfile(Path(folder, name)):
                yield Path(folder, name)


def find_root(path: Path, workspace: Path | None = None) -> Path:
    """The nearest project root at or above `path`. Symlinks are kept.

    Where no folder is marked as a root, it is `workspace` if that holds the path, or else the
    first folder above the path's packages and test folders.
    """
    path = Path(os.path.abspath(path))
    start = path if path.is_dir() else path.parent
    folders = [start, *start.parents]
    for folder in folders:
        if any(os.path.exists(folder / marker) for marker in (*python.ROOT_MARKERS, ".git")):
            return folder
    if workspace in folders:
        return Path(workspace)
    outside = (f for f in folders if f.name not in _TEST_FOLDERS and not python.is_package(f))
    return next(outside, start)


def _is_foreign(folder: Path) -> bool:
    name = folder.name
    return name.startswith(".") or name in _FOREIGN_FOLDERS or python.is_foreign(folder)
