"""Runs one witness, once, in the project's own pytest and on its own code, for a debugger."""

from __future__ import annotations

import builtins
import functools
import json
import os
import sys
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from edgewise.choices import decode_choices
from edgewise.workers.python import collection
from edgewise.workers.python.adapter.compatibility import find_problem
from edgewise.workers.python.adapter.given_test import (
    DISCARDS,
    GivenTest,
    forget_reproduction,
    intercepted,
)
from edgewise.workers.python.channel import Message
from edgewise.workers.python.guard import Guard
from edgewise.workers.python.pytest_running import prepare_for_tests, run_pytest

CHECKING = "edgewise_checking"
"""A built-in name for breakpoint conditions, which the debugger evaluates in the user's frames."""
_FOR_READING = ["--assert=rewrite", "-Wignore::pytest.PytestAssertRewriteWarning", "--no-header"]


def debug(plan_file: str) -> None:
    """Without pytest's exit status: debugpy would stop on the SystemExit, in this program."""
    plan = json.loads(Path(plan_file).read_bytes())
    root, scratch = plan["root"], plan["scratch"]
    if problem := find_problem(plan["cache"]):
        print(f"This interpreter {problem}.", file=sys.stderr)
        return
    prepare_for_tests(root, tempfile.mkdtemp(dir=scratch))
    setattr(builtins, CHECKING, False)
    guard = Guard(root, [scratch, plan["cache"]], plan["allow"])
    guard.install()
    file = os.path.join(root, plan["property"].partition("::")[0])
    run_pytest(OneWitness(plan, guard), scratch, plan["arguments"], [*_FOR_READING, file])


class OneWitness:
    def __init__(self, plan: Message, guard: Guard) -> None:
        self._plan = plan
        self._guard = guard

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        root, wanted = self._plan["root"], self._plan["property"]
        items[:] = [item for item in items if collection.property_id(item, root) == wanted]

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        forget_reproduction(getattr(item, "obj", None))
        with intercepted(self._run, lambda: True):
            yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        """Show the traceback from the check down."""
        if error := call.excinfo:
            entries = error.traceback
            ours = [index for index, entry in enumerate(entries) if entry.path == Path(__file__)]
            error.traceback = entries[max(ours, default=-1) + 1 :] or entries

    def _run(self, given: GivenTest) -> None:
        choices, example = self._plan["input"]["choices"], self._plan["input"]["example"]
        arguments = None if example is None else given.examples[example]
        notes: list[str] = []

        @functools.wraps(given.function)
        def check(*positional: Any, **named: Any) -> Any:
            setattr(builtins, CHECKING, True)
            try:
                return given.function(*positional, **named)
            finally:
                setattr(builtins, CHECKING, False)

        given.state.test = check
        self._guard.checking = True
        try:
            given.run_as_hypothesis(decode_choices(choices), arguments, notes)
        except DISCARDS:
            pytest.skip("The property's generators or preconditions no longer admit this input.")
        finally:
            self._guard.checking = False
            print("", *notes, *self._guard.blocks, sep="\n")
