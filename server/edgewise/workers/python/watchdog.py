"""Keeping one bad execution from taking the campaign with it."""

from __future__ import annotations

import time
from types import FrameType

from edgewise.workers.python.clock import monotonic
from edgewise.workers.python.ticks import TICK_SECONDS, Ticks

MOST_HITS = 500_000


class Timeout(BaseException):
    """Not an Exception, so that the user's handlers let it through."""


class Interrupter:
    """Ends an execution that has used too much processor time, without losing the worker.

    Waits, and loops inside extension modules, are left to the watchdog outside.
    """

    def __init__(self, hits: list[int]) -> None:
        self.running = 0
        """A number for the present execution, or 0 between executions."""
        self.limit = 3.0
        self.since = 0.0
        """When the present execution was first seen, by the monotonic clock."""
        self._hits = hits
        self._ticks = Ticks()
        self._seen = 0
        self._used = 0.0

    def start(self) -> None:
        self._ticks.start(self._tick)

    def stop(self) -> None:
        self._ticks.stop()

    def _tick(self, _signal: int, frame: FrameType | None) -> None:
        if not self.running or self.running != self._seen:
            self._seen, self._used = self.running, time.process_time() - TICK_SECONDS
            self.since = monotonic() - TICK_SECONDS
            return
        if len(self._hits) > MOST_HITS:
            self._forget_repeats()
        seconds = time.process_time() - self._used
        if _is_importing(frame):
            # Slow only once, and half an import would poison later executions.
            self._used += seconds
        elif seconds >= self.limit:
            raise Timeout(f"was still running after {seconds:.1f} s")

    def _forget_repeats(self) -> None:
        # With the timer off, since this can take longer than a tick.
        self.stop()
        self._hits[:] = set(self._hits)
        self.start()


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None
