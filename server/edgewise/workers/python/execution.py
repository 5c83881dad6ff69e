"""One execution of the property, the same in every build."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, Any

from edgewise.workers.python import probes
from edgewise.workers.python.adapter.fast_data import LARGEST_INPUT, FastData
from edgewise.workers.python.adapter.given_test import GivenTest, on_constant
from edgewise.workers.python.clock import monotonic
from edgewise.workers.python.failures import BadReturn, Failures
from edgewise.workers.python.generation.generator import Generator
from edgewise.workers.python.guard import Guard
from edgewise.workers.python.resources import met_cap, recover
from edgewise.workers.python.shared_constants import SharedConstants
from edgewise.workers.python.slate import Slate
from edgewise.workers.python.watchdog import Interrupter

if TYPE_CHECKING:
    from edgewise.workers.python.literals import Calls
    from edgewise.workers.python.watcher import Watcher

ADMITTED = ("passed", "failed")
hits = probes.hits


class Execution:
    __slots__ = ("block", "error", "hits", "status")

    def __init__(self, status: str, error: BaseException | None = None, block: str = "") -> None:
        self.status = status
        self.error = error
        self.block = block
        self.hits = hits
        """The probes that the check passed, until the next execution starts."""

    @property
    def failure(self) -> BaseException | None:
        """The error, if the test or its generators are to blame for it."""
        return self.error if self.status in ("failed", "definition-error") else None


class Runner:
    def __init__(
        self, given: GivenTest, failures: Failures, guard: Guard, slate: Slate, seed: int
    ) -> None:
        self.given = given
        self.test = given.function
        self.strategies = given.strategies
        self.failures = failures
        self.guard = guard
        self.generator = Generator(Random(seed))
        self.interrupter = Interrupter(hits)
        self.always_reseed = True
        self.publishes_choices = False
        """Whether the core can tell which input was running. Shadows cannot be written."""
        self.oversized = 0
        self.is_exhausted = False
        """An execution ran out of something, and so would those after it."""
        self.began: float | None = None
        """When the check was first called, by the monotonic clock."""
        self._slate = slate
        self._beat = 0
        self._constants = SharedConstants()
        on_constant(self._constants.notice)

    @contextlib.contextmanager
    def session(self) -> Iterator[None]:
        self.guard.checking = True
        self.interrupter.start()
        try:
            with self.given.lean_session():
                yield
        finally:
            self.interrupter.stop()
            self.guard.checking = False

    def run(
        self, data: Any, watcher: Watcher | None = None, example: int | None = None
    ) -> Execution:
        given = self.given
        given.context.data = data
        if self.always_reseed:
            given.reseed()
        if given.owner is not None:
            data.hypothesis_runner = given.owner
        hits.clear()
        self._beat += 1
        try:
            try:
                self.interrupter.running = self._beat
                if given.executor is None:
                    result = self._call(data, watcher, example)
                else:
                    result = given.executor(data, lambda each: self._call(each, watcher, example))
            finally:
                self.interrupter.running = 0
                if given.context.tasks:
                    self._clean_up()
        except BaseException as error:
            return self._conclude(None, error, data)
        return self._conclude(result, None, data)

    def run_as_hypothesis(
        self, choices: list[Any], arguments: dict[str, Any] | None, notes: list[str]
    ) -> Execution:
        """Slow, and with nothing of ours between Hypothesis and the test: for confirming."""
        hits.clear()
        self._constants.notice(tuple((arguments or {}).values()))
        checking, self.guard.checking = self.guard.checking, True
        try:
            result = self.given.run_as_hypothesis(choices, arguments, notes)
        except BaseException as error:
            return self._conclude(None, error)
        finally:
            self.guard.checking = checking
        return self._conclude(result, None)

    def _conclude(self, result: object, error: BaseException | None, data: Any = None) -> Execution:
        if self._constants.snapshots:
            self._constants.restore()
        if error is not None and met_cap(error) and not recover(error):
            self.is_exhausted = True
        if self.guard.blocks:
            block = self.guard.blocks[0]
            self.guard.blocks.clear()
            return Execution("blocked", error, block)
        if data is not None and (data.frozen or data.length > LARGEST_INPUT):
            self.oversized += data.length > LARGEST_INPUT
            return Execution("discarded", error)
        if error is None:
            if result is None:
                return Execution("passed")
            error = BadReturn(f"the test returned {type(result).__name__}; it should return None")
        return Execution(self.failures.status(error), error)

    def _call(self, data: Any, watcher: Watcher | None, example: int | None) -> object:
        if example is None:
            self._slate.clear()
            arguments = {name: data.draw(each) for name, each in self.strategies.items()}
        else:
            arguments = self.given.examples[example]
            self._constants.notice(tuple(arguments.values()))
        if hits:
            probes.end_precondition(0, None)
        self._slate.write(self._beat, data.values if self.publishes_choices else (), example)
        data.around_late_draw = self._draw_late
        if self.began is None:
            self.began = monotonic()
        if watcher is None:
            return self.test(*self.given.positional, **self.given.fixed, **arguments)
        watcher.enter(arguments)
        try:
            return self.test(*self.given.positional, **self.given.fixed, **arguments)
        finally:
            watcher.leave()

    def _draw_late(self, data: FastData, strategy: object) -> object:
        start = len(hits)
        data.around_late_draw = None
        try:
            return data.draw(strategy)
        finally:
            data.around_late_draw = self._draw_late
            probes.end_precondition(start, None)
            if self.publishes_choices:
                self._slate.write(self._beat, data.values)

    def _clean_up(self) -> None:
        tasks = self.given.context.tasks
        waiting, tasks[:] = tasks.copy(), []
        for task in waiting:
            task()

    @contextlib.contextmanager
    def arguments(
        self, choices: list[Any], example: int | None, calls: Calls | None = None
    ) -> Iterator[tuple[dict[str, Any], int]]:
        """The input's arguments made anew, as far as they can be, and the choices that took."""
        data = FastData(choices, Generator(Random(0)))
        context = self.given.context
        context.data, context.calls = data, calls
        arguments: dict[str, Any] = {}
        self._beat += 1
        self.interrupter.running = self._beat
        try:
            if example is not None:
                arguments = self.given.examples[example]
            else:
                self.given.reseed()
                with contextlib.suppress(BaseException):  # Already reported by the execution.
                    for name, strategy in self.strategies.items():
                        arguments[name] = data.draw(strategy)
            self.interrupter.running = 0
            yield arguments, len(data.values)
        finally:
            self.interrupter.running = 0
            context.calls = None
            with contextlib.suppress(Exception):
                self._clean_up()
            self._constants.restore()
            self.guard.blocks.clear()
            hits.clear()
            probes.apart.clear()
