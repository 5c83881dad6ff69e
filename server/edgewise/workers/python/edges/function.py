"""One function's probes, and which of them leads to which."""

from __future__ import annotations

import ast
from typing import cast

from edgewise.workers.python.edges.module import Module
from edgewise.workers.python.edges.sites import EdgeSite, Excerpt, Flow, FunctionSite, Scalar, Span


class Function:
    def __init__(self, module: Module) -> None:
        self.entry = module.new_probe()
        self.edges: dict[int, EdgeSite] = {}
        self._module = module
        self._markers: dict[int, Flow] = {}
        self._outcomes: dict[int, Flow] = {}
        """For each edge, all the edges of its decision. A handler has no alternatives."""

    def decision(self, kind: str, outcomes: dict[str, Excerpt], parents: Flow) -> Flow:
        """Add a decision, and return a probe for each outcome."""
        pragmas = self._module.pragmas
        probes = tuple(self._module.new_probe() for _ in outcomes)
        for probe, (outcome, excerpt) in zip(probes, outcomes.items(), strict=True):
            line = excerpt["line"]
            edge = {
                **excerpt,
                "id": probe,
                "decision": probes[0],
                "kind": kind,
                "outcome": outcome,
                "parents": parents,
                "ignored": line in pragmas.no_cover or line in pragmas.no_branch,
            }
            self.edges[probe] = cast(EdgeSite, edge)
            if kind != "handler":
                self._outcomes[probe] = probes
        return probes

    def marker(self, parents: Flow) -> int:
        probe = self._module.new_probe()
        self._markers[probe] = parents
        return probe

    def merge(self, *flows: Flow) -> Flow:
        """Where paths meet. What follows every outcome of a decision does not depend on it."""
        probes = {probe for flow in flows for probe in flow}
        pending = sorted(probes)
        while pending:
            probe = pending.pop()
            outcomes = self._outcomes.get(probe)
            if outcomes and probes.issuperset(outcomes):
                parents = self.edges[probe]["parents"]
                probes.difference_update(outcomes)
                probes.update(parents)
                pending.extend(parents)
        return tuple(sorted(probes))

    def rejoin(self, before: Flow, exits: list[Flow], detours: list[Flow]) -> Flow:
        """The flow after a statement whose `detours` end at one of its `exits` sooner or later."""
        after = self.merge(*exits)
        if after and set(self.merge(after, *detours)).issuperset(before):
            return before
        return after

    def ignore(self, flow: Flow, before: Flow) -> None:
        """Leave out the edges in `flow` that were added since `before`."""
        for probe in flow:
            if probe in self.edges and probe not in before:
                self.edges[probe]["ignored"] = True

    def register(self, node: ast.stmt | ast.expr, name: str, at: Span, found: list[Scalar]) -> None:
        site = {
            **{key: value for key, value in at.items() if key != "text"},
            "id": self.entry,
            "name": name,
            "last_line": node.end_lineno,
            "edges": list(self.edges.values()),
            "markers": self._markers,
        }
        tables = self._module.tables
        tables["functions"][self.entry] = cast(FunctionSite, site)
        tables["owner"].update(dict.fromkeys([self.entry, *self.edges, *self._markers], self.entry))
        tables["constants"][self.entry] = found
