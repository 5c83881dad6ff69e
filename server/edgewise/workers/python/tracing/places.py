"""Finds where in the user's code something is happening."""

from __future__ import annotations

import os
import sys
from itertools import islice
from types import FrameType
from typing import TYPE_CHECKING, NamedTuple

import hypothesis

from edgewise.workers.python import probes

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

_TRACING = os.path.dirname(__file__) + os.sep
_WORKER = os.path.dirname(probes.__file__) + os.sep
_HYPOTHESIS = os.path.dirname(hypothesis.__file__) + os.sep
_PRECONDITION_FUNCTIONS = ("assume", "do_filtered_draw")
"""Hypothesis's other tests of a value, as when it validates a strategy, decide nothing."""
_MOST_CALLERS = 4
_MOST_FRAMES = 16

Line = tuple[str, int]


class Place(NamedTuple):
    site: str
    lines: tuple[Line, ...]
    """The nearest lines of the code under test, innermost first."""
    in_precondition: bool = False


class Places:
    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.absolute: dict[str, str] = {}
        self._relative: dict[str, str | None] = {}
        self._columns: dict[tuple[str, int, int], int] = {}

    def relative(self, filename: str) -> str | None:
        """None unless the file is under test."""
        if filename not in self._relative:
            ours = filename.startswith(("<", _WORKER)) or not self.loader.under_test(filename)
            self._relative[filename] = path = None if ours else self.loader.relative(filename)
            if path is not None:
                self.absolute[path] = filename
        return self._relative[filename]

    def here(self, generating: bool = False) -> Place | None:
        """None if it is Edgewise or Hypothesis that is looking at a value."""
        first: FrameType = sys._getframe(1)
        while first.f_back and _is_hook(first.f_code.co_filename):
            first = first.f_back
        filename = first.f_code.co_filename
        in_hypothesis = filename.startswith(_HYPOTHESIS)
        if in_hypothesis and first.f_code.co_name not in _PRECONDITION_FUNCTIONS:
            return None
        site = ""
        lines: list[Line] = []
        frame: FrameType | None = first
        for _ in range(_MOST_FRAMES):
            if frame is None or len(lines) == _MOST_CALLERS:
                break
            name = frame.f_code.co_filename
            if path := self.relative(name):
                lines.append((path, frame.f_lineno or 0))
                site = site or f"{path}:{lines[0][1]}:{self._column(frame)}"
            elif name.startswith(_WORKER) and not _is_hook(name):
                break
            frame = frame.f_back
        if not (site or in_hypothesis or (generating and not filename.startswith(_WORKER))):
            return None
        if not self.relative(filename):
            site = f"{site or 'generator:0:0'} {first.f_code.co_name}:{first.f_lineno}"
        return Place(site, tuple(lines), in_hypothesis)

    def _column(self, frame: FrameType) -> int:
        if sys.version_info < (3, 11):
            return 1
        key = (frame.f_code.co_filename, frame.f_lineno, frame.f_lasti)
        if key not in self._columns:
            position = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
            self._columns[key] = (position[2] or 0) + 1
        return self._columns[key]


def _is_hook(filename: str) -> bool:
    return filename.startswith(_TRACING) or filename == probes.__file__
