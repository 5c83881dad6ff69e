"""`edgewise run`: a campaign on each selected property, one after another."""

import os
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.options import Options
from edgewise.campaign.report import Report
from edgewise.cli.collection import collect
from edgewise.cli.interrupts import stop_on_interrupt
from edgewise.cli.progress import show_progress, show_status
from edgewise.cli.projects import project_for
from edgewise.cli.results import Results
from edgewise.cli.selection import Selector, select
from edgewise.errors import UserError
from edgewise.runtimes.launch import launch
from edgewise.runtimes.runtime import Runtime
from edgewise.runtimes.worker import ToolError
from edgewise.settings import load_settings

_SMALLEST_SHARE = 1.0
"""Seconds. Thinner shares of a total budget would all go on start-up."""


def run(arguments: Namespace, started: float) -> int:
    projects = select(arguments.selectors)
    results = Results(arguments, started)
    try:
        if arguments.total_budget:
            _Run(arguments, results, started).share_budget(projects)
        else:
            _Run(arguments, results, started).budget_each(projects)
    except UserError as error:
        results.add_error(str(error))
    except KeyboardInterrupt:
        results.interrupted = True
    if not (results.reports or results.errors or results.interrupted):
        results.add_error(
            f"No property found in {', '.join(arguments.selectors) or 'the project'}."
        )
    return results.finish()


class _Run:
    def __init__(self, arguments: Namespace, results: Results, started: float) -> None:
        self._arguments = arguments
        self._results = results
        self._waiting_since = started
        """The next campaign pays for all that has happened since: launching and collecting."""
        self._seen: set[tuple[Path, str]] = set()
        self._options = Options(
            seed=arguments.seed,
            policy=arguments.policy,
            max_executions=arguments.max_executions,
            exit_first=arguments.exitfirst,
            fresh=arguments.fresh,
        )

    def budget_each(self, projects: dict[Path, list[Selector]]) -> None:
        """Collects a file at a time, because the collecting worker serves its first campaign."""
        for root, selectors in projects.items():
            with self._reporting_errors(), self._launch(root) as runtime:
                budget = self._arguments.budget or load_settings(root).budget
                for selector in selectors:
                    for name in self._collect(runtime, [selector], budget):
                        self._campaign(runtime, name, budget)
                    self._waiting_since = time.monotonic()

    def share_budget(self, projects: dict[Path, list[Selector]]) -> None:
        """Time that one campaign leaves unused goes to those after it."""
        deadline = self._waiting_since + self._arguments.total_budget
        with ExitStack() as runtimes:
            jobs: list[tuple[Runtime, str]] = []
            for root, selectors in projects.items():
                with self._reporting_errors():
                    runtime = runtimes.enter_context(self._launch(root))
                    names = self._collect(runtime, selectors, deadline - time.monotonic())
                    jobs += [(runtime, name) for name in names]
            for done, (runtime, name) in enumerate(jobs):
                now = time.monotonic()
                if now < deadline:
                    share = max((deadline - now) / (len(jobs) - done), _SMALLEST_SHARE)
                    self._campaign(runtime, name, min(now + share, deadline) - self._waiting_since)
                else:
                    message = "The total budget ran out before its turn."
                    report = Report(property=name, verdict="inconclusive", message=message)
                    self._results.add(runtime.project.root, report)

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """A project that cannot be run is reported, and the others still run."""
        try:
            yield
        except (UserError, ToolError) as error:
            self._results.add_error(str(error))

    def _launch(self, root: Path) -> Runtime:
        project = project_for(root, self._arguments, self._arguments.cover)
        show_status(f"starting {project.executable}")
        return launch(project)

    def _collect(self, runtime: Runtime, selectors: list[Selector], budget: float) -> list[str]:
        """The properties that no earlier selector named. What will not run is reported now."""
        root = runtime.project.root
        collection = collect(runtime, selectors, budget)
        for selector in collection.unmatched:
            where = os.path.relpath(root / selector.path)
            self._results.add_error(f"No property found: {where} has no {selector.name}.")
        for report in collection.left_out:
            if self._is_new(root, report.property):
                self._results.add(root, report)
        return [name for name in collection.properties if self._is_new(root, name)]

    def _is_new(self, root: Path, name: str) -> bool:
        new = (root, name) not in self._seen
        self._seen.add((root, name))
        return new

    def _campaign(self, runtime: Runtime, name: str, budget: float) -> None:
        with stop_on_interrupt() as stop, Campaign(runtime, name, self._options) as campaign:
            report = campaign.run(budget, show_progress, started=self._waiting_since, stop=stop)
            self._results.add(runtime.project.root, report)
        if stop.is_set():
            raise KeyboardInterrupt
        self._waiting_since = time.monotonic()
