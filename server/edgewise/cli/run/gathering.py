"""Turns selected files into the entries of a run, by asking each project's test runner."""

import math
import os
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from edgewise.campaign.report import Report
from edgewise.cli.progress import show_status
from edgewise.cli.projects import project_for
from edgewise.cli.run.collection import Collection, collect
from edgewise.cli.selection import Home, Selector
from edgewise.errors import UserError
from edgewise.project import Project
from edgewise.settings import load_settings
from edgewise.suite.desk import Desk, Failed
from edgewise.suite.entries import NO_TIME, Entry
from edgewise.suite.outcome import is_alarm
from edgewise.suite.pool import Pool

_PATIENCE_SHARE = 1 / 3
"""Of what is left of a total budget, for one request to the runner."""


@dataclass(frozen=True)
class _Collect:
    project: Project
    selectors: Sequence[Selector]
    seconds: float

    def do(self, desk: Desk, stop: Event) -> Collection:
        return collect(desk.runtime(self.project), self.selectors, self.seconds)


class Gatherer:
    def __init__(
        self, pool: Pool, arguments: Namespace, complain: Callable[[str], None], ends_at: float
    ) -> None:
        self._pool = pool
        self._arguments = arguments
        self._complain = complain
        self._ends_at = ends_at
        self._seen: set[tuple[Path, str]] = set()

    def batches(self, projects: dict[Home, list[Selector]], size: int) -> Iterator[list[Entry]]:
        """`size` files at a time. A project that cannot be run is reported, and the rest go on."""
        for (root, language), selectors in projects.items():
            try:
                project = project_for(root, self._arguments, self._arguments.cover, language)
                budget = self._arguments.budget or load_settings(root, language).budget
                for first in range(0, len(selectors), size):
                    entries = self._gather(project, selectors[first : first + size], budget)
                    yield [entry for entry in entries if self._is_new(root, entry.name)]
            except UserError as error:
                self._complain(str(error))

    def _gather(
        self, project: Project, selectors: Sequence[Selector], budget: float
    ) -> list[Entry]:
        collection = self._collect(project, selectors, budget)
        if collection is None:
            return [] if self._pool.interrupt.is_set() else _without_time(project, selectors)
        is_spoilt = not collection.properties and any(map(is_alarm, collection.left_out))
        if is_spoilt and len(selectors) > 1:
            # One file that hangs or crashes must not take the others with it.
            return [entry for each in selectors for entry in self._gather(project, [each], budget)]
        for selector in collection.unmatched:
            where = os.path.relpath(project.root / selector.path)
            self._complain(f"No property found: {where} has no {selector.name}.")
        entries = [Entry.left_out(project, report) for report in collection.left_out]
        entries += (Entry(project, name, budget) for name in collection.properties)
        paths = {path: at for at, path in enumerate(dict.fromkeys(each.path for each in selectors))}
        return sorted(entries, key=lambda entry: paths.get(entry.name.partition("::")[0], -1))

    def _collect(
        self, project: Project, selectors: Sequence[Selector], budget: float
    ) -> Collection | None:
        left = self._ends_at - time.monotonic()
        if left <= 0 or self._pool.interrupt.is_set():
            return None
        show_status(f"collecting {selectors[0]}{' and more' * (len(selectors) > 1)}")
        seconds = _PATIENCE_SHARE * left if left < math.inf else budget * len(selectors) ** 0.5
        collection = self._pool.do(_Collect(project, selectors, seconds), self._ends_at)
        if isinstance(collection, Failed):
            raise UserError(collection.message)
        return collection

    def _is_new(self, root: Path, name: str) -> bool:
        is_new = (root, name) not in self._seen
        self._seen.add((root, name))
        return is_new


def _without_time(project: Project, selectors: Sequence[Selector]) -> list[Entry]:
    """The runner was never asked, so these go by their names in the source."""
    excludes = load_settings(project.root, project.language).excludes
    names: list[str] = []
    for selector in selectors:
        found: list[str] = []
        with suppress(OSError, SyntaxError, UserError):
            found += selector.found_in(project.root)
        names += found or [str(selector)]
    return [
        Entry.left_out(project, Report(property=name, verdict="inconclusive", message=NO_TIME))
        for name in names
        if not excludes(name)
    ]
