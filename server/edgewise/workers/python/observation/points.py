"""A request's program points, arranged for the watcher."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from edgewise.workers.python.observation.formulas import (
    Expression,
    Slot,
    compile_expression,
    variable_slot,
)


@dataclass
class Check:
    id: str
    bit: int
    """Its place in the masks that say which checks held."""
    formula: Expression
    guard: Expression | None

    def evaluate(self, readings: dict[str, Any]) -> bool | None:
        if self.guard and not self.guard.evaluate(readings):
            return None
        return self.formula.evaluate(readings)

    @property
    def source(self) -> str:
        formula = self.formula.source
        return f"not ({self.guard.source}) or ({formula})" if self.guard else formula


class Point:
    def __init__(self, given: dict[str, Any], bits: dict[str, int]) -> None:
        self.key: str = given["key"]
        self.kind: str = given["kind"]
        self.lines = range(*given["lines"]) if given["lines"] else None
        self.rows_wanted: int = given["rows"]
        self.variables = [variable_slot(text) for text in given["variables"]]
        self.checks = [
            Check(
                check["id"],
                bits[check["id"]],
                compile_expression(check["formula"]),
                compile_expression(check["guard"]) if check["guard"] else None,
            )
            for check in given["checks"]
        ]
        parts = [part for check in self.checks for part in (check.formula, check.guard) if part]
        self.slots = _unique(slot for part in parts for slot in part.slots)
        self.current_slots = [slot for slot in self.slots if not slot.old]


class Subject:
    """The watched points of one function."""

    def __init__(self, entry: int, points: list[Point]) -> None:
        self.entry = entry
        self.points = points
        self.entries, self.exits, self.assertions = (
            [point for point in points if point.kind == kind]
            for kind in ("entry", "exit", "assertion")
        )
        self.old_slots = _unique(s for point in points for s in point.slots if s.old)
        self.old_variables = _unique(s for point in points for s in point.variables if s.old)
        self.calls = 0
        """In the present execution."""


def subjects_by_name(watch: dict[str, Any], bits: dict[str, int]) -> dict[str, list[Subject]]:
    """By the name that a function's code object has."""
    grouped: dict[tuple[str, int], list[Point]] = {}
    for given in watch["points"]:
        name = given["name"].rpartition(".")[2]
        grouped.setdefault((name, given["function"]), []).append(Point(given, bits))
    subjects: dict[str, list[Subject]] = {}
    for (name, entry), points in grouped.items():
        subjects.setdefault(name, []).append(Subject(entry, points))
    return subjects


def _unique(slots: Iterable[Slot]) -> list[Slot]:
    return list(dict.fromkeys(slots))
