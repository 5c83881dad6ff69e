"""The lines on campaigns at the end of pytest's output."""

import pytest

from edgewise.phrases import counted, printable, tally
from edgewise.pytest_plugin.reports import Brief


class Summary:
    def __init__(self) -> None:
        self._briefs: dict[str, Brief] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if brief := getattr(report, "edgewise", None):
            self._briefs[report.nodeid] = brief

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if terminalreporter.config.option.collectonly:
            return
        terminalreporter.section("Edgewise")
        for name, brief in sorted(self._briefs.items()):
            for remark in brief["remarks"]:
                terminalreporter.line(printable(f"{name}: {remark}"), yellow=True)
        verdicts = tally(brief["verdict"] for brief in self._briefs.values())
        runs = counted(sum(brief["executions"] for brief in self._briefs.values()), "run")
        terminalreporter.line(f"{runs}. {verdicts}" if verdicts else "No property was run.")
