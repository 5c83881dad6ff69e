"""What reports need to draw the edges: how each was first taken, and what leads to it."""

from edgewise.campaign.bench import Bench
from edgewise.campaign.report import Edge
from edgewise.runtimes.protocol import FunctionSite


def with_facts(bench: Bench, edges: list[Edge]) -> list[Edge]:
    coverage, described = bench.coverage, []
    for edge in edges:
        function = coverage.function_of[edge.id]
        facts: dict[str, object] = {
            "function_line": function.line,
            "parents": _edges_before(coverage.edges[edge.id].parents, function),
        }
        if edge.witness:
            first = bench.witnesses.records[edge.witness].witness
            facts |= {"origin": first.origin, "covered_after": first.found_after}
        described.append(edge.model_copy(update=facts))
    return described


def _edges_before(probes: tuple[int, ...], function: FunctionSite) -> list[int]:
    """With each marker replaced by what leads to it. None, if the entry alone does."""
    reached = list(probes)
    for probe in reached:
        reached += (each for each in function.markers.get(probe, ()) if each not in reached)
    return [] if function.id in reached else [p for p in reached if p not in function.markers]
