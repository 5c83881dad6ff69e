"""Gives each waiting property its campaign, on as many lanes as the pool has."""

import math
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from edgewise.campaign.options import Options
from edgewise.campaign.report import Report
from edgewise.suite.desk import Failed
from edgewise.suite.entries import NO_TIME, Entry, Lineup
from edgewise.suite.lanes import Lane
from edgewise.suite.outcome import Outcome, is_alarm
from edgewise.suite.pool import Pool
from edgewise.suite.shares import Shares, was_cut_too_short
from edgewise.suite.tasks import End, Explore

OVERRUN_SECONDS = 15.0
"""Past the total budget, a campaign that has still not answered is given up."""
_MOST_RETRIES = 2
_SHORTEST_LAST_TURN = 1.0
_STOP_MARGIN = 0.5
_CLOSING_SHARE = 0.1


@dataclass
class _Turn:
    entry: Entry
    seconds: float
    ends_at: float
    number: int
    is_stopped: bool = False


class Round:
    def __init__(
        self,
        pool: Pool,
        lineup: Lineup,
        options: Options,
        entries: Iterable[Entry],
        lanes: int,
        ends_at: float = math.inf,
    ) -> None:
        """With `ends_at`, the properties share the time until then in place of their budgets."""
        self.suspects: list[Entry] = []
        """Those that raised an alarm while others ran beside them. They are left unsettled."""
        self._pool = pool
        self._lineup = lineup
        self._options = options
        self._waiting = deque(entries)
        self._lanes = min(lanes, len(self._waiting))
        self._ends_at = ends_at
        self._seconds = ends_at - time.monotonic()
        self._turns: dict[Lane, _Turn] = {}
        self.shares = Shares(self._seconds, self._lanes, max(len(self._waiting), 1))

    def run(self, started: float | None = None) -> None:
        """The first campaign pays for the time since `started`."""
        pool = self._pool
        while self._turns or self._may_start():
            if self._may_start():
                pool.resize(self._lanes)
            for lane in pool.lanes:
                if lane not in self._turns and self._may_start():
                    self._start(lane, self._waiting.popleft(), started)
                    started = None
            if answer := pool.wait():
                self._take(*answer)
            self._keep_time()
            self._lineup.deliver()
        if not pool.interrupt.is_set():
            for entry in self._waiting:
                entry.settle_as("inconclusive", NO_TIME)

    @property
    def _is_shared(self) -> bool:
        return self._ends_at < math.inf

    def _closes_at(self) -> float:
        """Time is kept for running the suspects alone, and for one more that turns up late."""
        if self._lanes == 1 or not self._is_shared:
            return self._ends_at
        failing = sum(bool(each.counterexamples) for each in self._pool.progress.values())
        kept = self.shares.least * (len(self.suspects) + failing)
        kept += min(self.shares.least, _CLOSING_SHARE * self._seconds)
        return self._ends_at - min(kept, self._seconds / 2)

    def _may_start(self) -> bool:
        if not self._waiting or self._pool.interrupt.is_set():
            return False
        return self._closes_at() - time.monotonic() > self.shares.quickest_start_up

    def _free_seconds(self) -> list[float]:
        now, closes_at = time.monotonic(), self._closes_at()
        turns = (self._turns.get(lane) for lane in self._pool.lanes)
        return [max(closes_at - max(turn.ends_at if turn else 0, now), 0) for turn in turns] or [0]

    def _start(self, lane: Lane, entry: Entry, started: float | None) -> None:
        seconds = entry.budget
        if self._is_shared:
            seconds = self.shares.first_turn(self._free_seconds(), len(self._waiting) + 1)
        self._give(lane, entry, seconds, 1, started)

    def _give(
        self, lane: Lane, entry: Entry, seconds: float, number: int, started: float | None = None
    ) -> None:
        closes_at = self._closes_at()
        self._turns[lane] = _Turn(
            entry, seconds, min(time.monotonic() + seconds, closes_at), number
        )
        task = Explore(
            entry.project,
            entry.name,
            self._options,
            seconds,
            started=started,
            ends_by=closes_at,
            resume=number > 1,
            last=not self._is_shared,
        )
        self._pool.give(lane, task)

    def _take(self, lane: Lane, result: object) -> None:
        turn = self._turns.pop(lane)
        if isinstance(result, Failed):
            turn.entry.settle_as("tool-error", result.message)
        elif isinstance(result, Outcome):
            self._after_turn(lane, turn, result)
        else:
            assert turn.entry.outcome and isinstance(result, list)
            turn.entry.outcome.report.incidents = result
            self._conclude(turn.entry, turn.entry.outcome.report)

    def _after_turn(self, lane: Lane, turn: _Turn, outcome: Outcome) -> None:
        turn.entry.outcome, report = outcome, outcome.report
        if turn.number == 1:
            self.shares.learn(report)
        if report.ended == "stopped" and not self._pool.interrupt.is_set():
            report.ended = "deadline"
        if not self._is_shared:
            self._conclude(turn.entry, report)
        elif seconds := self._further_turn(turn, report):
            self._give(lane, turn.entry, seconds, turn.number + 1)
        else:
            self._turns[lane] = replace(turn, ends_at=time.monotonic())
            self._pool.give(lane, End())

    def _conclude(self, entry: Entry, report: Report) -> None:
        ran_out_of_share = self._is_shared and report.ended and not report.statuses
        if self._lanes > 1 and is_alarm(report) and not ran_out_of_share:
            self.suspects.append(entry)
        else:
            entry.settled = True

    def _further_turn(self, turn: _Turn, report: Report) -> float:
        left = self._closes_at() - time.monotonic()
        if (
            report.ended != "deadline"
            or left < _SHORTEST_LAST_TURN
            or self._pool.interrupt.is_set()
        ):
            return 0.0
        if was_cut_too_short(report) and turn.number <= _MOST_RETRIES:
            return 2 * turn.seconds
        if is_alarm(report):
            return 0.0
        if self._waiting:
            return self.shares.further_turn(report, self._free_seconds(), len(self._waiting))
        return 0.0 if self.suspects else left

    def _keep_time(self) -> None:
        """Campaigns end on time by themselves, unless the closing time has moved forward."""
        now, closes_at = time.monotonic(), self._closes_at()
        for lane, turn in list(self._turns.items()):
            is_overdue = now > closes_at and turn.ends_at > now + _STOP_MARGIN
            if now > self._ends_at + OVERRUN_SECONDS:
                self._pool.retire([lane])
                del self._turns[lane]
                turn.entry.settle_as("tool-error", "The campaign did not end in time.")
            elif not turn.is_stopped and (is_overdue or self._pool.interrupt.is_set()):
                turn.is_stopped = True
                lane.stop()
