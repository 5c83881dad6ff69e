"""Reports as JSON for scripts. Choices, probe numbers and digests stay inside Edgewise."""

from pathlib import Path
from typing import Any

from edgewise.campaign.report import Report, Witness


def campaign_json(root: Path, report: Report) -> dict[str, Any]:
    edges = {"__all__": {"id", "decision"}}
    document = report.model_dump(exclude={"sources": True, "witnesses": True, "edges": edges})
    return {**document, "witnesses": list(map(witness_json, report.witnesses)), "root": str(root)}


def witness_json(witness: Witness) -> dict[str, Any]:
    return witness.model_dump(exclude={"input", "edge"})
