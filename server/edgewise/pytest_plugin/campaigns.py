"""Runs a campaign before each property's own run, and hands that run what the campaign found.

Hypothesis still runs the test, so whatever it would fail still fails, and a counterexample is
raised by the test itself, where pytest and its plugins treat it like any other failure.
"""

import contextlib
import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Generator
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import pytest
from _pytest.skipping import evaluate_skip_marks

from edgewise.campaign.options import Options
from edgewise.campaign.report import Report
from edgewise.choices import decode_choices
from edgewise.cli.arguments import count, seconds
from edgewise.errors import UserError
from edgewise.pytest_plugin.explorer import Explorer
from edgewise.pytest_plugin.invocation import project_of, users_options
from edgewise.pytest_plugin.reports import amend
from edgewise.runtimes.discovery import find_root
from edgewise.settings import load_settings
from edgewise.suite.outcome import Outcome, counterexamples
from edgewise.suite.shares import was_cut_too_short
from edgewise.suite.tasks import Explore
from edgewise.workers.python.collection import is_property, property_id

_OUTCOME = pytest.StashKey[Outcome]()
Number = TypeVar("Number", int, float)


class Campaigns:
    def __init__(self, config: pytest.Config) -> None:
        self._budget = _option(config, "--edgewise-budget", seconds)
        self._options = Options(
            seed=config.option.edgewise_seed,
            max_executions=_option(config, "--edgewise-max-executions", count),
            exit_first=True,
        )
        self._project = cache(partial(project_of, config))
        self._explorer = Explorer()

    # Outermost, so that no fixture of the test is held yet and no plugin's timer is running.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None]:
        if is_property(item) and _will_be_called(item):
            root = find_root(item.path, item.config.rootpath)
            item.stash[_OUTCOME] = Outcome(root.resolve(), self._campaign(item, root))
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        outcome = item.stash.get(_OUTCOME, None)
        with contextlib.ExitStack() as patches:
            if outcome and (found := counterexamples(outcome.report)):
                from edgewise.workers.python.adapter.first_inputs import tried_first

                inputs = [each.input for each in found if each.input.example is None]
                patches.enter_context(tried_first([decode_choices(i.choices) for i in inputs]))
            yield

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" and type(report) is pytest.TestReport and _OUTCOME in item.stash:
            outcome = item.stash[_OUTCOME]
            amend(report, outcome, users_options(item.config, outcome.root))
        if report.when == "teardown" and _OUTCOME in item.stash:
            del item.stash[_OUTCOME]
        return report

    def pytest_unconfigure(self) -> None:
        self._explorer.close()

    def _campaign(self, item: pytest.Item, root: Path) -> Report:
        name = _name_of(item, root)
        try:
            settings = load_settings(root)
            if settings.excludes(name):
                return Report(property=name, verdict="skipped", message=settings.exclusion)
            budget = self._budget or settings.budget
            task = Explore(self._project(root.resolve()), name, self._options, budget, last=True)
        except UserError as error:
            return Report(property=name, verdict="tool-error", message=str(error))
        report = self._explorer.explore(task)
        if _may_have_clashed(report) and _holds_fixtures(item):
            try:
                item.session._setupstate.teardown_exact(None)
            except (Exception, BaseExceptionGroup, pytest.fail.Exception) as error:
                message = f"Tearing down the fixtures of earlier tests raised {error!r}."
                return Report(property=name, verdict="definition-error", message=message)
            report = self._explorer.explore(task)
        if report.verdict == "skipped" and report.location is None:
            # This pytest has the test and the worker's does not, which is nobody's choice.
            report.verdict = "inconclusive"
        return report


def _option(config: pytest.Config, name: str, parse: Callable[[str], Number]) -> Number | None:
    try:
        return None if (text := config.getoption(name)) is None else parse(text)
    except ArgumentTypeError as error:
        raise pytest.UsageError(f"{name}: {error}") from error


def _name_of(item: pytest.Item, root: Path) -> str:
    """Without the `@group` that some releases of pytest-xdist add to the IDs of grouped tests."""
    path, _, name = property_id(item, str(root)).partition("::")
    return f"{path}::{re.sub(r'@[^]]*$', '', name)}"


def _will_be_called(item: pytest.Item) -> bool:
    if item.config.getoption("setuponly", False):
        return False
    try:
        return not evaluate_skip_marks(item)
    except (Exception, pytest.fail.Exception):  # pytest reports the bad mark in a moment.
        return False


def _may_have_clashed(report: Report) -> bool:
    is_trouble = report.verdict not in ("no-counterexample", "skipped", "tool-error")
    return is_trouble and not was_cut_too_short(report)


def _holds_fixtures(item: pytest.Item) -> bool:
    """Wider fixtures of earlier tests may hold a port or a file that the workers' copies need."""
    # Each collector's first finalizer is its own.
    return any(len(finalizers) > 1 for finalizers, _ in item.session._setupstate.stack.values())
