"""Outlines functions for the core, reads their values, and checks formulas on them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from edgewise.workers.python.observation.survey import outline, survey
from edgewise.workers.python.observation.watcher import FormulaWatcher

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader


def make_watcher(watch: dict[str, Any]) -> FormulaWatcher:
    if watch["purpose"] == "solve":
        # Only the trace build should pay for importing the shadows.
        from edgewise.workers.python.observation.goals import GoalWatcher

        return GoalWatcher(watch)
    return FormulaWatcher(watch)


def serve(request: dict[str, Any], loader: Loader) -> dict[str, Any]:
    if request["op"] == "outline":
        return outline(request, loader)
    if request["op"] != "survey":
        raise ValueError(f"unknown request: {request['op']}")
    return survey(request, loader)
