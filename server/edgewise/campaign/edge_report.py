"""The edges as a report has them: how each was first taken, or why it never was."""

from collections.abc import Mapping

from edgewise.campaign.bench import Bench
from edgewise.campaign.edge_search import Attempts
from edgewise.campaign.paths import Paths
from edgewise.campaign.report import Edge, EdgeEvidence
from edgewise.phrases import counted
from edgewise.runtimes.protocol import EdgeSite, FunctionSite

_TAKEN_APART = " A precondition, generator, fixture or import took it, which does not count."


def describe_edges(bench: Bench, paths: Paths, attempts: Mapping[int, Attempts]) -> list[Edge]:
    coverage = bench.coverage
    edges = []
    for edge in sorted(
        coverage.edges.values(), key=lambda each: (each.path, each.line, each.column, each.id)
    ):
        function = coverage.function_of[edge.id]
        facts: dict[str, object] = {
            "function": function.name,
            "function_line": function.line,
            "parents": _edges_before(edge.parents, function),
            "count": coverage.counts[edge.id],
            "status": "covered",
            "frontier": False,
        }
        if coverage.is_covered(edge.id):
            if witness_id := bench.witnesses.of_edge.get(edge.id):
                first = bench.witnesses.records[witness_id].witness
                facts.update(witness=first.id, origin=first.origin, covered_after=first.found_after)
        elif coverage.has_lost_executions or edge.id in coverage.unfinished:
            facts["status"] = "unknown"
            facts["why"] = "An execution that crashed, hung or was blocked may have taken it."
        else:
            reached = coverage.times_reached(edge)
            facts["status"], facts["frontier"] = "uncovered", bool(reached) and not edge.ignored
            facts["never"] = _never(edge, bench.executions)
            facts["reason"], why = _why(bench, paths, edge, attempts.get(edge.id))
            facts["why"] = why + _TAKEN_APART * (edge.id in coverage.apart)
        edges.append(Edge.model_validate(vars(edge) | facts))
    return edges


def _edges_before(probes: tuple[int, ...], function: FunctionSite) -> list[int]:
    """With each marker replaced by what leads to it. None, if the entry alone does."""
    reached = list(probes)
    for probe in reached:
        reached += (each for each in function.markers.get(probe, ()) if each not in reached)
    return [] if function.id in reached else [p for p in reached if p not in function.markers]


def _never(edge: EdgeSite, executions: int) -> str:
    what = {
        "true": "was never true",
        "false": "was never false",
        "entered": "never had an item to loop over",
        "left": "was never looped over to its end",
        "caught": "was never caught here",
        "no match": "always matched a case",
        "nullish": "was never null or undefined",
        "not nullish": "was always null or undefined",
        "defaulted": "never took its default",
        "given": "always took its default",
        "default": "was never taken",
    }.get(edge.outcome, "never matched")
    return f"`{edge.text}` {what} in {counted(executions, 'run')}"


def _why(bench: Bench, paths: Paths, edge: EdgeSite, tried: Attempts | None) -> tuple[str, str]:
    coverage = bench.coverage
    if edge.id in coverage.discarded:
        return "discarded", "Only discarded inputs reach it."
    if not coverage.times_reached(edge):
        return "behind", "It lies behind another uncovered edge."
    siblings = [other.id for other in coverage.siblings(edge)]
    if not any(other in paths.by_edge for other in siblings):
        calls = [paths.concrete[other] for other in siblings if other in paths.concrete]
        if call := next(filter(None, calls), None):
            return "opaque", f"It may depend on `{call}`, which the solver cannot see into."
        if calls:
            return "constant", "It does not depend on the input, unless through an earlier branch."
    if tried is None:
        return "untried", "It has not been tried yet."
    if tried.strays:
        return "gave-up", "The solver gave up: its inputs went another way when they were run."
    if tried.undecided:
        return "gave-up", "The solver gave up."
    if tried.answers["unsat"]:
        return "infeasible", "No input on the explored paths reaches it."
    cause = bench.symbolic.untraceable or "no trace shows how the input decides it"
    missed = f", and {counted(tried.mutations, 'mutation')} missed it" if tried.mutations else ""
    return "gave-up", f"The solver has nothing to work with: {cause.rstrip('.')}{missed}."


def describe_scope(bench: Bench) -> tuple[EdgeEvidence, str]:
    coverage = bench.coverage
    if not bench.executions:
        return "absent", "No admitted execution has run, so nothing is known about edges."
    missing = "; ".join(f"{path}, because {why}" for path, why in coverage.unsupported.items())
    if not coverage.functions:
        return (
            "unsupported",
            f"Edges cannot be recorded in {missing or 'code outside the project'}.",
        )
    files = len({function.path for function in coverage.functions.values()})
    edges = [edge for edge in coverage.edges.values() if not edge.ignored]
    uncovered = len(coverage.uncovered())
    functions = counted(len(coverage.functions), "function")
    if not edges and not missing:
        return "full", f"There are no edges in the {functions} that the property reached."
    scope = (
        f"{len(edges) - uncovered} of {len(edges)} edges are covered in the {functions} "
        f"that the property reached, in {counted(files, 'file')}."
    )
    if missing:
        return (
            "partial" if uncovered else "unsupported",
            f"{scope} Edges cannot be recorded in {missing}.",
        )
    if uncovered:
        return "partial", scope
    return "full", f"{scope} With none left, the search for edges has stopped."
