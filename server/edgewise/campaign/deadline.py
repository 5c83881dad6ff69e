"""The one clock that pays for everything in a campaign."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from threading import Event

STOP_GRACE = 0.3


class OutOfTime(Exception):
    """The search must end: the deadline, the bound on executions or a stop has come."""


class Deadline:
    def __init__(self) -> None:
        self.phases: defaultdict[str, float] = defaultdict(float)
        self.activity = "starting"
        self._earlier = 0.0
        self._phase: str | None = None
        self._phase_started = 0.0
        self.start(0.0)
        self._paused = True

    def start(
        self,
        budget: float,
        started: float | None = None,
        stop: Event | None = None,
        on_tick: Callable[[], None] | None = None,
    ) -> None:
        self.budget = budget
        self.started = time.monotonic() if started is None else started
        self._stop = stop or Event()
        self._on_tick = on_tick
        self._stopped_at: float | None = None
        self._paused = False

    def pause(self, elapsed: float | None = None) -> None:
        self._earlier = self.elapsed() if elapsed is None else elapsed
        self._paused = True

    def elapsed(self, at: float | None = None) -> float:
        """Since the campaign began, without the pauses between its runs."""
        if self._paused:
            return self._earlier
        return self._earlier + (at or time.monotonic()) - self.started

    @property
    def remaining(self) -> float:
        return self.started + self.budget - time.monotonic()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    @property
    def patience(self) -> float:
        """How long one execution may take before it counts as a hang."""
        return min(max(0.3 * self.budget, 1.0), 10.0)

    def tick(self) -> None:
        if self._on_tick:
            self._on_tick()

    def poll(self) -> None:
        """For long waits. After a stop, a worker gets a moment to answer before it is ended."""
        self.tick()
        if self.stopped:
            self._stopped_at = self._stopped_at or time.monotonic()
            if time.monotonic() > self._stopped_at + STOP_GRACE:
                raise OutOfTime

    @contextlib.contextmanager
    def phase(self, name: str, unless_nested: bool = False) -> Iterator[None]:
        """Time goes to the innermost phase, or with `unless_nested` to the one around it."""
        outer = self._phase
        self._switch(outer if unless_nested and outer else name)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, phase: str | None) -> None:
        now = time.monotonic()
        if self._phase:
            self.phases[self._phase] += now - self._phase_started
        self._phase, self._phase_started = phase, now
        self.activity = phase or self.activity
