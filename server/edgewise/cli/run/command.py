"""`edgewise run`: a campaign on each selected property."""

import math
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from edgewise.campaign.options import Options
from edgewise.cli.progress import show_progress
from edgewise.cli.run.gathering import Gatherer
from edgewise.cli.run.interrupts import stop_on_interrupt
from edgewise.cli.run.results import Results
from edgewise.cli.selection import Home, Selector, select_projects
from edgewise.errors import UserError
from edgewise.evidence.store import Store
from edgewise.machine import cores
from edgewise.suite.entries import Entry, Lineup
from edgewise.suite.pool import Pool
from edgewise.suite.rounds import Round
from edgewise.suite.solitude import run_alone

_FILES_IN_A_BATCH = 50
_TIGHT_SHARE = 5.0
"""Seconds. With less for each property, some may get no turn."""


def run(arguments: Namespace, started: float) -> int:
    results = Results(arguments, started)
    projects = select_projects(arguments.selectors)
    lineup = Lineup(results.add)
    with stop_on_interrupt() as interrupt:
        with suppress(KeyboardInterrupt), Pool(interrupt, show_progress) as pool:
            _Run(arguments, results, pool, lineup, started).explore(projects)
        lineup.deliver(everything=True)
        results.interrupted = interrupt.is_set()
        if not (results.outcomes or results.errors or results.interrupted):
            where = ", ".join(arguments.selectors) or "the project"
            results.add_error(f"No property found in {where}.")
        return results.finish()


class _Run:
    def __init__(
        self, arguments: Namespace, results: Results, pool: Pool, lineup: Lineup, started: float
    ) -> None:
        self._pool = pool
        self._lineup = lineup
        self._started = started
        self._ends_at = started + (arguments.total_budget or math.inf)
        self._jobs: int = arguments.jobs or (cores() if arguments.total_budget else 1)
        self._gatherer = Gatherer(pool, arguments, results.add_error, self._ends_at)
        self._options = Options(
            seed=arguments.seed,
            policy=arguments.policy,
            max_executions=arguments.max_executions,
            exit_first=arguments.exitfirst,
            fresh=arguments.fresh,
        )

    def explore(self, projects: dict[Home, list[Selector]]) -> None:
        if self._jobs == 1 and self._ends_at == math.inf:
            self._file_by_file(projects)
        else:
            self._all_at_once(projects)

    def _file_by_file(self, projects: dict[Home, list[Selector]]) -> None:
        """The worker that collects a file serves its first campaign, which pays for collecting."""
        started = self._started
        for entries in self._gatherer.batches(projects, 1):
            self._lineup.extend(entries)
            waiting = [entry for entry in entries if not entry.settled]
            Round(self._pool, self._lineup, self._options, waiting, lanes=1).run(started)
            started = time.monotonic()

    def _all_at_once(self, projects: dict[Home, list[Selector]]) -> None:
        pool, lineup, options = self._pool, self._lineup, self._options
        # The other lanes load while the first one collects.
        pool.resize(min(self._jobs, sum(map(len, projects.values()))))
        waiting: list[Entry] = []
        for entries in self._gatherer.batches(projects, _FILES_IN_A_BATCH):
            lineup.extend(entries)
            waiting += (entry for entry in entries if not entry.settled)
        is_tight = (self._ends_at - time.monotonic()) * self._jobs < _TIGHT_SHARE * len(waiting)
        if is_tight and not options.fresh:
            waiting = _longest_neglected_first(waiting)
        together = Round(pool, lineup, options, waiting, self._jobs, self._ends_at)
        together.run()
        run_alone(pool, lineup, options, together.suspects, self._ends_at, together.shares.least)


def _longest_neglected_first(entries: list[Entry]) -> list[Entry]:
    """So that it is not the same properties that go without in every run."""
    roots = list(dict.fromkeys(entry.project.root for entry in entries))
    recency: dict[tuple[Path, str], int] = {}
    for root in roots:
        with suppress(UserError), Store(root) as store:
            recency |= {(root, name): rank for rank, name in enumerate(store.properties())}
    return sorted(entries, key=lambda entry: recency.get((entry.project.root, entry.name), -1))
