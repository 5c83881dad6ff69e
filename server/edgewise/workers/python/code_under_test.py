"""Which files are the code under test, and what they are called."""

from __future__ import annotations

import os
import sys
from pathlib import Path

_FRAMEWORK = ("hypothesis", "pytest", "_pytest", "pluggy")
_ENVIRONMENT_NAMES = {"site-packages", "dist-packages", "node_modules"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class CodeUnderTest:
    """The project's own Python files, and those of the modules named in `cover`."""

    def __init__(self, root: str, cover: list[str]) -> None:
        self._given_root = Path(os.path.abspath(root))
        self._root = Path(root).resolve()
        self._cover = tuple(f"{name}." for name in cover)
        self._prefixes = {Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()}
        self._installed = tuple(
            os.path.join(each, sys.platlibdir, "python") for each in (sys.prefix, sys.base_prefix)
        )
        self._machinery = _machinery()
        self._verdicts: dict[str, bool] = {}
        self._covered: set[Path] = set()

    def claims(self, module_name: str, path: str) -> bool:
        """Judge a module as it is imported: only its name tells whether `cover` means it."""
        if module_name.partition(".")[0] in _FRAMEWORK:
            return False
        if f"{module_name}.".startswith(self._cover):
            self._covered.add(self._locate(path))
            self._verdicts.clear()
        return self.holds(path)

    def may_claim(self, module_name: str, path: str) -> bool:
        """A quick no for the hundreds of modules that come with Python or the environment."""
        return f"{module_name}.".startswith(self._cover) or not path.startswith(self._installed)

    def holds(self, path: str) -> bool:
        if path not in self._verdicts:
            self._verdicts[path] = path.endswith(".py") and self._judge(self._locate(path))
        return self._verdicts[path]

    def relative(self, path: str) -> str:
        """A covered file outside the root starts with `../`."""
        return os.path.relpath(self._locate(path), self._root)

    def _locate(self, path: str) -> Path:
        """Follow links, except for one that brings an outside file into the project."""
        real, given = Path(path).resolve(), Path(os.path.abspath(path))
        if not real.is_relative_to(self._root):
            for root in (self._root, self._given_root):
                if given.is_relative_to(root):
                    return self._root / given.relative_to(root)
        return real

    def _judge(self, path: Path) -> bool:
        if path not in self._covered:
            if not path.is_relative_to(self._root):
                return False
            folders = path.parents[: len(path.parents) - len(self._root.parts)]
            if any(map(self._is_environment, folders)):
                return False
        return not any(map(path.resolve().is_relative_to, self._machinery))

    def _is_environment(self, folder: Path) -> bool:
        return (
            folder.name in _ENVIRONMENT_NAMES
            or folder in self._prefixes
            or any(os.path.exists(folder / mark) for mark in _ENVIRONMENT_MARKS)
        )


def _machinery() -> list[Path]:
    """The files and folders of the worker and the test framework, wherever they are kept."""
    package = Path(__file__).resolve().parents[2]
    names = ("workers", "__init__.py", "choices.py", "digests.py", "source_text.py")
    own = [package / name for name in names]
    files = (getattr(sys.modules.get(name), "__file__", None) for name in _FRAMEWORK)
    return own + [Path(file).resolve().parent for file in files if file]
