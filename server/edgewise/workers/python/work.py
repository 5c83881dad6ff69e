"""Counting an execution's work, in units of about a microsecond, without a clock."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from edgewise.workers.python.execution import Execution

PER_EXECUTION = 8.0
PER_CHOICE = 3.0
PER_PROBE = 0.3
PER_CALL_EVENT = 0.1
SAMPLES = 7


class Calibration:
    """Work done in code without probes, estimated from the calls of a few executions."""

    def __init__(self) -> None:
        self.per_execution = PER_EXECUTION
        self._samples: list[float] = []

    @property
    def wanted(self) -> bool:
        return len(self._samples) < SAMPLES

    def measure(self, run: Callable[[], Execution], data: Any) -> Execution:
        events = 0

        def count(*_: object) -> None:
            nonlocal events
            events += 1

        sys.setprofile(count)
        try:
            execution = run()
        finally:
            sys.setprofile(None)
        explained = len(data.values) * PER_CHOICE + len(execution.hits) * PER_PROBE * 2
        self._samples.append(max(0.0, events * PER_CALL_EVENT - explained))
        # A power of two, so that a stray collection or signal cannot change the result.
        unseen = int(sorted(self._samples)[(len(self._samples) - 1) // 2])
        self.per_execution = PER_EXECUTION + (1 << unseen.bit_length()) // 2
        return execution
