"""Reading a JavaScript project's sources and its JSON configuration."""

import json
import os
import re
import stat
from functools import lru_cache
from pathlib import Path
from typing import Any

from edgewise.runtimes.found import LARGEST_SOURCE
from edgewise.source_text import normalised

_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)


def read_source(path: Path) -> str:
    """As Node reads it: what is not UTF-8 is replaced."""
    return normalised(path.read_bytes().decode("utf-8", "replace"))


def stamp_of(path: str) -> int | None:
    """Changes when the file does. None unless it is an ordinary file of a size that we read."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    is_readable = stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_SOURCE
    return hash((status.st_ctime_ns, status.st_size)) or 1 if is_readable else None


def read_json(path: Path) -> dict[str, Any]:
    """Comments and trailing commas are allowed. What cannot be read counts as empty."""
    stamp = stamp_of(str(path))
    return _read_json(path, stamp) if stamp else {}


@lru_cache(maxsize=256)
def _read_json(path: Path, _stamp: int) -> dict[str, Any]:
    try:
        # Once for the comments, and once more for the commas that stood before one.
        found = json.loads(_JSON_EXTRAS.sub(r"\1", _JSON_EXTRAS.sub(r"\1", read_source(path))))
    except (OSError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}
