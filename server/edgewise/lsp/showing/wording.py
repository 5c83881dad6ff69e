"""Campaign results in words: short plain lines for lenses and messages, Markdown for hovers."""

from edgewise.campaign.report import Edge, Hypothesis, Incident, Report, Witness
from edgewise.lsp.escaping import code, code_block, escaped, one_line, sentence
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.phrases import arguments, counted, finding, point
from edgewise.suite.outcome import counterexamples

NEEDS_CONSENT = "needs your consent to run"
ENDINGS = {
    "plateau": "idle, nothing new lately",
    "deadline": "idle, time is up",
    "executions": "idle, run limit reached",
}
INCIDENTS = {
    "timeout": "Timed out",
    "crash": "Crashed the process",
    "blocked": "Side effect blocked",
    "flaky": "Failed once, but not again",
}


def status(exploration: Exploration) -> str:
    """The state and the counts, on one line."""
    state = exploration.state
    if state == "new":
        skipped = exploration.found.skipped
        return f"skipped: {one_line(skipped)}" if skipped else "not explored yet"
    if state == "paused" or (state in ("skipped", "cannot-run") and not exploration.stale):
        return f"{state.replace('-', ' ')}: {one_line(exploration.message)}"
    if exploration.stale:
        return "stale: the code has changed"
    return " · ".join([_activity(exploration), *_counts(exploration)])


def _activity(exploration: Exploration) -> str:
    if exploration.state == "running":
        return f"exploring: {exploration.progress.activity if exploration.progress else 'starting'}"
    reports = list(exploration.reports.values())
    if exploration.state == "stopped" or not reports:
        return "stopped"
    if all(report.verdict == "inconclusive" for report in reports):
        return f"inconclusive: {one_line(reports[0].message, 80)}"
    return ENDINGS.get(reports[-1].ended or "", "idle")


def _counts(exploration: Exploration) -> list[str]:
    reports = exploration.reports.values()
    edges = [edge for _, edge in exploration.edges()]
    covered = sum(edge.status == "covered" for edge in edges)
    tallies = [
        (len(exploration.counterexamples()), "counterexample"),
        (sum(len(report.definition_errors) for report in reports), "definition error"),
        (sum(len(report.incidents) for report in reports), "incident"),
        (len(reports) if len(reports) > 1 else 0, "case"),
        (exploration.executions, "run"),
    ]
    counts = [counted(number, noun) for number, noun in tallies if number]
    return [*counts, f"{covered}/{len(edges)} edges"] if edges else counts


def incident(event: Incident) -> str:
    given = f" with {event.arguments}" if event.arguments else ""
    return f"{INCIDENTS[event.kind]}{given}: {event.detail}"


def never(edge: Edge) -> str:
    return edge.never or f"`{edge.text}` was never {edge.outcome}"


def summary_hover(exploration: Exploration) -> str:
    parts = [f"**Edgewise** · {code(exploration.name)}"]
    if exploration.message and not exploration.stale:
        parts += [exploration.state.replace("-", " "), code_block(exploration.message)]
        return "\n\n".join(parts)
    parts.append(sentence(status(exploration)))
    if not exploration.stale:
        for case, report in exploration.reports.items():
            parts += _case_summary(exploration.label(case), report)
        for case, reason in exploration.skipped.items():
            parts.append(f"{code(exploration.label(case))} was skipped: {sentence(reason)}")
    return "\n\n".join(parts)


def _case_summary(label: str, report: Report) -> list[str]:
    outcomes = ", ".join(f"{number:,} {name}" for name, number in report.statuses.items() if number)
    headline = f"{code(label)}: {report.verdict.replace('-', ' ')} after {report.seconds:.1f} s"
    points = [
        report.message,
        outcomes and f"Runs: {outcomes} (seed {report.seed})",
        report.scope,
        *(f"Fails with {arguments(w)}" for w in counterexamples(report)),
        *(error.message for error in report.definition_errors),
        *map(incident, report.incidents),
        *(
            f"The solver's model of `{model.name}` is {model.fit}. {model.note}"
            for model in report.models
            if model.fit != "exact"
        ),
        *report.notes,
        *(f"Edgewise itself failed, and went on: {fault}" for fault in report.faults),
    ]
    return [headline, _bullets([sentence(each) for each in points if each])]


def counterexample_hover(label: str, witness: Witness) -> str:
    parts = [f"**Counterexample** to {code(label)}", code_block(arguments(witness))]
    parts.append(code_block(witness.traceback or finding(witness)))
    if witness.notes:
        parts += ["Notes:", code_block("\n".join(witness.notes))]
    remarks = [
        f"Found by {witness.origin} after {witness.found_after:.2f} s"
        + (", then shrunk." if witness.shrunk else "."),
        "Saved: the next plain test run fails on it." if witness.saved else witness.save_note,
        witness.pin_refusal and f"It cannot be pinned: {witness.pin_refusal}",
    ]
    return "\n\n".join([*parts, _bullets([sentence(remark) for remark in remarks if remark])])


def decision_hover(exploration: Exploration, outcomes: list[Edge]) -> str:
    points = []
    for edge in outcomes:
        if edge.status == "covered":
            found = exploration.witness(edge.witness)
            example = f", such as {code(arguments(found[1]))}" if found else ""
            text = counted(edge.count, "run") + example
        elif edge.status == "uncovered":
            text = f"0 runs. {sentence(edge.why or '')}"
        else:
            text = "unknown"
        points.append(f"**{escaped(edge.outcome)}**: {text}")
    return f"{code(outcomes[0].text)} under {code(exploration.name)}\n\n{_bullets(points)}"


def hypothesis_hover(exploration: Exploration, case: str, hypothesis: Hypothesis) -> str:
    refuted = hypothesis.status == "refuted"
    title = "Refuted hypothesis" if refuted else "Hypothesis"
    guard = f" when {code(hypothesis.guard)}" if hypothesis.guard else ""
    support = ", ".join(f"{n:,} {origin}" for origin, n in hypothesis.support.items() if n)
    refutations = [exploration.witness(identifier) for identifier in hypothesis.contradictions]
    solver = {
        True: "The solver can state it",
        False: "The solver cannot state it, so only generated inputs challenge it",
        None: "The solver has not tried it yet",
    }[hypothesis.representable]
    points = [
        *(f"Broken by {code(arguments(found[1]))}" for found in refutations if found),
        f"Held {escaped(point(hypothesis))} under {code(exploration.label(case))}"
        + (" until then" if refuted else " in every observed run. That is not a proof"),
        f"Why it matters: {sentence(hypothesis.relevance)}",
        f"Distinct inputs in support: {support or 'none'}; confidence {hypothesis.confidence:.3f}",
        f"Derived from: {sentence(hypothesis.derivation)}",
        f"{solver}; challenged {counted(hypothesis.challenges, 'time')}, "
        + counted(len(hypothesis.contradictions), "contradiction"),
        *map(sentence, hypothesis.notes),
        f"ID {code(hypothesis.id)}, revision {hypothesis.revision}, "
        f"evidence {code(' '.join(hypothesis.evidence[:3]))}",
    ]
    return f"**{title}** {code(hypothesis.formula)}{guard}\n\n{_bullets(points)}"


def _bullets(points: list[str]) -> str:
    return "\n".join(f"- {each}" for each in points)
