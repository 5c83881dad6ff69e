"""Runs campaigns in another process, out of reach of whatever the tests patch in this one."""

import os
from queue import Empty, SimpleQueue

from edgewise.campaign.report import Progress, Report
from edgewise.suite.desk import Failed
from edgewise.suite.lanes import CLOSING_SECONDS, Lane, ProcessLane
from edgewise.suite.outcome import Outcome
from edgewise.suite.rounds import OVERRUN_SECONDS
from edgewise.suite.tasks import Explore

_START_SECONDS = 60.0


class Explorer:
    def __init__(self) -> None:
        # As it is before any fixture has changed it: workers run the fixtures themselves.
        self._environment = dict(os.environ)
        self._lane: Lane | None = None
        self._results: SimpleQueue[object] = SimpleQueue()

    def explore(self, task: Explore) -> Report:
        if self._lane is None:
            self._lane = ProcessLane(self._hear, self._environment)
        self._lane.give(task)
        try:
            result = self._results.get(timeout=task.seconds + _START_SECONDS + OVERRUN_SECONDS)
        except Empty:
            result = Failed("The campaign did not end in time.")
        if isinstance(result, Outcome):
            return result.report
        assert isinstance(result, Failed)
        self.close()
        return Report(property=task.name, verdict="tool-error", message=result.message)

    def close(self) -> None:
        if self._lane:
            lane, self._lane, self._results = self._lane, None, SimpleQueue()
            lane.dismiss()
            lane.join(CLOSING_SECONDS)

    def _hear(self, lane: Lane, news: object) -> None:
        if lane is self._lane and not isinstance(news, Progress):
            self._results.put(news)
