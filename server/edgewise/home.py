"""Where Edgewise keeps its own files: always outside the workspace."""

import os
from pathlib import Path

import platformdirs


def state_directory() -> Path:
    """Consent, witnesses and evidence."""
    return _directory("state", platformdirs.user_state_path("edgewise"))


def cache_directory() -> Path:
    """Instrumented code and other files that are safe to delete."""
    return _directory("cache", platformdirs.user_cache_path("edgewise"))


def _directory(name: str, default: Path) -> Path:
    home = os.environ.get("EDGEWISE_HOME")
    path = Path(home).absolute() / name if home else default
    path.mkdir(parents=True, exist_ok=True, mode=0o700)
    return path
