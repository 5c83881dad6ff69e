"""What the guard's rules share: how to refuse a call, and how to see one that is not audited."""

import errno
import functools
import json
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

Checks = dict[str, Callable[..., None]]
"""For each audit event, the function that is given its arguments."""

_STANDARD_LIBRARY = os.path.dirname(os.__file__)


class Blocked(PermissionError):
    """A side effect that the guard did not let happen."""

    def __str__(self) -> str:
        return self.strerror or super().__str__()


class _ThreadState(threading.local):
    lifted = False


class Gate:
    def __init__(self) -> None:
        self.blocks: list[str] = []
        """Every refusal, even one that the user's code caught. Its reader clears it."""
        self.checking = False
        """Whether an input is being generated or checked, as opposed to set up."""
        self.thread = _ThreadState()
        self._callers: dict[str, set[str]] = {}

    def keep_blocks_from(self, is_wanted: Callable[[str], bool]) -> None:
        """Forget the blocks in set-up that had no wanted file on the stack."""
        self.blocks[:] = [each for each in self.blocks if any(map(is_wanted, self._callers[each]))]

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Let this thread's calls through."""
        before, self.thread.lifted = self.thread.lifted, True
        try:
            yield
        finally:
            self.thread.lifted = before

    def refuse(self, call: str, effect: str, setting: str, entry: str) -> None:
        if self.thread.lifted:
            return
        quoted = json.dumps(entry, ensure_ascii=not entry.isprintable())
        message = (
            f"{call} would {effect}. To allow it, add {quoted} to allow.{setting} "
            "under [tool.edgewise] in pyproject.toml."
        )
        self.blocks.append(message)
        if not self.checking:
            files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
            self._callers.setdefault(message, set()).update(files)
        raise Blocked(errno.EACCES, message)


class _StandIn:
    """Like the built-in that it replaces, and unlike a function, it never binds as a method."""

    def __init__(self, real: Callable[..., Any], around: Callable[..., Any]) -> None:
        functools.update_wrapper(self, real)
        self._call = functools.partial(around, real)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(*arguments, **keywords)


def intercept(module: object, name: str, around: Callable[..., Any]) -> None:
    """Send a function's calls to `around(real, ...)`, where this platform has the function."""
    real = getattr(module, name, None)
    if real is None:
        return
    stand_in = _StandIn(real, around)
    setattr(module, name, stand_in)
    if real in os.supports_dir_fd:
        os.supports_dir_fd.add(stand_in)


def library_caller(through: tuple[str, ...] = ()) -> str | None:
    """The standard-library module that made the guarded call; None if other code did."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if module not in through and not module.startswith(str(__package__)):
            path = frame.f_code.co_filename
            return module if path.startswith((_STANDARD_LIBRARY, "<frozen ")) else None
        frame = frame.f_back
    return None


def importer() -> str | None:
    """The file whose import is running the guarded call, if an import is."""
    innermost = None
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if innermost and frame.f_code.co_name in ("_find_and_load", "exec_module"):
            return innermost
        if frame.f_code.co_name == "<module>":
            innermost = innermost or frame.f_code.co_filename
    return None


def plain_text(value: Any) -> str:
    """A path or a name as an exact `str`, so that looking at it adds nothing to a trace."""
    return str.__str__(os.fsdecode(bytes(value) if isinstance(value, bytearray) else value))
