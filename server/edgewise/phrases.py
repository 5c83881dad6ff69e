"""The words in which the terminal, the editor, the page and CI's files all speak of a campaign."""

from collections import Counter
from collections.abc import Iterable

from edgewise.campaign.report import Hypothesis, Incident, Report, Verdict, Witness
from edgewise.runtimes.protocol import Failure, Origin

VERDICTS: dict[Verdict, str] = {
    "counterexample": "counterexample",
    "no-counterexample": "no counterexample found",
    "definition-error": "definition error",
    "flaky": "flaky",
    "inconclusive": "inconclusive",
    "skipped": "skipped",
    "tool-error": "tool error",
}
_ORIGINS: dict[Origin, str] = {
    "random": "by random generation",
    "mutation": "by mutation",
    "solver": "by the solver",
    "example": "among the test's examples",
    "stored": "among the stored inputs",
    "replay": "in a replay",
    "shrink": "while shrinking",
}
_POINTS = {
    "entry": "on entry to",
    "exit": "on return from",
    "assertion": "before this assertion in",
}


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def printable(text: str) -> str:
    """Escapes for controls, lone surrogates and the like. Only line feeds stay as they are."""
    if text.isprintable():
        return text
    return "".join(
        each if each.isprintable() or each == "\n" else each.encode("unicode_escape").decode()
        for each in text.replace("\t", "    ")
    )


def tally(verdicts: Iterable[Verdict]) -> str:
    times = Counter(verdicts)
    return ", ".join(f"{words}: {times[key]}" for key, words in VERDICTS.items() if times[key])


def counts(report: Report) -> str:
    parts = [
        f"{counted(report.executions, 'run')} in {report.seconds:.1f} s "
        f"({report.startup_seconds:.1f} s of start-up)"
    ]
    if discarded := report.statuses.get("discarded"):
        parts.append(f"{discarded:,} more discarded")
    if report.edges:
        covered = sum(edge.status == "covered" for edge in report.edges)
        parts.append(f"{covered} of {counted(len(report.edges), 'edge')} covered")
    parts.append(f"seed {report.seed}")
    if report.ended == "stopped":
        parts.append("stopped early")
    return ", ".join(parts)


def witness_heading(witness: Witness) -> str:
    kind = "Edge witness" if witness.kind == "edge" else witness.kind.capitalize()
    found = f"found {_ORIGINS[witness.origin]} after {witness.found_after:.2f} s"
    return f"{kind} {witness.id}, {found}{', shrunk' if witness.shrunk else ''}"


def incident_heading(incident: Incident) -> str:
    repeats = ", repeatable" if incident.repeatable else ""
    return f"{incident.kind}, {counted(incident.count, 'time')}{repeats}"


def raised(failure: Failure) -> str:
    return ": ".join(filter(None, [failure.exception, failure.message]))


def arguments(witness: Witness) -> str:
    return witness.arguments or witness.shown


def finding(witness: Witness) -> str:
    """What it raises, or else what it shows."""
    return raised(witness.failure) if witness.failure else witness.about


def formula(hypothesis: Hypothesis) -> str:
    return hypothesis.formula + (f" when {hypothesis.guard}" if hypothesis.guard else "")


def point(hypothesis: Hypothesis) -> str:
    return f"{_POINTS[hypothesis.point]} {hypothesis.function}"


def standing(hypothesis: Hypothesis) -> str:
    inputs = counted(sum(hypothesis.support.values()), "input")
    if hypothesis.contradictions:
        return f"{inputs}, refuted by witness {hypothesis.contradictions[0]}"
    if hypothesis.challenges:
        return f"{inputs}, challenged {counted(hypothesis.challenges, 'time')}"
    return inputs
