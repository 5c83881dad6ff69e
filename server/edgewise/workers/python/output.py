"""What a test prints: thrown away during the search, and kept when one input is examined."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator

_system = sys.modules[os.name]  # Unlike `os`, it stays real under a fake file system.
_DESCRIPTORS = (1, 2)
_files: dict[str, int] = {}


def start_log(path: str) -> None:
    _files["silence"] = _system.open(os.devnull, _system.O_WRONLY)
    _files["log"] = _system.open(path, _system.O_RDWR | _system.O_CREAT | _system.O_APPEND)
    _files["taken"] = 0
    for descriptor in _DESCRIPTORS:
        _system.dup2(_files["log"], descriptor)


def silence() -> None:
    _switch("log", "silence")


def take(most: int) -> str:
    """The last `most` bytes of what was logged since the last call."""
    _flush()
    start, end = _files["taken"], _system.fstat(_files["log"]).st_size
    _files["taken"] = end
    # The core empties the log when a flood makes it too large.
    _system.lseek(_files["log"], max(start if start <= end else 0, end - most), os.SEEK_SET)
    return str(_system.read(_files["log"], most), errors="replace")


@contextlib.contextmanager
def recording() -> Iterator[None]:
    """Log what is printed. `sys.stdout` stays as it is, since `capsys` may have replaced it."""
    _switch("silence", "log")
    take(0)
    try:
        yield
    finally:
        silence()


def _switch(old: str, new: str) -> None:
    _flush()
    for descriptor in _DESCRIPTORS:
        # One that points elsewhere belongs to the test, as under `capfd`.
        with contextlib.suppress(OSError):
            if _identity(descriptor) == _identity(_files[old]):
                _system.dup2(_files[new], descriptor)


def _identity(descriptor: int) -> tuple[int, int]:
    status = _system.fstat(descriptor)
    return status.st_dev, status.st_ino


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None:
            with contextlib.suppress(OSError, ValueError):  # The test closed it.
                stream.flush()
