"""Sharing a total budget. Each property has one unbroken campaign, so it starts up only once.

Part of every even share is kept back. A campaign that is still making progress when its turn ends
draws on what has been kept back, and what nobody draws goes to the properties that still wait.
"""

import math
import statistics
from collections import deque
from collections.abc import Sequence

from edgewise.campaign.report import Report

_KEPT_BACK = 0.4
_LENDERS = 10
"""How many waiting properties a campaign may borrow from, so that early ones cannot take all."""
_START_UPS_IN_A_TURN = 2.0
_SHORTEST_TURN = 0.5
_FIRST_GUESS = 1.0
"""Seconds of start-up, until some have been seen."""


class Shares:
    def __init__(self, seconds: float, lanes: int, properties: int) -> None:
        self.even = max(seconds, 0.0) * lanes / properties
        self._lanes = lanes
        self._start_ups: deque[float] = deque(maxlen=8)

    def learn(self, report: Report) -> None:
        """From a campaign's first turn."""
        if report.ended:
            self._start_ups.append(report.startup_seconds)

    @property
    def quickest_start_up(self) -> float:
        """With less time than this, no campaign is worth starting."""
        return min(self._start_ups, default=0.0)

    @property
    def least(self) -> float:
        """A shorter first turn would all go on start-up."""
        usual = statistics.median_high([*self._start_ups, _FIRST_GUESS])
        return max(_START_UPS_IN_A_TURN * usual, _SHORTEST_TURN)

    def first_turn(self, free: Sequence[float], waiting: int) -> float:
        """`free` is the seconds that each lane has not promised. `waiting` counts this property."""
        fair = min(sum(free) / waiting, max(free))
        return max(fair - _KEPT_BACK * self.even, (1 - _KEPT_BACK) * fair, self.least)

    def further_turn(self, report: Report, free: Sequence[float], waiting: int) -> float:
        """For a campaign that has found no fault, while others wait. Zero ends it."""
        if not is_progressing(report):
            return 0.0
        # One property cannot use what is left on two lanes.
        turns = math.ceil(waiting / self._lanes) * self._lanes
        owed = turns * max((1 - _KEPT_BACK) * self.even, self.least)
        owed += max(waiting - _LENDERS, 0) * _KEPT_BACK * self.even
        # It leaves as much as it has borrowed, for later campaigns that make progress too.
        borrowed = max(report.seconds - (1 - _KEPT_BACK) * self.even, 0.0)
        seconds = min((sum(free) - owed - borrowed) / 2, report.seconds)
        return seconds if seconds >= _SHORTEST_TURN else 0.0


def is_progressing(report: Report) -> bool:
    """Whether it covered an edge or refuted a hypothesis in the later half of its search."""
    halfway = (report.startup_seconds + report.seconds) / 2
    return any(
        witness.found_after > halfway and witness.origin not in ("stored", "example")
        for witness in report.witnesses
    )


def was_cut_too_short(report: Report) -> bool:
    """It ended before its first or its known inputs were through, or a failure was confirmed."""
    is_open = report.verdict == "inconclusive" and report.ended == "deadline"
    statuses = report.statuses
    return is_open and (
        statuses.keys() <= {"timeout"} or "failed" in statuses or report.untried > 0
    )
