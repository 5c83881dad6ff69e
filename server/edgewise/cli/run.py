"""`edgewise run`: a campaign on each selected property, one after another."""

import os
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.options import Options
from edgewise.campaign.report import Report
from edgewise.cli.collection import collect
from edgewise.cli.interrupts import stop_on_interrupt
from edgewise.cli.progress import show_progress, show_status
from edgewise.cli.projects import project_for
from edgewise.cli.results import Results
from edgewise.cli.selection import Selector, is_within, select
from edgewise.errors import UserError
from edgewise.runtimes.launch import launch
from edgewise.runtimes.runtime import Runtime
from edgewise.settings import load_settings

_SMALLEST_SHARE = 1.0
"""Seconds. Thinner shares of a total budget would all go on start-up."""


@dataclass(frozen=True)
class _Job:
    root: Path
    runtime: Runtime
    property: str
    budget: float


def run(arguments: Namespace, started: float) -> int:
    projects = select(arguments.selectors)
    results = Results(arguments, started)
    try:
        if arguments.total_budget:
            _Run(arguments, results).share_budget(projects, started)
        else:
            _Run(arguments, results).budget_each(projects, started)
    except KeyboardInterrupt:
        results.interrupted = True
    if not (results.reports or results.errors or results.interrupted):
        results.add_error(
            f"No property found in {', '.join(arguments.selectors) or 'the project'}."
        )
    return results.finish()


class _Run:
    def __init__(self, arguments: Namespace, results: Results) -> None:
        self._arguments = arguments
        self._results = results
        self._options = Options(
            seed=arguments.seed,
            policy=arguments.policy,
            max_executions=arguments.max_executions,
            exit_first=arguments.exitfirst,
            fresh=arguments.fresh,
        )

    def budget_each(self, projects: dict[Path, list[Selector]], started: float) -> None:
        """Collects a file at a time, because the collecting worker serves its first campaign."""
        for root, selectors in projects.items():
            with ExitStack() as runtimes:
                for job in self._jobs(root, [[each] for each in selectors], runtimes):
                    self._campaign(job, job.budget, started)
                    started = time.monotonic()

    def share_budget(self, projects: dict[Path, list[Selector]], started: float) -> None:
        """Time that one campaign leaves unused goes to those after it."""
        deadline = started + self._arguments.total_budget
        with ExitStack() as runtimes:
            jobs = [
                job
                for root, selectors in projects.items()
                for job in self._jobs(root, [selectors], runtimes)
            ]
            for done, job in enumerate(jobs):
                now = time.monotonic()
                if now >= deadline:
                    message = "The total budget ran out before its turn."
                    report = Report(property=job.property, verdict="inconclusive", message=message)
                    self._results.add(job.root, report)
                    continue
                share = max((deadline - now) / (len(jobs) - done), _SMALLEST_SHARE)
                self._campaign(job, min(now + share, deadline) - started, started)
                started = time.monotonic()

    def _jobs(self, root: Path, batches: list[list[Selector]], stack: ExitStack) -> Iterator[_Job]:
        """A project that cannot be started is reported, and the others still run."""
        seen: set[str] = set()
        try:
            settings = load_settings(root)
            project = project_for(root, self._arguments, self._arguments.cover)
            show_status(f"starting {project.executable}")
            runtime = stack.enter_context(launch(project))
            for batch in batches:
                for item in collect(runtime, root, settings, batch):
                    name = item if isinstance(item, str) else item.property
                    if name in seen:
                        continue
                    seen.add(name)
                    if isinstance(item, str):
                        yield _Job(root, runtime, item, self._arguments.budget or settings.budget)
                    else:
                        self._results.add(root, item)
                self._report_unmatched(root, batch, seen)
        except UserError as error:
            self._results.add_error(str(error))

    def _report_unmatched(self, root: Path, batch: list[Selector], seen: set[str]) -> None:
        """A mistyped name must not pass because the other selectors matched."""
        for selector in batch:
            wanted = str(selector)
            if selector.name and not any(
                is_within(n, wanted) or is_within(wanted, n) for n in seen
            ):
                where = os.path.relpath(root / selector.path)
                self._results.add_error(f"No property found: {where} has no {selector.name}.")

    def _campaign(self, job: _Job, budget: float, started: float) -> None:
        with (
            stop_on_interrupt() as stop,
            Campaign(job.runtime, job.property, self._options) as campaign,
        ):
            report = campaign.run(budget, show_progress, started=started, stop=stop)
            self._results.add(job.root, report)
        if stop.is_set():
            raise KeyboardInterrupt
