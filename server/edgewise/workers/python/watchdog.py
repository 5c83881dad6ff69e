"""Keeping one bad execution from taking the campaign with it."""

from __future__ import annotations

import contextlib
import marshal
import mmap
import resource
import signal
import time
from types import FrameType
from typing import Any

from edgewise.choices import encode_choices
from edgewise.workers.python.clock import monotonic

MEMORY_CAP = 4 << 30
TICK_SECONDS = 0.05
MOST_HITS = 500_000


class Timeout(BaseException):
    """Not an Exception, so that the user's handlers let it through."""


class Slate:
    """Memory shared with the launcher, which can read the running input after a hang or crash."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, 1 << 18)
        self.write(0, ())

    def write(self, beat: int, choices: Any, example: int | None = None) -> None:
        self._memory.seek(0)
        self._memory.write(marshal.dumps((beat, choices, example)))

    def read(self) -> dict[str, Any]:
        try:
            beat, choices, example = marshal.loads(self._memory)
            return {"beat": beat, "input": {"choices": encode_choices(choices), "example": example}}
        except (ValueError, TypeError, EOFError, AttributeError):
            return {"beat": -1, "input": {}}  # Caught in mid-write, so it is making progress.


class Interrupter:
    """Ends an execution that has used too much processor time, without losing the worker.

    It uses the virtual timer because tests own the real one. Waits, and loops inside extension
    modules, are left to the watchdog outside.
    """

    def __init__(self, hits: list[int]) -> None:
        self.running = 0
        """A number for the present execution, or 0 between executions."""
        self.limit = 3.0
        self.since = 0.0
        """When the present execution was first seen, by the monotonic clock."""
        self._hits = hits
        self._seen = 0
        self._used = 0.0

    def start(self) -> None:
        signal.signal(signal.SIGVTALRM, self._tick)
        signal.setitimer(signal.ITIMER_VIRTUAL, TICK_SECONDS, TICK_SECONDS)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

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


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # The system's own limit is lower.
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, ceiling))
