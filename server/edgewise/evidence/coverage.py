"""One property's edges: which admitted executions took, and which lie at the frontier."""

from collections import Counter

from edgewise.runtimes.protocol import Batch, EdgeSite, FunctionSite, Run


class Coverage:
    """Fed only by executions without shadows. It is rebuilt by replay, so it is never stale."""

    def __init__(self) -> None:
        self.functions: dict[int, FunctionSite] = {}
        self.edges: dict[int, EdgeSite] = {}
        self.function_of: dict[int, FunctionSite] = {}
        self.outcomes: dict[int, list[EdgeSite]] = {}
        """The edges of each decision."""
        self.counts: Counter[int] = Counter()
        self.first_runs: dict[int, Run] = {}
        self.discarded: set[int] = set()
        self.apart: set[int] = set()
        self.unfinished: set[int] = set()
        """Probes passed by executions that were blocked or timed out."""
        self.has_lost_executions = False
        """A worker died with evidence that it had not yet sent."""
        self.sources: dict[str, str] = {}
        self.unsupported: dict[str, str] = {}
        self._uncovered: dict[int, EdgeSite] = {}

    def absorb(self, batch: Batch) -> list[EdgeSite]:
        """Returns the edges that the batch was the first to cover."""
        for function in batch.functions:
            if function.id not in self.functions:
                self._add(function)
        self.counts.update(batch.counts)
        self.discarded.update(batch.discarded)
        self.apart.update(batch.apart)
        self.sources.update(batch.sources)
        self.unsupported.update(batch.unsupported)
        covered = [self._uncovered.pop(probe) for probe in batch.counts if probe in self._uncovered]
        for run in batch.runs:
            if run.status in ("blocked", "timeout", "crash"):
                self.unfinished |= run.probes
            elif covered and run.status in ("passed", "failed"):
                for edge in covered:
                    if edge.id in run.probes:
                        self.first_runs.setdefault(edge.id, run)
        return covered

    def unseen(self, batch: Batch) -> list[int]:
        return [probe for probe in batch.counts if not self.counts[probe]]

    def _add(self, function: FunctionSite) -> None:
        self.functions[function.id] = function
        for edge in function.edges:
            self.edges[edge.id] = self._uncovered[edge.id] = edge
            self.function_of[edge.id] = function
            self.outcomes.setdefault(edge.decision, []).append(edge)

    def is_covered(self, edge_id: int) -> bool:
        return self.counts[edge_id] > 0

    def siblings(self, edge: EdgeSite) -> list[EdgeSite]:
        return [other for other in self.outcomes[edge.decision] if other.id != edge.id]

    def approaches(self, edge: EdgeSite) -> list[int]:
        """The probes that show an execution to have reached the edge's decision."""
        return [other.id for other in self.siblings(edge)] or list(edge.parents)

    def times_reached(self, edge: EdgeSite) -> int:
        return max((self.counts[probe] for probe in self.approaches(edge)), default=0)

    def uncovered(self) -> list[EdgeSite]:
        return [edge for edge in self._uncovered.values() if not edge.ignored]

    def frontier(self) -> list[EdgeSite]:
        """The uncovered edges whose decision has been reached."""
        return [edge for edge in self.uncovered() if self.times_reached(edge)]


def name_of(edge: EdgeSite) -> str:
    return f"{edge.path}:{edge.line}:{edge.column} `{edge.text}` {edge.outcome}"
