"""The watcher of the trace build: it states each formula as a goal for the solver to falsify."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from edgewise.workers.python import tracing
from edgewise.workers.python.observation import values
from edgewise.workers.python.observation.formulas import Slot
from edgewise.workers.python.observation.points import Point
from edgewise.workers.python.observation.watcher import Call, FormulaWatcher
from edgewise.workers.python.tracing.shadows import BASES, FUNCTIONS, plain


class GoalWatcher(FormulaWatcher):
    calls_checked = 8

    def _check(self, call: Call, point: Point, scope: Mapping[str, Any]) -> None:
        readings = call.old_readings | self._read(point.current_slots, scope)
        for check in point.checks:
            tracing.goal(check.source, readings, check.id)

    def _snapshot(self, slot: Slot, value: Any) -> Any:
        """Keeps the shadows that a copy would lose."""
        if slot.snapshot is values.as_length:
            return (
                FUNCTIONS[len](value)
                if type(values.as_length(plain(value))) is int
                else values.MISSING
            )
        return value if type(value) in BASES else slot.snapshot(value)
