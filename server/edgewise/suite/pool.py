"""A bounded set of lanes, and the news from all of them in one stream."""

import math
import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from threading import Event
from typing import Self, cast

from edgewise.campaign.report import Progress
from edgewise.suite.desk import Failed, Result, Task
from edgewise.suite.lanes import CLOSING_SECONDS, Lane, Lost, ProcessLane, ThreadLane

_POLL_SECONDS = 0.1


class Pool:
    def __init__(self, interrupt: Event, on_progress: Callable[[Sequence[Progress]], None]) -> None:
        self.interrupt = interrupt
        self.lanes: list[Lane] = []
        self.progress: dict[Lane, Progress] = {}
        """The latest of each campaign that is running."""
        self._on_progress = on_progress
        self._busy: set[Lane] = set()
        self._news: SimpleQueue[tuple[Lane, object]] = SimpleQueue()

    def resize(self, size: int) -> None:
        while len(self.lanes) < size:
            self.lanes.append((ProcessLane if self.lanes else ThreadLane)(self._hear))
        self.retire(self.lanes[size:])

    def retire(self, lanes: Sequence[Lane]) -> None:
        """A lane that is still busy is not waited for."""
        self.lanes = [lane for lane in self.lanes if lane not in lanes]
        for lane in lanes:
            lane.dismiss()
        for lane in lanes:
            lane.join(0 if lane in self._busy else CLOSING_SECONDS)
            self._set_free(lane)

    def give(self, lane: Lane, task: Task[object]) -> None:
        self._busy.add(lane)
        lane.give(task)

    def wait(self) -> tuple[Lane, object] | None:
        """A lane and its task's result, or None after a moment without one."""
        try:
            lane, news = self._news.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        if lane not in self.lanes:
            return None
        if isinstance(news, Progress):
            self.progress[lane] = news
            self._on_progress(list(self.progress.values()))
            return None
        was_busy = lane in self._busy
        self._set_free(lane)
        if isinstance(news, Lost):
            self.retire([lane])
        return (lane, news) if was_busy else None

    def do(self, task: Task[Result], ends_by: float = math.inf) -> Result | Failed | None:
        """While no other lane is busy. None if it was given up, at that time or on an interrupt."""
        self.resize(max(len(self.lanes), 1))
        self.give(self.lanes[0], task)
        while not self.interrupt.is_set() and time.monotonic() < ends_by:
            if answer := self.wait():
                return cast(Result, answer[1])
        self.retire(self.lanes[:1])
        return None

    def _hear(self, lane: Lane, news: object) -> None:
        self._news.put((lane, news))

    def _set_free(self, lane: Lane) -> None:
        self._busy.discard(lane)
        self.progress.pop(lane, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resize(0)
