"""LCOV: each edge as a branch, summed over the properties. Its lines are those with a decision."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from edgewise.campaign.report import Edge
from edgewise.cli.formats.finished import FinishedRun
from edgewise.cli.view import shown_path


def tracefile(run: FinishedRun) -> str:
    lines: list[str] = []
    for path, edges in run.edges().items():
        # The format has no escapes, so it cannot name such a file.
        if not {"\n", "\r"} & set(str(path)):
            lines += _record(shown_path(path), [[edge for edge, _ in views] for views in edges])
    return "".join(f"{line}\n" for line in lines)


def _record(path: str, edges: Sequence[Sequence[Edge]]) -> Iterator[str]:
    decisions: dict[int, dict[int, list[int | None]]] = defaultdict(lambda: defaultdict(list))
    for views in edges:
        decisions[views[0].line][views[0].decision].append(_times_taken(views))
    branches = []
    lines: dict[int, int] = {}
    for line, own in decisions.items():
        for block, outcomes in enumerate(own.values()):
            reached = sum(filter(None, outcomes))
            for branch, taken in enumerate(outcomes):
                if taken is not None:
                    branches.append((line, block, branch, taken if reached else "-"))
                    lines[line] = max(lines.get(line, 0), reached)
    if not branches:
        return
    yield "TN:"
    yield f"SF:{path}"
    yield from (f"BRDA:{','.join(map(str, branch))}" for branch in branches)
    yield f"BRF:{len(branches)}"
    yield f"BRH:{sum(taken not in (0, '-') for *_, taken in branches)}"
    yield from (f"DA:{line},{count}" for line, count in lines.items())
    yield f"LF:{len(lines)}"
    yield f"LH:{sum(map(bool, lines.values()))}"
    yield "end_of_record"


def _times_taken(views: Sequence[Edge]) -> int | None:
    """None for an edge to leave out: LCOV can say neither unknown nor ignored."""
    if covered := [edge for edge in views if edge.status == "covered"]:
        return sum(max(edge.count, 1) for edge in covered)
    return None if any(edge.status == "unknown" or edge.ignored for edge in views) else 0
