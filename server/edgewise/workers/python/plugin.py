"""The pytest plugin that reports what was collected and runs one property as a service."""

from __future__ import annotations

import contextlib
import faulthandler
import inspect
import os
import platform
import sys
import warnings
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hypothesis
import pytest
from _pytest.skipping import evaluate_xfail_marks

from edgewise.choices import encode_choices
from edgewise.workers.python import collection, output, probes
from edgewise.workers.python.adapter import database
from edgewise.workers.python.adapter.given_test import GivenTest, forget_reproduction, intercepted
from edgewise.workers.python.catching import failure_would_be_caught
from edgewise.workers.python.execution import Runner
from edgewise.workers.python.failures import Failures
from edgewise.workers.python.pytest_reports import brief, failure_reason, skip_reason
from edgewise.workers.python.remarks import remarks
from edgewise.workers.python.service import Service
from edgewise.workers.python.siblings import hide_siblings

if TYPE_CHECKING:
    from edgewise.workers.python.channel import Channel, Message
    from edgewise.workers.python.guard import Guard
    from edgewise.workers.python.loader import Loader
    from edgewise.workers.python.slate import Slate

WORK_PER_MODULE = 1000
_RENAMED = (
    "The test has no such parameters now. If their IDs change from one pytest run to the next, "
    "give them fixed `ids`."
)


class Plugin:
    def __init__(
        self,
        channel: Channel,
        selectors: list[str],
        root: str,
        loader: Loader,
        guard: Guard,
        slate: Slate,
    ) -> None:
        self._channel = channel
        self._selectors = selectors
        self._root = root
        self._pytest_root = Path(root)
        self._files = collection.files_of(selectors)
        hide_siblings({Path(root, file) for file in self._files})
        self._loader = loader
        self._guard = guard
        self._slate = slate
        self._preloaded = len(sys.modules)
        self._has_collected = False
        self._has_served = False
        self._skipped: dict[str, str] = {}
        self._errors: dict[str, str] = {}
        self._opening: Message | None = None
        """The request to open a property, until it has been answered."""
        self._idle_reason = "The test ran without calling a Hypothesis test."
        self._warnings: list[warnings.WarningMessage] = []

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None]:
        self._pytest_root = config.rootpath
        # Plugins that put off failed assertions, as pytest-check does, raise at once under `-x`.
        config.option.maxfail = 1
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        session.config.option.maxfail = 0
        # An installed plugin that got by without `git` or a report folder says nothing of a test.
        self._guard.keep_blocks_from(self._loader.under_test)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        file = self._pytest_root / report.nodeid.partition("::")[0]
        path = collection.relative(file, self._root)
        if report.skipped:
            self._skipped[path] = self._with_block(skip_reason(report))
        elif report.failed:
            self._errors[path] = self._with_block(brief(report.longreprtext))

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        for identity in self._properties(items):
            self._skipped[identity] = (
                "The project's pytest options deselect it. Select it with `pytest-args` "
                "under [tool.edgewise], or with --pytest-arg."
            )

    def _properties(self, items: Sequence[pytest.Item]) -> dict[str, pytest.Item]:
        named = {collection.property_id(item, self._root): item for item in items}
        return {
            identity: item
            for identity, item in named.items()
            if collection.is_selected(identity, self._selectors) and collection.is_property(item)
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        properties = self._properties(session.items)
        faulthandler.disable()
        output.silence()
        self._has_collected = True
        identities = [collection.property_id(item, self._root) for item in session.items]
        renamed = collection.renamed(self._selectors, [*identities, *self._skipped])
        ignored = [f for f in self._files if collection.is_ignored(session, Path(self._root, f))]
        self._channel.send(
            {
                "properties": list(properties),
                "skipped": self._skipped | dict.fromkeys(renamed, _RENAMED),
                "errors": self._errors,
                "ignored": ignored,
            }
        )
        self._opening = self._channel.receive()
        if self._opening and self._opening["op"] == "open":
            item = properties[self._opening["property"]]
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            self._refuse(item, "skipped", self._idle_reason)
            if self._has_served:
                self._channel.send({"blocks": list(dict.fromkeys(self._guard.blocks))})
        # Fixtures are torn down by now; what remains of a session only writes reports.
        os._exit(0)

    def pytest_internalerror(
        self, excrepr: object, excinfo: pytest.ExceptionInfo[BaseException]
    ) -> None:
        is_ours = str(excinfo.traceback[-1].path).startswith(os.path.dirname(__file__))
        if is_ours or self._has_collected:
            self._channel.send({"tool_error": str(excrepr)})
        else:
            self.ended_early(f"E A pytest plugin raised {excinfo.exconly()}".partition("\n")[0])
        os._exit(0)

    def ended_early(self, printed: str) -> None:
        """pytest stopped before collecting, on a bad option or conftest for example."""
        message = self._with_block(brief(printed) or "pytest stopped without saying why")
        self._channel.send({"errors": self._errors or dict.fromkeys(self._files, message)})

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_protocol(self) -> Generator[None]:
        with warnings.catch_warnings(record=True) as self._warnings:
            yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        forget_reproduction(getattr(item, "obj", None))
        if subtests := getattr(item, "funcargs", {}).get("subtests"):
            # It would swallow each failure. Hypothesis does the same to unittest's `subTest`.
            subtests.test = lambda *_, **__: contextlib.nullcontext()
        with intercepted(lambda given: self._serve(item, given), self._failure_counts):
            yield

    def _failure_counts(self) -> bool:
        if failure_would_be_caught(self._loader):
            self._idle_reason = "The test expects or catches its Hypothesis test's failure."
            return False
        return True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.skipped:
            self._refuse(item, "skipped", self._with_block(skip_reason(report)))
        elif report.failed:
            status = "blocked" if self._guard.blocks else "definition-error"
            self._refuse(item, status, self._with_block(failure_reason(report, call)))

    def _with_block(self, reason: str) -> str:
        """A block that the project caught may or may not be why it then failed or skipped."""
        for block in self._guard.blocks:
            if block in reason:
                return block
        if self._guard.blocks:
            return f"{reason.removesuffix('.')}. Blocked before that: {self._guard.blocks[0]}"
        return reason

    def _refuse(self, item: pytest.Item, status: str, message: str) -> None:
        self._answer(item, {"status": status, "message": message})

    def _answer(self, item: pytest.Item, opened: Message) -> None:
        if self._opening is not None:
            self._opening = None
            location = collection.locate(item, self._loader)
            self._channel.send({**opened, "location": location, "sources": self._loader.sources})

    def _serve(self, item: pytest.Item, given: GivenTest) -> None:
        assert self._opening is not None
        xfail = None if item.config.option.runxfail else evaluate_xfail_marks(item)
        expected = xfail.raises if xfail else ()
        expected = (expected,) if isinstance(expected, type) else expected
        expecting = "__unittest_expecting_failure__"
        if not isinstance(expected, tuple) or any(
            getattr(each, expecting, False) for each in (getattr(item, "obj", None), given.owner)
        ):
            reason = f": {xfail.reason}" if xfail and xfail.reason else "."
            self._refuse(item, "skipped", f"It is marked as an expected failure{reason}")
            return
        failures = Failures(self._loader, expected)
        runner = Runner(given, failures, self._guard, self._slate, self._opening["seed"])
        runner.interrupter.limit = self._opening["patience"]
        opened = {
            "status": "ready",
            "runtime": f"{platform.python_implementation()} {platform.python_version()}, "
            f"Hypothesis {hypothesis.__version__}",
            "domain": {name: repr(each)[:2000] for name, each in given.strategies.items()},
            "examples": len(given.examples),
            "start_work": WORK_PER_MODULE * (len(sys.modules) - self._preloaded),
            "stored": [
                {"choices": encode_choices(each)} for each in database.stored_choices(given.state)
            ],
            "asynchronous": inspect.iscoroutinefunction(inspect.unwrap(given.function)),
            "notes": remarks(item, given, self._loader, self._root),
            "blocks": list(dict.fromkeys(self._guard.blocks)),
        }
        self._answer(item, opened)
        self._guard.blocks.clear()
        probes.end_precondition(0, None)
        Service(runner, self._loader, self._warnings.clear).serve(self._channel)
        self._has_served = True
