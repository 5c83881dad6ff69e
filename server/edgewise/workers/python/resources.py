"""Limits on what the test may use up, and telling when it has."""

from __future__ import annotations

import contextlib
import errno
import importlib.util
import sys

MEMORY_CAP = 4 << 30
LARGEST_FILE = 1 << 30
MOST_DESCRIPTORS = 4096
SPARE_DESCRIPTORS = 64
MOST_GROWTH = 1 << 30
"""Of a worker's memory, before it is replaced."""
_SYSTEM_CAPS = {
    errno.EFBIG: f"wrote too large a file (Edgewise allows {LARGEST_FILE >> 30} GiB)",
    errno.EMFILE: f"ran out of file descriptors (Edgewise allows {MOST_DESCRIPTORS:,})",
}

_HAS_LIMITS = importlib.util.find_spec("resource") is not None
CAPS_MEMORY = _HAS_LIMITS and sys.platform == "linux"
"""Elsewhere the core watches the worker's memory from outside."""
if _HAS_LIMITS:
    import resource


def limit_resources() -> None:
    if not _HAS_LIMITS:
        return
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_FSIZE, LARGEST_FILE)
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    _lower(resource.RLIMIT_NOFILE, min(MOST_DESCRIPTORS, _size(hard) - SPARE_DESCRIPTORS))
    if CAPS_MEMORY:
        _lower(resource.RLIMIT_DATA, MEMORY_CAP)


def _lower(kind: int, most: int) -> None:
    soft, hard = resource.getrlimit(kind)
    resource.setrlimit(kind, (min(_size(soft), most), hard))


def _size(limit: int) -> int:
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def met_cap(error: BaseException) -> str | None:
    """How it met a limit that a plain run of the test might not have."""
    if isinstance(error, MemoryError):
        return f"ran out of memory (Edgewise allows {MEMORY_CAP >> 30} GiB)"
    if type(error) is RuntimeError and error.args == ("can't start new thread",):
        return "ran out of threads"
    return _SYSTEM_CAPS.get(error.errno or 0) if isinstance(error, OSError) else None


def recover(error: BaseException) -> bool:
    """After a cap was met, make room to report it. False if later executions would meet it too."""
    if isinstance(error, MemoryError):
        try:
            return bool(bytes(MEMORY_CAP // 16))
        except MemoryError:
            return False
    if _HAS_LIMITS and getattr(error, "errno", None) == errno.EMFILE:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft + SPARE_DESCRIPTORS, hard))
    return False


def peak_memory() -> int:
    if not _HAS_LIMITS:
        return 0
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
