"""What an escaping exception means, decided from its traceback so that every build agrees."""

from __future__ import annotations

import ast
import functools
import itertools
import linecache
import os
import sys
import traceback
import unittest
from collections.abc import Iterator
from types import CodeType, FrameType, TracebackType
from typing import TYPE_CHECKING, Any

import pytest

from edgewise.workers.python.adapter.given_test import (
    ASSUME_CODE,
    DISCARDS,
    DRAW_CODES,
    MISUSES,
    is_wrapper,
)
from edgewise.workers.python.preconditions import assume_calls
from edgewise.workers.python.resources import met_cap
from edgewise.workers.python.watchdog import Timeout

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

MOST_FRAMES = 40
LONGEST_MESSAGE = 4000
SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)
_FRAMEWORK = tuple(
    os.path.dirname(str(sys.modules[name].__file__)) + os.sep
    for name in ("hypothesis", "_pytest", "pluggy", "edgewise.workers", "unittest")
)


class BadReturn(Exception):
    """The check returned something, to which Hypothesis gives no meaning."""


class Failures:
    def __init__(self, loader: Loader, expected: tuple[type[BaseException], ...] = ()) -> None:
        self._loader = loader
        self._skips = SKIPS + expected
        self._is_own = functools.cache(loader.under_test)
        self._in_assume = functools.cache(self._find_in_assume)
        self._assumes = functools.cache(self._find_assumes)

    def status(self, error: BaseException) -> str:
        if isinstance(error, DISCARDS):
            return "discarded"
        if isinstance(error, Timeout):
            return "timeout"
        if isinstance(error, self._skips):
            return "skipped"
        if isinstance(error, KeyboardInterrupt) or met_cap(error):
            return "crash"
        if isinstance(error, (*MISUSES, BadReturn, pytest.exit.Exception)):
            return "definition-error"
        if hasattr(error, "exceptions") and hasattr(error, "subgroup"):
            # Task groups wrap whatever their tasks raise, discards included.
            statuses = {self.status(member) for member in error.exceptions}
            if "failed" not in statuses:
                return min(statuses)
        for entry in _entries(error):
            code = entry.tb_frame.f_code
            if _is_expected_soft_failure(entry.tb_frame):
                return "skipped"
            if code in DRAW_CODES or code is ASSUME_CODE:
                return "definition-error"
            if self._is_own(code.co_filename) and self._in_assume(
                code, entry.tb_lasti, entry.tb_lineno
            ):
                return "definition-error"
        return "failed"

    def key(self, error: BaseException) -> str:
        """The exception's type and the deepest place in the code under test that it passed."""
        place = ""
        if not isinstance(error, RecursionError):  # That one strikes wherever the stack ends.
            for entry in _entries(error):
                if self._is_own(path := entry.tb_frame.f_code.co_filename):
                    place = f"{self._loader.relative(path)}:{entry.tb_lineno}"
        return f"{type(error).__qualname__} {place}"

    def describe(self, error: BaseException) -> dict[str, Any]:
        frames = [
            {
                "path": self._path(code.co_filename),
                "line": entry.tb_lineno or code.co_firstlineno,
                "function": code.co_name,
                "text": linecache.getline(code.co_filename, entry.tb_lineno or 0).strip(),
            }
            for entry in _entries(error)
            if not _is_framework((code := entry.tb_frame.f_code).co_filename)
        ]
        del frames[MOST_FRAMES // 2 : -MOST_FRAMES // 2]
        return {
            "key": self.key(error),
            "exception": type(error).__qualname__,
            "message": message_of(error),
            "frames": frames,
            "overflow": isinstance(error, RecursionError),
        }

    def _path(self, path: str) -> str:
        return self._loader.relative(path) if self._is_own(path) else path

    def _find_assumes(self, path: str) -> list[ast.Call]:
        return assume_calls(ast.parse(self._loader.source(path)))

    def _find_in_assume(self, code: CodeType, offset: int, line: int) -> bool:
        if not self._loader.has_loaded(code.co_filename):
            return False
        calls = self._assumes(code.co_filename)
        if not calls or sys.version_info < (3, 11):  # Before then, code has no columns.
            return any(call.lineno <= line <= (call.end_lineno or 0) for call in calls)
        first, last, start, end = next(itertools.islice(code.co_positions(), offset // 2, None))
        return None not in (first, last, start, end) and any(
            (call.lineno, call.col_offset) <= (first, start)
            and (last, end) <= (call.end_lineno, call.end_col_offset)
            for call in calls
        )


def message_of(error: BaseException) -> str:
    try:
        return met_cap(error) or str(error)[:LONGEST_MESSAGE]
    except Exception:
        return "(its message cannot be printed)"


def format_traceback(error: BaseException) -> str:
    """As Python prints it, without the frames of Edgewise and the test framework."""
    first = next(
        (each for each in _entries(error) if not _is_framework(each.tb_frame.f_code.co_filename)),
        None,
    )
    summary = traceback.TracebackException(type(error), error, first)
    waiting = [summary]
    while waiting:
        each = waiting.pop()
        each.stack[:] = [frame for frame in each.stack if not _is_framework(frame.filename)]
        del each.stack[MOST_FRAMES // 2 : -MOST_FRAMES // 2]
        linked = [each.__cause__, each.__context__, *(getattr(each, "exceptions", None) or ())]
        waiting.extend(filter(None, linked))
    return "".join(part[:LONGEST_MESSAGE] for part in summary.format())


def _is_expected_soft_failure(frame: FrameType) -> bool:
    is_soft = frame.f_globals.get("__name__") == "pytest_check.check_log"
    return is_soft and bool(frame.f_locals.get("xfail"))


def _is_framework(path: str) -> bool:
    return path.startswith((*_FRAMEWORK, "<frozen", "<hypothesis", "<string>"))


def _entries(error: BaseException) -> Iterator[TracebackType]:
    entry = error.__traceback__
    while entry is not None:
        if not is_wrapper(entry.tb_frame):
            yield entry
        entry = entry.tb_next
