"""Finds properties and project roots by reading files. Nothing of the project is run."""

import os
from collections.abc import Iterator
from pathlib import Path

from edgewise.errors import UserError
from edgewise.project import Language
from edgewise.runtimes.found import LARGEST_SOURCE, NODE_SUFFIXES, FoundProperty, language_of
from edgewise.runtimes.node import discovery as node
from edgewise.runtimes.node.files import read_source as read_node_source
from edgewise.runtimes.python import borrowing
from edgewise.runtimes.python import discovery as python

_FOREIGN_FOLDERS = frozenset({"node_modules", "bower_components", "build", "dist"})
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__"})


def find_properties(path: Path, text: str) -> list[FoundProperty]:
    """The properties in `text`, in source order. Its imports are looked for from `path`.

    Raises SyntaxError if it does not parse, and UserError if it cannot be read at all.
    """
    if len(text) > LARGEST_SOURCE:
        if _looks_like_properties(path, text):
            raise UserError(f"{path} is not read: it has more than {LARGEST_SOURCE:,} characters.")
        return []
    if language_of(path) == "node":
        return node.find_properties(path, text)
    return python.find_properties(path, text) if path.suffix == python.SUFFIX else []


def read_source(path: Path) -> str:
    """The text as its runtime reads it. Raises OSError, or SyntaxError if it cannot be decoded."""
    return read_node_source(path) if language_of(path) == "node" else python.read_source(path)


def property_files(root: Path) -> Iterator[Path]:
    """Every file under `root` that holds a property, whatever its name, in a fixed order."""
    files = list(_source_files(root))
    lent = borrowing.lent_names(path for path in files if path.suffix == python.SUFFIX)
    return (path for path in files if _holds_properties(path) or borrowing.borrows(path, lent))


def _holds_properties(path: Path) -> bool:
    try:
        text = read_source(path)
        is_candidate = language_of(path) == "node" or python.may_hold_properties(text)
        return is_candidate and bool(find_properties(path, text))
    except OSError:
        return False
    except (SyntaxError, UserError):
        # Its next reader reports the trouble, and the project's runtime may know newer syntax.
        return _looks_like_properties(path, path.read_text("latin-1"))


def _looks_like_properties(path: Path, text: str) -> bool:
    """For text that cannot be parsed."""
    if language_of(path) == "node":
        return node.looks_like_properties(path, text)
    return path.suffix == python.SUFFIX and python.looks_like_properties(text)


def _source_files(root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(folder, name)))
        for name in sorted(files):
            path = Path(folder, name)
            if name.endswith((python.SUFFIX, *NODE_SUFFIXES)) and os.path.isfile(path):
                yield path


def find_root(path: Path, workspace: Path | None = None, language: Language | None = None) -> Path:
    """The nearest project root at or above `path`, of `language` or the file's. Symlinks are kept.

    Where no folder is marked as a root, it is `workspace` if that holds the path, or else the
    first folder above the path's packages and test folders.
    """
    path = Path(os.path.abspath(path))
    start = path if path.is_dir() else path.parent
    marks = {"python": python.is_root, "node": node.is_root}
    language = language or (None if start == path else language_of(path))
    wanted = [marks[language]] if language else marks.values()
    folders = [start, *start.parents]
    for folder in folders:
        if os.path.exists(folder / ".git") or any(is_root(folder) for is_root in wanted):
            return folder
    if workspace in folders:
        return Path(workspace)
    outside = (f for f in folders if f.name not in _TEST_FOLDERS and not python.is_package(f))
    return next(outside, start)


def _is_foreign(folder: Path) -> bool:
    name = folder.name
    return name.startswith(".") or name in _FOREIGN_FOLDERS or python.is_foreign(folder)
