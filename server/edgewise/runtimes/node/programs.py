"""Finds Node and npm by looking at files. Nothing is run, and symlinks are kept."""

import os
import shutil
from pathlib import Path

from edgewise.errors import UserError

SOURCES = Path(__file__).parents[2] / "workers" / "node"
INSTALL_NODE = "Install Node.js 20 or later, with npm, and put it on PATH."


def find_node(root: Path, chosen: str | None = None) -> Path:
    """What runs the project's tests. `chosen` is a command, or a path that starts at `root`."""
    if not chosen:
        return trusted_program("node")
    path = root / os.path.expanduser(chosen)
    for candidate in (path if os.sep in chosen else chosen, path, path / "bin" / "node"):
        if program := shutil.which(candidate):
            return Path(os.path.abspath(program))
    raise UserError(
        f"{chosen} does not exist or is not executable. "
        'Name the project\'s Node with --node, or with `node` under "edgewise" in package.json.'
    )


def trusted_program(name: str) -> Path:
    """One that no workspace has chosen, and that may therefore run before consent."""
    if program := shutil.which(name, path=_trusted_path()):
        return Path(program)
    raise UserError(f"fast-check properties need {name}, which was not found. {INSTALL_NODE}")


def trusted_environment() -> dict[str, str]:
    """Without the variables through which a package manager makes Node load a project's code."""
    kept = {k: v for k, v in os.environ.items() if k not in ("NODE_OPTIONS", "NODE_PATH")}
    return kept | {"PATH": _trusted_path()}


def _trusted_path() -> str:
    folders = map(Path, os.get_exec_path())
    return os.pathsep.join(
        str(folder)
        for folder in folders
        if folder.is_absolute() and "node_modules" not in folder.parts
    )
