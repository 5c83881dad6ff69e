"""Finds the project's own Python by looking at files. Nothing is run, and symlinks are kept."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from edgewise.errors import UserError

_ADVICE = "Name the project's interpreter with --python, or with `python` in [tool.edgewise]."


def find_interpreter(root: Path, chosen: str | None = None) -> Path:
    """`chosen` is a program, an environment's folder or a command; relative paths start at `root`.

    Without it: the active environment, the project's `.venv`, then PATH.
    """
    for candidate in _named(root, chosen) if chosen else _usual(root):
        if program := shutil.which(candidate):
            return Path(os.path.abspath(program))
    if chosen:
        raise UserError(f"The interpreter {chosen} does not exist or is not executable. {_ADVICE}")
    raise UserError(f"No Python interpreter was found for {root}. {_ADVICE}")


def _named(root: Path, chosen: str) -> Iterator[Path | str]:
    path = root / os.path.expanduser(chosen)
    if os.sep not in chosen:
        yield chosen
    yield path
    yield _inside(path)


def _usual(root: Path) -> Iterator[Path | str]:
    if active := os.environ.get("VIRTUAL_ENV"):
        yield _inside(Path(active))
    for folder in _up_to_repository(root):
        yield _inside(folder / ".venv")
    yield "python3"
    yield "python"


def _up_to_repository(root: Path) -> list[Path]:
    """The projects of one repository often share an environment at its top."""
    folders = [root, *root.parents]
    top = next((n for n, folder in enumerate(folders) if os.path.exists(folder / ".git")), 0)
    return folders[: top + 1]


def _inside(environment: Path) -> Path:
    return environment / "bin" / "python"
