"""Watches executions: samples rows of values at program points, and checks formulas there.

Nothing is rewritten for this. A trace function is set only while a watched execution runs, and
follows only the frames of the chosen functions.
"""

from __future__ import annotations

import dis
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from edgewise.choices import Choice, encode_choices
from edgewise.digests import input_id
from edgewise.workers.python import probes
from edgewise.workers.python.observation import values
from edgewise.workers.python.observation.formulas import Slot
from edgewise.workers.python.observation.points import Point, Subject, subjects_by_name
from edgewise.workers.python.observation.values import MISSING

_RETURNS = {dis.opmap[name] for name in dis.opmap if name.startswith("RETURN_")}
_CALLS_SAMPLED = {1, 2, 7, 25}
"""Spread out, since the first calls often see only an initial state."""
_CALL_WORK, _SLOT_WORK, _CHECK_WORK, _CELL_WORK = 5, 1, 1, 8


@dataclass
class Call:
    """What one call of a watched function showed."""

    subject: Subject
    position: int
    """Where in `probes.hits` its entry probe lands."""
    sampled: bool
    old_readings: dict[str, Any] = field(default_factory=dict)
    old_cells: dict[str, Any] = field(default_factory=dict)
    held: int = 0
    broken: int = 0
    rows: list[tuple[list[Point], dict[str, Any]]] = field(default_factory=list)
    line: int = 0


class FormulaWatcher:
    calls_checked = 200
    """For each function in one execution."""

    def __init__(self, watch: dict[str, Any]) -> None:
        self.work = 0
        self._ids = [check["id"] for point in watch["points"] for check in point["checks"]]
        bits = {check: 1 << index for index, check in enumerate(self._ids)}
        self._subjects = subjects_by_name(watch, bits)
        self._all = [subject for group in self._subjects.values() for subject in group]
        self._purpose: str = watch["purpose"]
        self._samples_left: int = watch["samples"]
        self._sampling = False
        self._previous: Any = None
        self._drawn: set[object] = set()
        self._calls: list[Call] = []
        self._fault: str | None = None
        self._retired = 0
        self._exemplified = 0
        self._passes: list[tuple[str, str, str]] = []
        self._findings: list[dict[str, Any]] = []
        self._rows: list[dict[str, Any]] = []

    def enter(self, arguments: dict[str, Any]) -> None:
        self._calls = []
        self._sampling = self._samples_left > 0
        if self._sampling:
            self._samples_left -= 1
            self._drawn = values.drawn_values(arguments.values())
            self.work += len(self._drawn)
        for subject in self._all:
            subject.calls = 0
        self._previous = sys.gettrace()
        sys.settrace(self._on_call)

    def leave(self) -> None:
        sys.settrace(self._previous)
        # All code runs slower under a trace function, about in step with the probes it passes.
        self.work += 8 + len(probes.hits) // 3
        self._forget_moved_calls()
        hits = probes.hits
        self._calls = [call for call in self._calls if hits[call.position] == call.subject.entry]

    def conclude(self, status: str, choices: Sequence[Choice], origin: str) -> bool:
        calls, self._calls = self._calls, []
        if status not in ("passed", "failed"):
            return False
        held = broken = 0
        for call in calls:
            held |= call.held
            broken |= call.broken
            for points, cells in call.rows:
                self._keep_row(points, cells)
        held &= ~broken
        if not held | broken:
            return False
        tokens = encode_choices(choices)
        self.work += 4 + len(tokens)
        self._passes.append((input_id(tokens), origin, f"{held:x}"))
        if news := broken & ~self._retired | held & ~self._exemplified:
            finding = {"held": self._named(held & news), "broken": self._named(broken & news)}
            self._findings.append({"input": {"choices": tokens}, "origin": origin, **finding})
        self._exemplified |= held
        self._retired |= broken
        return bool(broken if self._purpose == "refute" else broken & news)

    def report(self) -> dict[str, Any]:
        return {
            "checks": self._ids,
            "passes": self._passes,
            "findings": self._findings,
            "rows": self._rows,
            "fault": self._fault,
        }

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        subjects = self._subjects.get(frame.f_code.co_name)
        if subjects is None:
            return None
        if frame.f_trace is not None:
            return frame.f_trace  # A coroutine or generator resumes.
        constants = frame.f_code.co_consts
        for subject in subjects:
            if subject.entry in constants:
                try:
                    return self._follow(frame, subject)
                except Exception as error:
                    self._give_up(error)
        return None

    def _follow(self, frame: FrameType, subject: Subject) -> Any:
        self._forget_moved_calls()
        subject.calls += 1
        self.work += 1
        refuting = self._purpose == "refute"
        if subject.calls > self.calls_checked and not refuting:
            return None
        sampled = self._sampling and (
            refuting
            or (
                subject.calls in _CALLS_SAMPLED
                and any(point.rows_wanted > 0 for point in subject.points)
            )
        )
        call = Call(subject, len(probes.hits), sampled)
        self._calls.append(call)
        self.work += _CALL_WORK
        scope = frame.f_locals
        call.old_readings = self._read(subject.old_slots, scope)
        if sampled:
            call.old_cells = self._describe(subject.old_variables, scope)
        self._visit(call, subject.entries, scope)
        frame.f_trace_lines = bool(subject.assertions)

        def on_event(frame: FrameType, event: str, argument: Any) -> Any:
            try:
                if event == "line":
                    self._on_line(call, frame)
                elif event == "return" and frame.f_code.co_code[frame.f_lasti] in _RETURNS:
                    self._on_return(call, frame, argument)
            except Exception as error:
                self._give_up(error)
            return on_event

        return on_event

    def _give_up(self, error: Exception) -> None:
        """Raised from a trace function, the error would fail the user's check."""
        self._fault = type(error).__name__

    def _on_return(self, call: Call, frame: FrameType, result: Any) -> None:
        line = frame.f_lineno
        points = [point for point in call.subject.exits if not point.lines or line in point.lines]
        if points:
            self._visit(call, points, {**frame.f_locals, "result": result})

    def _on_line(self, call: Call, frame: FrameType) -> None:
        self.work += 1
        line, previous = frame.f_lineno, call.line
        call.line = line
        for point in call.subject.assertions:
            # A statement on several lines raises several events; only its first comes before it.
            if point.lines and line in point.lines and previous not in point.lines:
                self._visit(call, [point], frame.f_locals)

    def _visit(self, call: Call, points: list[Point], scope: Mapping[str, Any]) -> None:
        broken_before = call.broken
        for point in points:
            if point.checks:
                self._check(call, point, scope)
        if not call.sampled:
            return
        if self._purpose == "refute":
            wanted = call.broken != broken_before
        else:
            wanted = len(call.rows) < 4 and any(point.rows_wanted > 0 for point in points)
        if wanted:
            current = [slot for slot in points[0].variables if not slot.old]
            cells = self._describe(current, scope)
            call.rows.append(
                (points, call.old_cells | cells if points[0].kind == "exit" else cells)
            )

    def _check(self, call: Call, point: Point, scope: Mapping[str, Any]) -> None:
        readings = call.old_readings | self._read(point.current_slots, scope)
        self.work += _CHECK_WORK * len(point.checks)
        for check in point.checks:
            if (holds := check.evaluate(readings)) is not None:
                if holds:
                    call.held |= check.bit
                else:
                    call.broken |= check.bit

    def _read(self, slots: list[Slot], scope: Mapping[str, Any]) -> dict[str, Any]:
        readings = {}
        self.work += _SLOT_WORK * len(slots)
        for slot in slots:
            value = values.read(scope, slot.path)
            if value is not MISSING and (value := self._snapshot(slot, value)) is not MISSING:
                readings[slot.name] = value
        return readings

    def _snapshot(self, slot: Slot, value: Any) -> Any:
        return slot.snapshot(value)

    def _describe(self, slots: list[Slot], scope: Mapping[str, Any]) -> dict[str, Any]:
        self.work += _CELL_WORK * len(slots)
        found = self._read(slots, scope)
        return {name: values.describe(value, self._drawn) for name, value in found.items()}

    def _forget_moved_calls(self) -> None:
        """Probes passed in a generator or a precondition leave `hits`; such calls do not count."""
        while self._calls and self._calls[-1].position >= len(probes.hits):
            self._calls.pop().subject.calls -= 1

    def _keep_row(self, points: list[Point], cells: dict[str, Any]) -> None:
        if self._purpose == "refute" and self._rows:
            return
        for point in points:
            point.rows_wanted -= 1
        self._rows.append({"points": [point.key for point in points], "cells": cells})

    def _named(self, mask: int) -> list[str]:
        return [check for index, check in enumerate(self._ids) if mask >> index & 1]
