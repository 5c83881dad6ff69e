"""What became of one property in a run of many."""

from dataclasses import dataclass
from pathlib import Path

from edgewise.campaign.report import DecisionTrace, Incident, Report, Witness
from edgewise.phrases import VERDICTS, arguments, finding, incident_heading


@dataclass(frozen=True)
class Outcome:
    root: Path
    report: Report
    decisions: DecisionTrace | None = None


def counterexamples(report: Report) -> list[Witness]:
    return [witness for witness in report.witnesses if witness.kind == "counterexample"]


def is_grave(incident: Incident) -> bool:
    return incident.repeatable and incident.kind in ("crash", "timeout")


def is_alarm(report: Report) -> bool:
    """Whether it fails a run."""
    is_quiet = report.verdict in ("no-counterexample", "skipped")
    return not is_quiet or any(map(is_grave, report.incidents))


def headline(report: Report) -> str:
    """One line on why it is an alarm, or was skipped."""
    reasons = [
        finding(each).partition("\n")[0] + f" with {arguments(each)}"
        for each in counterexamples(report)
        if report.verdict == "counterexample"
    ]
    reasons += [report.message, *(error.message for error in report.definition_errors)]
    reasons += (
        f"{incident_heading(each)}: {each.detail}"
        for each in report.incidents
        if is_grave(each) or each.kind == "flaky"
    )
    return next(filter(None, reasons), VERDICTS[report.verdict]).partition("\n")[0]
