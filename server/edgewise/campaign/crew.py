"""A campaign's workers: started when needed, and replaced when lost."""

import contextlib
import time
from collections.abc import Iterator

from edgewise.campaign.deadline import Deadline, OutOfTime
from edgewise.runtimes.protocol import Build, Open, Opened
from edgewise.runtimes.runtime import Runtime
from edgewise.runtimes.worker import TEARDOWN_SECONDS, Worker, WorkerLost

CONFIRMATION_GRACE = 1.0
LEAST_TEARDOWN = 0.4


class NotReady(Exception):
    def __init__(self, opened: Opened) -> None:
        super().__init__(opened.message)
        self.opened = opened


class Crew:
    def __init__(self, runtime: Runtime, property_id: str, seed: int, deadline: Deadline) -> None:
        self.opened = Opened(status="tool-error")
        """The probe build's answer."""
        self.probe_starts = 0
        self.start_seconds = 0.0
        """How long a worker takes to become ready."""
        self.patience: float | None = None
        """How long one execution may take, once that is less than the deadline's patience."""
        self.seed = seed
        self.late_blocks: dict[str, None] = {}
        """Side effects that were blocked while fixtures were torn down."""
        self._runtime = runtime
        self._property = property_id
        self._sources: dict[str, str] = {}
        self._deadline = deadline
        self._ready: dict[Build, Worker] = {}
        self._starting: dict[Build, Worker] = {}

    def is_ready(self, build: Build) -> bool:
        return build in self._ready and self._ready[build].alive

    def prepare(self, build: Build) -> None:
        """Let a worker import the project while other work goes on."""
        if build not in self._starting and not self.is_ready(build):
            self._starting[build] = self._runtime.start(build, self._property)

    def get(self, build: Build) -> Worker:
        if not self.is_ready(build):
            self._ready[build] = self._open(build, 0.0)
        return self._ready[build]

    @contextlib.contextmanager
    def fresh(self) -> Iterator[Worker]:
        """A new process with uninstrumented code, in which nothing has been executed."""
        try:
            worker = self._open("plain", CONFIRMATION_GRACE)
        except NotReady:
            # Its fixtures may need something that the other workers hold, such as a port.
            self.close()
            worker = self._open("plain", CONFIRMATION_GRACE)
        try:
            yield worker
        finally:
            self.release(worker)

    @contextlib.contextmanager
    def after_earlier_tests(self) -> Iterator[Worker | None]:
        """None where they cannot matter or it is not ready. Raises WorkerLost if they are slow."""
        deadline = self._deadline
        if not (worker := self._runtime.start_after_earlier_tests(self._property)):
            yield None
            return
        seconds = min(2 * self.start_seconds + deadline.patience, max(deadline.remaining, 0))
        try:
            opened = worker.open(self._opening(), seconds + CONFIRMATION_GRACE, deadline.poll)
            yield worker if opened.status == "ready" else None
        finally:
            worker.kill()  # Given time to tear down, it would go on to the later tests.

    @contextlib.contextmanager
    def narrator(self) -> Iterator[Worker]:
        worker = self._open("narrated", 0.0)
        try:
            yield worker
        finally:
            self.release(worker)

    def release(self, *workers: Worker) -> None:
        """Their fixtures tear down together, and a slow one cannot hold the campaign up."""
        for worker in workers:
            worker.dismiss()
        seconds = min(TEARDOWN_SECONDS, max(self._deadline.remaining / 4, LEAST_TEARDOWN))
        end = time.monotonic() + seconds
        for worker in workers:
            self.late_blocks.update(dict.fromkeys(worker.close(end - time.monotonic())))

    def _opening(self) -> Open:
        # A replacement must not repeat the inputs that its predecessor died on.
        seed = self.seed + 1_000_003 * self.probe_starts
        # Less than the watchdog outside allows, since an interrupted worker need not be replaced.
        patience = 0.7 * (self.patience or self._deadline.patience)
        return Open(property=self._property, seed=seed, patience=patience)

    def _open(self, build: Build, grace: float) -> Worker:
        deadline, started = self._deadline, time.monotonic()
        was_prepared = build in self._starting
        self.prepare(build)
        worker = self._starting.pop(build)
        try:
            opened = worker.open(self._opening(), deadline.remaining + grace, deadline.poll)
        except WorkerLost as lost:
            if lost.kind == "late":
                raise OutOfTime from lost
            opened = Opened(status="definition-error", message=f"Setting it up {lost.detail}.")
        changed = [
            path
            for path, now in opened.sources.items()
            if self._sources.setdefault(path, now) != now
        ]
        if changed:
            opened = Opened(status="stale", message=f"{changed[0]} changed during the campaign.")
        elif build == "probe":
            self.probe_starts += 1
            self.opened = opened
        if build == "plain" and not was_prepared:
            self.start_seconds = time.monotonic() - started
        if opened.status != "ready":
            worker.close()
            raise NotReady(opened)
        return worker

    def close(self) -> None:
        self.release(*self._starting.values(), *self._ready.values())
        self._starting, self._ready = {}, {}
