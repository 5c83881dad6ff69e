"""What a run has found so far: shown as it arrives, summed up at the end."""

import time
from argparse import Namespace
from collections import Counter
from pathlib import Path

from edgewise.campaign.report import Report
from edgewise.cli import exit_codes
from edgewise.cli.json_report import campaign_json
from edgewise.cli.progress import clear_status
from edgewise.cli.terminal import Line, complain, show, show_json
from edgewise.cli.text_report import VERDICTS, report_lines
from edgewise.cli.view import View


class Results:
    def __init__(self, arguments: Namespace, started: float) -> None:
        self._arguments = arguments
        self._started = started
        self.reports: list[tuple[Path, Report]] = []
        self.errors: list[str] = []
        self.interrupted = False

    def add(self, root: Path, report: Report) -> None:
        self.reports.append((root, report))
        clear_status()
        if self._arguments.format == "text":
            view = View(root, self._arguments, report.sources)
            show([*report_lines(report, view, verbose=self._arguments.verbose), Line()])

    def add_error(self, message: str) -> None:
        """For what is wrong with the request or the set-up, and so belongs to no campaign."""
        if message not in self.errors:
            self.errors.append(message)
            clear_status()
            complain(message)

    def finish(self) -> int:
        clear_status()
        if self._arguments.format == "json":
            campaigns = [campaign_json(root, report) for root, report in self.reports]
            show_json(
                {"campaigns": campaigns, "errors": self.errors, "interrupted": self.interrupted}
            )
        elif self.reports or self.interrupted:
            show([Line(self._summary(), style="bold")])
        return self._exit_code()

    def _summary(self) -> str:
        counts = Counter(report.verdict for _, report in self.reports)
        parts = [f"{words}: {counts[key]}" for key, (words, _) in VERDICTS.items() if counts[key]]
        ending = "Interrupted after" if self.interrupted else "Done in"
        return f"{ending} {time.monotonic() - self._started:.1f} s. {', '.join(parts)}".rstrip()

    def _exit_code(self) -> int:
        reports = [report for _, report in self.reports]
        if any(report.verdict == "counterexample" for report in reports):
            return exit_codes.COUNTEREXAMPLE
        if self.interrupted:
            return exit_codes.INTERRUPTED
        return exit_codes.ERROR if self.errors or any(map(_is_trouble, reports)) else exit_codes.OK


def _is_trouble(report: Report) -> bool:
    return report.verdict not in ("no-counterexample", "skipped") or any(
        incident.repeatable and incident.kind in ("crash", "timeout")
        for incident in report.incidents
    )
