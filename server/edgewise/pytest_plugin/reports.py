"""Puts a campaign's result into pytest's report of the test."""

from collections.abc import Iterable
from typing import TypedDict

import pytest

from edgewise.campaign.report import Report, Verdict
from edgewise.cli.formats.text_report import report_lines
from edgewise.cli.terminal import Line, plain_text
from edgewise.cli.view import View
from edgewise.phrases import VERDICTS, arguments, witness_heading
from edgewise.suite.outcome import Outcome, counterexamples, headline, is_alarm

_UNRELATED: dict[str, list[object]] = {"edges": [], "hypotheses": []}
"""What a failure's text leaves out."""


class Brief(TypedDict):
    """Plain data, which pytest-xdist carries from host to host with the report."""

    verdict: Verdict
    executions: int
    remarks: list[str]


def amend(test: pytest.TestReport, outcome: Outcome, pytest_options: Iterable[str]) -> None:
    campaign = outcome.report
    view = View(outcome.root, [f"--pytest-arg={each}" for each in pytest_options], campaign.sources)
    found = counterexamples(campaign)
    test.duration += campaign.seconds
    if test.failed:
        for witness in found:
            replay = f"Replay: {view.command('replay', witness.id)}"
            lines = [witness_heading(witness), arguments(witness), replay]
            test.sections.append(("Edgewise", plain_text(map(Line, lines))))
    elif found or (test.passed and is_alarm(campaign)):
        reason = headline(campaign)
        first = Line(f"Edgewise: {VERDICTS[campaign.verdict]}: {reason}")
        _, *details = report_lines(campaign.model_copy(update=_UNRELATED), view, verbose=False)
        test.outcome, test.longrepr = (
            "failed",
            plain_text([first, *(each for each in details if each.text != reason)]),
        )
        vars(test).pop("wasxfail", None)
    remarks = _remarks(campaign) if test.passed else []
    vars(test)["edgewise"] = Brief(
        verdict=campaign.verdict, executions=campaign.executions, remarks=remarks
    )


def _remarks(campaign: Report) -> list[str]:
    """What a pass must not hide."""
    remarks = [f"no campaign: {campaign.message}"] if campaign.verdict == "skipped" else []
    remarks += (f"{each.kind}: {each.detail}" for each in campaign.incidents)
    return remarks + ([campaign.storage_problem] if campaign.storage_problem else [])
