"""All that the page says of one campaign, below its heading."""

from collections.abc import Iterator, Sequence

from edgewise import phrases
from edgewise.campaign.report import (
    DecisionTrace,
    DefinitionError,
    Edge,
    Hypothesis,
    Incident,
    Report,
    Witness,
)
from edgewise.page.budget import budget
from edgewise.page.graph import decision_graphs
from edgewise.page.markup import Content, Markup, join, sentence, tag
from edgewise.page.timeline import timeline
from edgewise.quoting import Sources
from edgewise.runtimes.protocol import Failure
from edgewise.suite.outcome import counterexamples

_SHOWN = 8
"""Entries of a section. The rest are folded away."""


def campaign_body(
    report: Report, decisions: DecisionTrace | None, sources: Sources, most_edges: int
) -> Iterator[Content]:
    if report.statuses:
        yield tag("p", "quiet", ". ".join(filter(None, [phrases.counts(report), report.runtime])))
    if report.message:
        yield tag("p", "message", sentence(report.message))
    if report.storage_problem:
        yield tag("p", "finding message", report.storage_problem)
    yield map(_counterexample, counterexamples(report))
    yield map(_definition_error, report.definition_errors)
    yield _section("Incidents", list(map(_incident, report.incidents)))
    yield tag("div", "figures", timeline(report), budget([report], filter(None, [decisions])))
    frontier = [edge for edge in report.edges if edge.frontier]
    entries = [_uncovered(edge, report, sources) for edge in frontier[: most_edges // 4]]
    yield _section(f"Uncovered edges ({len(frontier)})", entries, len(frontier))
    if report.edges:
        yield tag("h3", None, "Decision graphs")
        yield decision_graphs(report.edges, most_edges)
    for status, title in (
        ("supported", "Hypotheses: held on every run observed, and may still be false"),
        ("refuted", "Refuted hypotheses"),
    ):
        own = [each for each in report.hypotheses if each.status == status]
        yield _section(title, [_hypothesis(each, report) for each in own])
    notes = [report.scope, *report.notes] if report.executions else report.notes
    yield _section("Notes", [sentence(note) for note in notes if note])
    faults = [tag("pre", None, fault) for fault in report.faults]
    yield _section("Faults in Edgewise, which the search went on without", faults)


def _section(title: str, entries: Sequence[Content], total: int = 0) -> Content:
    if not entries:
        return None
    items = [tag("li", None, entry) for entry in entries]
    if total > len(entries):
        left_out = f"{total - len(entries)} more are in a report of this property alone."
        items.append(tag("li", "quiet", left_out))
    parts = [tag("h3", None, title), tag("ul", "entries", items[:_SHOWN])]
    if rest := items[_SHOWN:]:
        more = tag("summary", None, f"{max(total, len(entries)) - _SHOWN} more")
        parts.append(tag("details", None, more, tag("ul", "entries", rest)))
    return parts


def _counterexample(witness: Witness) -> Markup:
    traceback = witness.traceback or (_traceback(witness.failure) if witness.failure else "")
    return tag(
        "div",
        "finding",
        tag("h3", None, phrases.witness_heading(witness)),
        tag("pre", "input", phrases.arguments(witness)),
        tag("pre", None, traceback.rstrip()),
        (tag("pre", None, f"Note: {note}") for note in witness.notes),
        tag("p", "quiet", "Replay: ", tag("code", None, f"edgewise replay {witness.id}")),
    )


def _definition_error(error: DefinitionError) -> Markup:
    return tag(
        "div",
        "finding",
        tag("h3", None, "The property itself is at fault"),
        tag("p", "message", error.message),
        tag("pre", "input", error.arguments) if error.arguments else None,
        tag("pre", None, _traceback(error.failure)) if error.failure else None,
    )


def _traceback(failure: Failure) -> str:
    frames = (f"{f.path}:{f.line} in {f.function}\n  {f.text}\n" for f in failure.frames)
    return "".join(frames) + phrases.raised(failure)


def _incident(incident: Incident) -> Content:
    return (
        tag("b", None, phrases.incident_heading(incident)),
        tag("p", "message", incident.detail),
        tag("pre", "input", incident.arguments) if incident.arguments else None,
    )


def _uncovered(edge: Edge, report: Report, sources: Sources) -> Content:
    quote = sources.quote(edge, report.sources)
    return (
        tag("div", "quiet", f"{edge.path}:{edge.line}:{edge.column} in {edge.function}"),
        tag("pre", None, quote[0], tag("mark", None, quote[1]), quote[2]) if quote else None,
        sentence(f"{edge.never}. "),
        sentence(edge.why or ""),
    )


def _hypothesis(hypothesis: Hypothesis, report: Report) -> Content:
    place = f"{hypothesis.path}:{hypothesis.line} {phrases.point(hypothesis)}"
    refutations = [
        join([" on ", tag("code", None, witness.shown)])
        for witness in report.witnesses
        if witness.id in hypothesis.contradictions[:1]
    ]
    return (
        tag("code", "formula", phrases.formula(hypothesis)),
        tag("div", "quiet", f"{place}, {phrases.standing(hypothesis)}", refutations),
    )
