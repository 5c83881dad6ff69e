"""Where Edgewise keeps its own files: outside the workspace, and out of git's sight."""

import contextlib
import os
from pathlib import Path

import platformdirs

from edgewise.errors import UserError


def state_directory() -> Path:
    """Consent, witnesses and evidence."""
    return _directory("state", platformdirs.user_state_path("edgewise"))


def cache_directory() -> Path:
    """Instrumented code and other files that are safe to delete."""
    return _directory("cache", platformdirs.user_cache_path("edgewise"))


def _directory(name: str, default: Path) -> Path:
    home = os.environ.get("EDGEWISE_HOME")
    path = Path(home).absolute() / name if home else default
    try:
        path.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise UserError(
            f"Edgewise's {name} folder {path} cannot be made: {error.strerror}. "
            "Set EDGEWISE_HOME to a folder that can be written."
        ) from error
    # A CI job or a repository of dotfiles may have the folder inside a checkout.
    with contextlib.suppress(OSError):
        ignore = path / ".gitignore"
        if not (ignore.exists() and ignore.stat().st_size):
            ignore.write_text("*\n", encoding="utf-8")
    return path
