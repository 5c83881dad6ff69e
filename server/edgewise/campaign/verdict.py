"""Summing a campaign up. A search that found nothing has proved nothing."""

from edgewise.campaign.bench import Bench
from edgewise.campaign.paths import Paths
from edgewise.campaign.report import Incident, Verdict
from edgewise.campaign.triage import Triage
from edgewise.runtimes.protocol import Opened

MOST_NAMED_LOSSES = 8


def judge(
    bench: Bench, triage: Triage, refusal: Opened | None, untried: int
) -> tuple[Verdict, str]:
    if triage.counterexamples:
        return "counterexample", refusal.message if refusal else ""
    if refusal is not None and refusal.status != "ready":
        if refusal.status == "blocked" or refusal.status == "stale":
            return "inconclusive", refusal.message
        return refusal.status, refusal.message
    if triage.definition_errors:
        return "definition-error", ""
    if any(incident.kind == "flaky" for incident in triage.incidents.values()):
        return "flaky", ""
    if triage.unconfirmed or any(run.failure for run in bench.troubles):
        return (
            "inconclusive",
            "An input failed, but the campaign ended before it could be confirmed.",
        )
    if triage.maybe_blocked:
        return "inconclusive", "Every input fails, perhaps because of what was blocked in set-up."
    if bench.executions and untried:
        return (
            "inconclusive",
            f"The campaign ended before it had run {untried:,} of the test's examples and saved "
            "failures. Give it a larger budget.",
        )
    if bench.executions:
        return "no-counterexample", ""
    statuses = bench.statuses
    if statuses["skipped"] and statuses["skipped"] + statuses["discarded"] == statuses.total():
        return "skipped", f"The test skips itself: {triage.skip_reason}"
    if not statuses:
        stage = "first execution" if bench.opened.status == "ready" else "start-up"
        return "inconclusive", f"The campaign ended during the test's {stage}."
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    return "inconclusive", f"No input was admitted: {counts}."


def describe_incidents(bench: Bench, triage: Triage) -> list[Incident]:
    late = (f"In teardown, {each}" for each in bench.crew.late_blocks)
    incidents = [
        Incident(kind="blocked", arguments=None, detail=each)
        for each in (*bench.opened.blocks, *late)
    ]
    if bench.opened.status == "blocked":
        incidents.append(Incident(kind="blocked", arguments=None, detail=bench.opened.message))
    unexplained = (
        Incident(kind=kind, arguments=None, detail=f"{detail}, in a generator or between inputs")
        for kind, detail in bench.unexplained.items()
        if kind not in triage.incidents
    )
    for incident in (*triage.incidents.values(), *unexplained):
        count = incident.count if incident.kind == "flaky" else bench.statuses[incident.kind]
        incidents.append(incident.model_copy(update={"count": count or 1}))
    return incidents


def describe_limits(bench: Bench, paths: Paths) -> list[str]:
    notes = list(bench.opened.notes)
    if bench.symbolic.untraceable:
        notes.append(
            f"Symbolic search is unsupported here: {bench.symbolic.untraceable.rstrip('.')}."
        )
    elif bench.opened.asynchronous:
        notes.append(
            "The test is asynchronous. The solver follows its values, but symbolic search of its "
            "timing and task order is unsupported."
        )
    if paths.losses:
        names = [f"`{name}`" for name, _ in paths.losses.most_common(MOST_NAMED_LOSSES)]
        more = (
            f" and {len(paths.losses) - len(names)} more" if len(paths.losses) > len(names) else ""
        )
        notes.append(f"These ran concretely, hidden from the solver: {', '.join(names)}{more}.")
    if paths.divergences:
        notes.append(
            f"{paths.divergences} of {len(paths.traced)} traced inputs took another path than "
            "before, as happens when state survives between executions."
        )
    if cut := bench.symbolic.cut_traces:
        notes.append(f"{cut:,} traces were too long, and the solver saw only part of each.")
    if bench.oversized:
        notes.append(f"{bench.oversized:,} inputs grew past the limit on size and were discarded.")
    if bench.executions and (skipped := bench.statuses["skipped"]):
        notes.append(f"The test skipped itself on {skipped:,} inputs.")
    return notes
