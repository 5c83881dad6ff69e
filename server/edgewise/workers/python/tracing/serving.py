"""Answers a trace request."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from edgewise.choices import decode_choices, encode_choices
from edgewise.workers.python import probes
from edgewise.workers.python.adapter.shadow_data import ShadowData
from edgewise.workers.python.tracing.attribution import attribute
from edgewise.workers.python.tracing.recording import Recording

if TYPE_CHECKING:
    from edgewise.workers.python.execution import Runner
    from edgewise.workers.python.watcher import Watcher

RUN_WORK = 400
STEP_WORK = 15
DECISION_WORK = 25


def serve(request: dict[str, Any], runner: Runner, watcher: Watcher | None) -> dict[str, Any]:
    example = request["input"].get("example")
    recording = Recording()
    data = ShadowData(decode_choices(request["input"]["choices"]), runner.generator, recording)
    probes.keep_in_place = True
    probes.precondition_spans.clear()
    with recording.running():
        execution = runner.run(data, watcher, example)
    hits = list(execution.hits)
    apart = {place for start, end in probes.precondition_spans for place in range(start, end)}
    concrete = attribute(recording, hits, data.blind or example is not None)
    passed = {probe for place, probe in enumerate(hits) if place not in apart}
    data.draw_spares()
    steps = STEP_WORK * recording.steps + DECISION_WORK * len(recording.decisions)
    return {
        "input": {"choices": encode_choices(data.values), "example": example},
        "status": execution.status,
        "probes": sorted(passed),
        "work": RUN_WORK + steps + 3 * len(hits) + 2 * len(recording.definitions),
        "terms": recording.definitions,
        "variables": recording.variables,
        "domain": recording.domain,
        "decisions": [
            {
                "site": decision.site,
                "kind": decision.kind,
                "term": decision.term,
                "taken": decision.taken,
                "edge": decision.edge if decision.edge in passed else None,
                "binding": decision.binding,
            }
            for decision in recording.decisions
        ],
        "losses": [{"name": loss.name, "site": loss.site} for loss in recording.losses.values()],
        "concrete": {edge: name for edge, name in concrete.items() if edge in passed},
        "tokens": list(recording.tokens),
        "models": [
            {"name": name, "fit": fit, "note": note}
            for name, (fit, note) in zip(runner.strategies, data.fits, strict=False)
        ],
        "truncated": recording.truncated,
        "watched": watcher.report() if watcher else None,
    }
