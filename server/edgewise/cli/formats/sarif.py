"""SARIF 2.1.0: what went wrong in each campaign, and the edges that no property took."""

import os
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from edgewise import phrases
from edgewise.cli.formats.finished import FinishedRun
from edgewise.cli.view import shown_path
from edgewise.digests import digest
from edgewise.runtimes.protocol import Failure, Frame, Span
from edgewise.suite.outcome import Outcome, counterexamples, is_grave

Json = dict[str, Any]

_BASE = "%SRCROOT%"
_RULES = {
    "counterexample": ("error", "An input breaks the property."),
    "definition-error": ("error", "The property cannot be loaded, set up or given its inputs."),
    "incident": ("warning", "An input crashed, hung, was blocked, or failed only sometimes."),
    "inconclusive": ("warning", "The campaign could say nothing about the property."),
    "uncovered-edge": ("note", "No property took this outcome of a decision."),
}


def sarif_log(run: FinishedRun) -> Json:
    reports = [outcome.report for outcome in run.outcomes]
    failures = run.problems()
    failures += (f"{r.property}: {r.message}" for r in reports if r.verdict == "tool-error")
    unsaved = dict.fromkeys(report.storage_problem for report in reports if report.storage_problem)
    notifications = [{"level": "error", "message": _message(text)} for text in failures]
    notifications += ({"level": "warning", "message": _message(text)} for text in unsaved)
    rules = [
        {"id": name, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}
        for name, (level, text) in _RULES.items()
    ]
    results = [result for outcome in run.outcomes for result in _findings(outcome)]
    log = {
        "tool": {"driver": {"name": "Edgewise", "version": version("edgewise"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": notifications}
        ],
        "originalUriBaseIds": {_BASE: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [*results, *_uncovered(run)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [log]}


def _findings(outcome: Outcome) -> Iterator[Json]:
    root, report = outcome.root, outcome.report
    name = report.property
    place = _location(root, report.location or name.partition("::")[0])

    def finding(rule: str, text: str, key: str, shown: str | None = None, **more: Any) -> Json:
        lines = [f"{name}: {text}", *([f"Input: {shown}"] if shown else [])]
        return _result(rule, "\n".join(lines), place, (name, key), property=name, **more)

    # What went wrong only beside other campaigns, as far as is known, is no finding yet.
    is_confirmed = report.verdict != "inconclusive"
    for witness in counterexamples(report) if is_confirmed else ():
        failure = witness.failure
        result = finding(
            "counterexample",
            phrases.finding(witness),
            failure.exception if failure else "",
            phrases.arguments(witness),
            witness=witness.id,
            arguments=witness.arguments,
        )
        yield result | _stack(root, failure)
    for error in report.definition_errors if is_confirmed else ():
        key = error.failure.exception if error.failure else ""
        result = finding("definition-error", error.message, key, error.arguments)
        yield result | _stack(root, error.failure)
    for incident in report.incidents:
        text = f"{phrases.incident_heading(incident)}. {incident.detail}"
        result = finding("incident", text, incident.kind, incident.arguments)
        yield result | (
            {"level": "error"} if is_grave(incident) or incident.kind == "flaky" else {}
        )
    if report.verdict in ("definition-error", "inconclusive") and report.message:
        yield finding(report.verdict, report.message, "")


def _uncovered(run: FinishedRun) -> Iterator[Json]:
    for edges in run.edges().values():
        for views in edges:
            marked = [(edge, outcome) for edge, outcome in views if edge.frontier]
            if marked and all(edge.status == "uncovered" for edge, _ in views):
                (edge, outcome), *others = marked
                name = outcome.report.property
                also = phrases.counted(len(others), "other property", "other properties")
                text = f"{edge.never} of {name}{f', or in {also}' * bool(others)}. {edge.why}"
                identity = edge.path, edge.function, edge.text, edge.outcome
                place = _location(outcome.root, edge)
                yield _result("uncovered-edge", text, place, identity, property=name)


def _result(rule: str, text: str, place: Json, identity: tuple[str, ...], **facts: Any) -> Json:
    return {
        "ruleId": rule,
        "ruleIndex": list(_RULES).index(rule),
        "level": _RULES[rule][0],
        "message": _message(text),
        "locations": [place],
        # Without line numbers or inputs, so that a finding stays the same one from run to run.
        "partialFingerprints": {"edgewise/v1": digest(rule, *identity)},
        "properties": {
            key: value.encode(errors="backslashreplace").decode()
            for key, value in facts.items()
            if value is not None
        },
    }


def _stack(root: Path, failure: Failure | None) -> Json:
    if not failure or not failure.frames:
        return {}
    frames = [
        {"location": _location(root, frame) | {"message": _message(frame.function)}}
        for frame in reversed(failure.frames)
    ]
    return {"stacks": [{"frames": frames}]}


def _location(root: Path, place: Span | Frame | str) -> Json:
    path = Path(shown_path(root / (place if isinstance(place, str) else place.path)))
    artifact = (
        {"uri": path.as_uri()}
        if path.is_absolute()
        else {"uri": quote(os.fsencode(path.as_posix())), "uriBaseId": _BASE}
    )
    region = {"startLine": 1 if isinstance(place, str) else max(place.line, 1)}
    if isinstance(place, Span):
        region |= {"startColumn": place.column, "endLine": place.end_line}
        region |= {"endColumn": place.end_column}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _message(text: str) -> Json:
    """In SARIF, braces make a placeholder and `[...](...)` makes a link."""
    plain = phrases.printable(text).replace("{", "{{").replace("}", "}}")
    return {"text": plain.replace("](", "] (")}
