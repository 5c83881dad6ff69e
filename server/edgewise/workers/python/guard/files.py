"""Keeps changes to files inside the run's own folders."""

import errno
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from edgewise.workers.python.guard.gate import (
    Blocked,
    Checks,
    Gate,
    importer,
    intercept,
    library_caller,
    plain_text,
)

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_SINKS = (os.devnull, "/dev/zero", "/dev/full", "/dev/stdout", "/dev/stderr")
_IMPORT_SYSTEM = ("importlib._bootstrap_external", "_frozen_importlib_external")


class FileRules:
    def __init__(self, gate: Gate, root: str, scratch: list[str], allowed: list[str]) -> None:
        self._gate = gate
        self._root = os.path.realpath(root)
        self._caches = _user_caches()
        self._writable = [
            os.path.realpath(os.path.join(root, os.path.expanduser(path)))
            for path in (*scratch, *allowed)
        ]

    def install(self) -> Checks:
        # The audit event of `os.open` leaves out `dir_fd`, and the other two raise none.
        intercept(os, "open", self._os_open)
        intercept(os, "mkfifo", self._make_node)
        intercept(os, "mknod", self._make_node)
        return {
            "open": self._open,
            "os.mkdir": self._mkdir,
            "os.remove": partial(self._delete, "os.remove"),
            "os.rmdir": partial(self._delete, "os.rmdir"),
            "shutil.rmtree": partial(self._delete, "shutil.rmtree"),
            "os.rename": self._rename,
            "os.link": self._link,
            "os.symlink": lambda _, path, folder: self.create("os.symlink", path, folder),
            "os.truncate": self._truncate,
            "os.chmod": lambda path, *rest: self._alter("os.chmod", path, rest[-1]),
            "os.chown": lambda path, *rest: self._alter("os.chown", path, rest[-1]),
            "_winapi.CopyFile2": lambda _, new, *__: self._open(new, "w", os.O_WRONLY),
            "os.utime": lambda path, *rest: self._alter("os.utime", path, rest[-1]),
            "os.chflags": lambda path, *_: self._alter("os.chflags", path),
            "os.setxattr": lambda path, *_: self._alter("os.setxattr", path),
            "os.removexattr": lambda path, *_: self._alter("os.removexattr", path),
        }

    def create(self, call: str, path: Any, folder: int | None = None) -> None:
        target = _entry(path, folder)
        if not os.path.lexists(target):  # Otherwise the call fails by itself and changes nothing.
            self._require(call, path, target, "create")

    def _open(self, path: Any, mode: str | None, flags: int, folder: int | None = None) -> None:
        if not flags & _WRITING or isinstance(path, int):
            return
        located = _locate(path, folder)
        target = os.path.realpath(located)
        if located not in _SINKS and target not in _SINKS:
            self._require("open" if mode else "os.open", path, target, "write to")

    def _os_open(
        self,
        real: Callable[..., int],
        path: Any,
        flags: int,
        mode: int = 0o777,
        *,
        dir_fd: int | None = None,
    ) -> int:
        if dir_fd is None:
            return real(path, flags, mode)
        self._open(path, None, flags, dir_fd)
        with self._gate.lifted():
            return real(path, flags, mode, dir_fd=dir_fd)

    def _make_node(self, real: Callable[..., None], path: Any, *rest: Any, **keywords: Any) -> None:
        self.create(f"os.{real.__name__}", path, keywords.get("dir_fd"))
        real(path, *rest, **keywords)

    def open_database(self, call: str, given: Any, path: str) -> None:
        self._require(call, given, os.path.realpath(path), "be able to write to")

    def _mkdir(self, path: Any, _mode: int, folder: int) -> None:
        target = _entry(path, folder)
        leads_to_writable = any(_within(writable, target) for writable in self._writable)
        if not leads_to_writable:
            self.create("os.mkdir", path, folder)

    def _delete(self, call: str, path: Any, folder: int | None = None) -> None:
        target = _entry(path, folder)
        if os.path.lexists(target):
            self._require(call, path, target, "delete")

    def _rename(self, old: Any, new: Any, old_folder: int, new_folder: int) -> None:
        self._require("os.rename", old, _entry(old, old_folder), "move")
        self._require("os.rename", new, _entry(new, new_folder), "write to")

    def _link(self, old: Any, new: Any, old_folder: int, new_folder: int) -> None:
        # A write through the new name would change the old file.
        self._alter("os.link", old, old_folder)
        self.create("os.link", new, new_folder)

    def _truncate(self, path: Any, _length: int) -> None:
        if not isinstance(path, int):  # A descriptor was checked when it was opened for writing.
            self._alter("os.truncate", path)

    def _alter(self, call: str, path: Any, folder: int | None = None) -> None:
        located = _descriptor_path(path) if isinstance(path, int) else _locate(path, folder)
        if os.path.lexists(located):
            self._require(call, path, os.path.realpath(located), "change")

    def _require(self, call: str, path: Any, target: str, verb: str) -> None:
        if self._gate.thread.lifted or any(_within(target, folder) for folder in self._writable):
            return
        in_project = _within(target, self._root)
        if library_caller() in _IMPORT_SYSTEM:
            # Bytecode caches are not the test's doing, and imports carry on without them.
            if in_project and not _within(target, os.path.realpath(sys.prefix)):
                raise Blocked(errno.EACCES, "No bytecode is written into the project.")
            return
        if not in_project and self._is_library_work(target):
            return
        given = path if isinstance(path, int) else plain_text(path)
        self._gate.refuse(
            f"{call}({given!r})",
            f"{verb} a path outside the run's temporary folder",
            "write",
            os.path.relpath(target, self._root) if in_project else target,
        )

    def _is_library_work(self, target: str) -> bool:
        """No input chooses what is cached at import, or where shared values are kept."""
        if library_caller(through=("tempfile",)) == "multiprocessing.heap":
            return True
        is_cache = any(_within(target, folder) and target != folder for folder in self._caches)
        is_cache |= target in self._caches and not os.path.exists(target)
        return (is_cache or "__pycache__" in target.split(os.sep)) and importer() is not None


def _user_caches() -> list[str]:
    """Some libraries follow the platform and the environment, and some do not."""
    named = ("~/.cache", "~/Library/Caches", os.environ.get("XDG_CACHE_HOME", ""))
    return [os.path.realpath(it) for it in map(os.path.expanduser, named) if os.path.isabs(it)]


def _within(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(os.path.join(folder, ""))


def _locate(path: Any, folder: int | None) -> str:
    """The path as the system call will read it, given its `dir_fd`."""
    if folder is None or folder < 0:
        return plain_text(path)
    return os.path.join(_descriptor_path(folder), plain_text(path))


def _entry(path: Any, folder: int | None) -> str:
    """The directory entry that a path names: a symlink itself, not what it points to."""
    located = _locate(path, folder)
    parent, name = os.path.split(located)
    if name in ("", ".", ".."):
        return os.path.realpath(located)
    return os.path.join(os.path.realpath(parent), name)


def _descriptor_path(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.path.realpath(f"/proc/self/fd/{descriptor}")
