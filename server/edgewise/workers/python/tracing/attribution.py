"""Links a run's decisions to the edges that they fed, and explains the edges that had none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from edgewise.workers.python.edges.sites import EdgeSite
from edgewise.workers.python.tracing.places import Line
from edgewise.workers.python.tracing.recording import Decision, Recording

_FLAG = re.compile(r"[\w.]+")


@lru_cache(maxsize=4096)
def _edges_of(entry: int) -> dict[int, EdgeSite]:
    return {edge["id"]: edge for edge in Recording.places.loader.functions[entry]["edges"]}


def _edge(probe: int) -> EdgeSite | None:
    entry = Recording.places.loader.owner.get(probe)
    return None if entry is None else _edges_of(entry).get(probe)


@lru_cache(maxsize=64)
def _source_lines(path: str) -> list[str]:
    return Recording.places.loader.source(Recording.places.absolute[path]).split("\n")


def _lines(edge: EdgeSite) -> set[Line]:
    return {(edge["path"], line) for line in range(edge["line"], edge["end_line"] + 1)}


def _assigns(decision: Decision, flag: str) -> bool:
    assignment = re.compile(rf"(?<![\w.]){re.escape(flag)}\s*(:[^=]*)?[|&]?=(?!=)")
    return any(assignment.search(_source_lines(path)[n - 1]) for path, n in decision.lines)


def attribute(recording: Recording, hits: Sequence[int], blind: bool) -> dict[int, str | None]:
    """Returns `Trace.concrete`. `blind`: some choices of the input have no shadow."""
    for decision in recording.decisions:
        if decision.kind == "goal" or decision.position >= len(hits):
            continue
        edge = _edge(hits[decision.position])
        if edge is None or decision.kind == "implicit":
            continue
        raised_into = edge["kind"] == "handler" and not decision.taken
        if raised_into or edge["kind"] == "case" or not _lines(edge).isdisjoint(decision.lines):
            decision.edge = edge["id"]
    loose = [d for d in recording.decisions if d.edge is None and d.kind == "branch"]
    fed = {decision.edge for decision in recording.decisions}
    concrete: dict[int, str | None] = {}
    for probe, position in dict(zip(hits, range(len(hits)), strict=True)).items():
        edge = _edge(probe)
        if edge is None or probe in fed or not _lines(edge).isdisjoint(recording.dependent_lines):
            continue
        earlier = [decision for decision in loose if decision.position <= position]
        if _FLAG.fullmatch(edge["text"]):
            sources = [d for d in earlier if d.edge is None and _assigns(d, edge["text"])]
            if sources:
                sources[-1].edge = probe
                continue
        if swallowed := _likely_loss(recording, edge, position):
            concrete[probe] = swallowed
        elif not (blind or earlier or recording.truncated or edge["kind"] == "handler"):
            concrete[probe] = None
    for decision in recording.decisions:
        if decision.before_assertion and decision.edge is None:
            decision.kind = "assertion"
    return concrete


def _likely_loss(recording: Recording, edge: EdgeSite, position: int) -> str | None:
    """The loss in the condition itself, or else the latest before it."""
    earlier = [loss for loss in recording.losses.values() if loss.position <= position]
    own = [loss for loss in earlier if not _lines(edge).isdisjoint(loss.lines)]
    return (own or earlier)[-1].name if earlier else None
