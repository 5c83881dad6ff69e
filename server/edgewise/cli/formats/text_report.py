"""A campaign's report for people to read."""

from collections.abc import Iterator, Sequence

from edgewise import phrases
from edgewise.campaign.report import (
    DefinitionError,
    Edge,
    Hypothesis,
    Incident,
    Report,
    Verdict,
    Witness,
)
from edgewise.cli.terminal import Line, Style
from edgewise.cli.view import View
from edgewise.runtimes.protocol import Failure
from edgewise.suite.outcome import counterexamples

_STYLES: dict[Verdict, Style] = {
    "counterexample": "red",
    "no-counterexample": "green",
    "definition-error": "red",
    "flaky": "yellow",
    "inconclusive": "yellow",
    "skipped": "dim",
    "tool-error": "red",
}
_SHOWN = 8
"""How many edges, hypotheses or notes a section holds unless all are asked for."""


def report_lines(report: Report, view: View, *, verbose: bool) -> Iterator[Line]:
    heading = f"{view.path(report.property)}: {phrases.VERDICTS[report.verdict]}"
    yield Line(heading, style=_STYLES[report.verdict])
    if report.executions or report.statuses:
        yield Line(phrases.counts(report), 1, "dim")
    if report.message and all(report.message != e.message for e in report.definition_errors):
        yield Line(report.message, 1)
    if report.storage_problem:
        yield Line(report.storage_problem, 1, "yellow")
    for witness in counterexamples(report):
        yield Line()
        yield from witness_lines(witness, view)
    for error in report.definition_errors:
        yield from _definition_error(error, view)
    yield from _section("Incidents", [_incident(each) for each in report.incidents], True)
    frontier = [edge for edge in report.edges if edge.frontier]
    yield from _section("Uncovered edges", [_edge(edge, view) for edge in frontier], verbose)
    yield from _section(
        "Hypotheses (held on every run observed; they may still be false)",
        [_hypothesis(h, view) for h in report.hypotheses if h.status == "supported"],
        verbose,
    )
    if verbose:
        refuted = [_hypothesis(h, view) for h in report.hypotheses if h.status == "refuted"]
        yield from _section("Refuted hypotheses", refuted, True)
        models = [f"{m.name}: {m.fit}. {m.note}".rstrip() for m in report.models]
        yield from _section("The solver's model of each argument", _plain(models), True)
    # For partial evidence the counts have said the same as the scope.
    scope = [report.scope] if report.executions and report.evidence != "partial" else []
    yield from _section("Notes", _plain([*scope, *report.notes]), verbose)
    faults = [fault if verbose else fault.strip().rpartition("\n")[2] for fault in report.faults]
    yield from _section(
        "Faults in Edgewise, which the search went on without", _plain(faults), verbose
    )


def witness_lines(witness: Witness, view: View) -> Iterator[Line]:
    yield Line(phrases.witness_heading(witness), 1, "bold")
    yield Line(phrases.arguments(witness), 2, "bold")
    if witness.traceback:
        yield Line(witness.traceback, 2)
    elif witness.failure:
        yield from _failure(witness.failure, view)
    else:
        yield Line(witness.about, 2)
    for note in witness.notes:
        yield Line(f"Note: {note}", 2)
    yield Line(f"Replay: {view.command('replay', witness.id)}", 2)
    if not witness.shrunk:
        yield Line(f"Shrink: {view.command('shrink', witness.id)}", 2)
    if witness.pin and witness.pin.imports:
        yield Line(f"As an explicit example it needs: {'; '.join(witness.pin.imports)}", 2, "dim")
    if witness.pin_refusal:
        yield Line(f"It cannot be written as an explicit example: {witness.pin_refusal}", 2, "dim")
    if witness.save_note:
        yield Line(witness.save_note, 2, "dim")
    elif witness.saved:
        yield Line("Saved for the test runner: its next plain run fails on this input.", 2, "dim")


def _section(title: str, entries: Sequence[list[Line]], complete: bool) -> Iterator[Line]:
    if not entries:
        return
    yield Line()
    yield Line(title, 1, "bold")
    shown = entries if complete else entries[:_SHOWN]
    for entry in shown:
        yield from entry
    if len(shown) < len(entries):
        yield Line(f"and {len(entries) - len(shown)} more, which --verbose shows", 2, "dim")


def _plain(texts: Sequence[str]) -> list[list[Line]]:
    return [[Line(text, 2)] for text in texts]


def _failure(failure: Failure, view: View) -> Iterator[Line]:
    for frame in failure.frames:
        yield Line(f"{view.path(frame.path)}:{frame.line} in {frame.function}", 2, "dim")
        yield Line(frame.text, 3)
    yield Line(phrases.raised(failure), 2)


def _definition_error(error: DefinitionError, view: View) -> Iterator[Line]:
    yield Line()
    yield Line("The property itself is at fault", 1, "bold")
    yield Line(error.message, 2)
    if error.arguments:
        yield Line(f"Input: {error.arguments}", 2)
    if error.failure:
        yield from _failure(error.failure, view)


def _incident(incident: Incident) -> list[Line]:
    lines = [Line(phrases.incident_heading(incident), 2, "yellow")]
    lines.append(Line(incident.detail, 3))
    if incident.arguments:
        lines.append(Line(f"Input: {incident.arguments}", 3))
    return lines


def _edge(edge: Edge, view: View) -> list[Line]:
    place = Line(f"{view.path(edge.path)}:{edge.line}:{edge.column} in {edge.function}", 2, "dim")
    sentences = [Line(text, 3) for text in (edge.never, edge.why) if text]
    return [place, *view.quote(edge, 3), *sentences]


def _hypothesis(hypothesis: Hypothesis, view: View) -> list[Line]:
    place = f"{view.path(hypothesis.path)}:{hypothesis.line} {phrases.point(hypothesis)}"
    facts = f"{place}, {phrases.standing(hypothesis)}"
    return [Line(phrases.formula(hypothesis), 2), Line(facts, 3, "dim")]
