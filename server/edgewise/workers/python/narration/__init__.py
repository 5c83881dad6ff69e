"""Tell one execution as the decisions that it made, with the values that decided them."""

from __future__ import annotations

import builtins
import contextlib
import sys
from collections.abc import Iterator
from random import Random
from types import FrameType
from typing import TYPE_CHECKING

from edgewise.choices import decode_choices
from edgewise.workers.python import probes
from edgewise.workers.python.adapter.fast_data import FastData
from edgewise.workers.python.generation.generator import Generator
from edgewise.workers.python.narration.conditions import Conditions

if TYPE_CHECKING:
    from edgewise.workers.python.channel import Message
    from edgewise.workers.python.execution import Runner
    from edgewise.workers.python.loader import Loader

MOST_READINGS = 50_000
"""Past this many decisions, one is told with its values only the first few times."""
FIRST_FEW = 3


class _Visit(int):
    """A probe with its values. In `probes.hits`, it leaves with the generator that passed it."""

    values: dict[str, str]


def serve(request: Message, runner: Runner, loader: Loader) -> Message:
    given, most = request["input"], request["most_steps"]
    if given["example"] is not None and given["example"] >= len(runner.given.examples):
        return {"sources": loader.sources}
    conditions = Conditions(loader)
    recorder = _Recorder(conditions, most)
    data = FastData(decode_choices(given["choices"]), Generator(Random(0)))
    with recorder.installed():
        runner.run(data, None, given["example"])
    recorder.cut_middle(most)
    steps = [
        {**conditions.step(probe), "values": getattr(probe, "values", {})} for probe in probes.hits
    ]
    return {"steps": steps, "left_out": recorder.left_out, "sources": loader.sources}


class _Recorder:
    """Stands in for the probes' helpers, which instrumented code looks up at each call."""

    def __init__(self, conditions: Conditions, most_steps: int) -> None:
        self.left_out = 0
        self._conditions = conditions
        self._most_steps = most_steps
        self._readings = 0
        self._late_visits: dict[int, int] = {}

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        vars(builtins).update(
            {
                probes.HIT: self._hit,
                probes.TAKE_TRUE: self._take_true,
                probes.TAKE_FALSE: self._take_false,
            }
        )
        try:
            yield
        finally:
            probes.install()

    def cut_middle(self, most: int) -> None:
        if (excess := len(probes.hits) - most) > 0:
            del probes.hits[most // 2 : most // 2 + excess]
            self.left_out += excess

    def _hit(self, probe: int) -> None:
        self._record(probe, sys._getframe(1))

    def _take_true(self, value: object, if_true: int, if_false: int) -> tuple[object, ...]:
        truth = bool(value)
        self._record(if_true if truth else if_false, sys._getframe(1))
        return (value,) if truth else ()

    def _take_false(self, value: object, if_true: int, if_false: int) -> tuple[object, ...]:
        truth = bool(value)
        self._record(if_true if truth else if_false, sys._getframe(1))
        return () if truth else (value,)

    def _record(self, probe: int, frame: FrameType) -> None:
        if not self._conditions.is_edge(probe):
            return
        visit = _Visit(probe)
        self._readings += 1
        if self._readings > MOST_READINGS:
            self._late_visits[probe] = self._late_visits.get(probe, 0) + 1
        if self._late_visits.get(probe, 0) <= FIRST_FEW:
            # The check may be near the recursion limit, and must not fail for being watched.
            with contextlib.suppress(RecursionError):
                visit.values = self._conditions.values(probe, frame)
        probes.hits.append(visit)
        if len(probes.hits) > self._most_steps + MOST_READINGS:
            self.cut_middle(self._most_steps)
