"""Keep rewritten code between runs, away from the `__pycache__` that the user's own runs read."""

from __future__ import annotations

import contextlib
import functools
import marshal
import os
import sys
from pathlib import Path
from typing import Any

from edgewise.digests import digest


class CodeCache:
    """One file for each name, which a new version of the source replaces."""

    def __init__(self, folder: str, build: str) -> None:
        self._folder = Path(folder)
        self._build = build

    def get(self, name: str, version: str) -> Any:
        """What was put under this name and version, or None."""
        try:
            stamp, value = marshal.loads(self._file(name).read_bytes())
        except (OSError, EOFError, ValueError, TypeError):
            return None
        return value if stamp == digest(version, _rewriters()) else None

    def put(self, name: str, version: str, value: Any) -> None:
        file = self._file(name)
        draft = file.with_suffix(f".{os.getpid()}")
        # A full or read-only disk makes the next start slower, and nothing worse.
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(marshal.dumps((digest(version, _rewriters()), value)))
            draft.replace(file)

    def _file(self, name: str) -> Path:
        key = digest(name, self._build, sys.version, str(sys.flags.optimize))
        return self._folder / f"{key}.code"


@functools.cache
def _rewriters() -> str:
    """A digest of the worker's source, which holds every rewriter."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return digest(*(file.read_text(encoding="utf-8") for file in files))
