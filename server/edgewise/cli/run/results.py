"""What a run has found so far: shown as it arrives, and written out at the end."""

import os
import sys
import time
from argparse import Namespace
from pathlib import Path

from edgewise.cli import exit_codes
from edgewise.cli.formats.documents import document
from edgewise.cli.formats.finished import FinishedRun
from edgewise.cli.progress import clear_status
from edgewise.cli.projects import runner_options
from edgewise.cli.terminal import Line, complain, show
from edgewise.errors import UserError
from edgewise.suite.outcome import Outcome, is_alarm


class Results:
    def __init__(self, arguments: Namespace, started: float) -> None:
        """Raises UserError for a file that cannot be written, before any time is spent."""
        self._arguments = arguments
        self._started = started
        self.outcomes: list[Outcome] = []
        self.errors: list[str] = []
        self.interrupted = False
        _check_writable([path for _, path in arguments.outputs])

    def add(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        clear_status()
        if self._arguments.format == "text":
            show([*self._so_far().lines_of(outcome), Line()])

    def add_error(self, message: str) -> None:
        """For what is wrong with the request or the set-up, and so belongs to no campaign."""
        if message not in self.errors:
            self.errors.append(message)
            clear_status()
            complain(message)

    def finish(self) -> int:
        clear_status()
        run = self._so_far()
        for name, path in self._arguments.outputs:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(_encoded(name, run))
            except OSError as error:
                self.add_error(f"{path} cannot be written: {error.strerror}.")
        if self._arguments.format != "text":
            sys.stdout.buffer.write(_encoded(self._arguments.format, run))
            sys.stdout.flush()
        elif self.outcomes or self.interrupted:
            show(run.summary())
        return self._exit_code()

    def _so_far(self) -> FinishedRun:
        return FinishedRun(
            self.outcomes,
            self.errors,
            self.interrupted,
            time.monotonic() - self._started,
            runner_options(self._arguments),
            self._arguments.verbose,
        )

    def _exit_code(self) -> int:
        reports = [outcome.report for outcome in self.outcomes]
        if any(report.verdict == "counterexample" for report in reports):
            return exit_codes.COUNTEREXAMPLE
        if self.interrupted:
            return exit_codes.INTERRUPTED
        return exit_codes.ERROR if self.errors or any(map(is_alarm, reports)) else exit_codes.OK


def _encoded(name: str, run: FinishedRun) -> bytes:
    """UTF-8 in any locale. LCOV names files, whose bytes need not be text."""
    return document(name, run).encode(errors="surrogateescape")


def _check_writable(paths: list[Path]) -> None:
    resolved = [path.resolve() for path in paths]
    for given, path in zip(paths, resolved, strict=True):
        nearest = next(each for each in (path, *path.parents) if os.path.exists(each))
        if resolved.count(path) > 1:
            raise UserError(f"--output names {given} twice.")
        if path.is_dir():
            raise UserError(f"{given} is a folder. Name a file for --output.")
        if not os.access(nearest, os.W_OK) or not (nearest == path or nearest.is_dir()):
            raise UserError(f"{given} cannot be written.")
