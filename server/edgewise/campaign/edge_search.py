"""The queue of uncovered edges. A covered edge is never in it."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from edgewise.campaign.bench import Bench
from edgewise.campaign.paths import ADVANCE_WORK, Fork, Paths
from edgewise.campaign.targets import Advance, Target
from edgewise.evidence.coverage import name_of
from edgewise.evidence.dependence import edges_behind
from edgewise.runtimes.protocol import EdgeSite, Run

MUTATION_WORK = 8_000
MOST_SEEDS = 6
QUERIES_PER_ADVANCE = 3


@dataclass
class Attempts:
    """What has been tried for one edge."""

    answers: Counter[str] = field(default_factory=Counter)
    strays: int = 0
    """Solver answers whose replay did not take the edge."""
    undecided: bool = False
    mutations: int = 0
    traces: int = 0


class EdgeQueue:
    def __init__(self, bench: Bench, paths: Paths) -> None:
        self.attempts: dict[int, Attempts] = {}
        self._bench = bench
        self._paths = paths
        self._targets: dict[int, Target] = {}
        self._edges: dict[str, EdgeSite] = {}
        self._behind: dict[int, Callable[[int], int]] = {}

    @staticmethod
    def target_key(edge_id: int) -> str:
        return f"edge:{edge_id}"

    def targets(self) -> Iterator[Target]:
        coverage = self._bench.coverage
        for edge_id, target in self._targets.items():
            if coverage.is_covered(edge_id):
                target.state = "reached"
        for edge in coverage.frontier():
            target = self._targets.get(edge.id) or self._add(edge)
            target.priority, target.reason = self._weigh(edge)
            yield target

    def _add(self, edge: EdgeSite) -> Target:
        key = self.target_key(edge.id)
        self._edges[key] = edge
        label = f"reach {name_of(edge)}"
        target = self._targets[edge.id] = Target(key, "edge", "edge", label, "edge evidence")
        return target

    def _weigh(self, edge: EdgeSite) -> tuple[float, str]:
        behind = self._count_behind(edge)
        priority, reason = (
            1 + math.log2(1 + behind) / 2,
            f"uncovered, with {behind} edges behind it",
        )
        forks = self._forks(edge)
        if any(fork.waiting for fork in forks):
            priority, reason = priority * 3, f"{reason}, and a trace reaches it"
        if any(fork.bears_on_assertion for fork in forks):
            priority, reason = priority * 1.5, f"{reason}; it bears on the assertion"
        return priority, reason

    def _count_behind(self, edge: EdgeSite) -> int:
        function = self._bench.coverage.function_of[edge.id]
        if function.id not in self._behind:
            if len(function.edges) <= 2 or not self._bench.is_warm:
                return 0  # Not worth loading the graph library for.
            self._behind[function.id] = edges_behind(function)
        return self._behind[function.id](edge.id)

    def _forks(self, edge: EdgeSite) -> list[Fork]:
        siblings = self._bench.coverage.siblings(edge)
        return [fork for other in siblings for fork in self._paths.by_edge.get(other.id, ())]

    def advance(self, target: Target) -> Advance:
        edge = self._edges[target.key]
        attempts = self.attempts.setdefault(edge.id, Attempts())
        seeds = self._seeds(edge)
        advance = Advance("")
        # Every third attempt mutates, since the solver sees only the paths that were traced.
        if (
            self._bench.symbolic.untraceable
            or target.attempts % 3 == 2
            or not self._solve(edge, seeds, advance)
        ):
            inputs = [run.input for run in seeds[:MOST_SEEDS]]
            function = self._bench.coverage.function_of[edge.id]
            batch = self._bench.search("focused", MUTATION_WORK, inputs, near=function.id)
            attempts.mutations += sum(batch.statuses.values())
            advance.result = f"{sum(batch.statuses.values())} mutations"
            advance.hint = f"mutated only {len(inputs)} inputs that reach the decision"
        reached = self._bench.coverage.is_covered(edge.id)
        advance.result += ": reached" if reached else ": still uncovered"
        if reached:
            target.state = "reached"
        elif attempts.undecided or attempts.strays:
            target.state = "gave-up"
        elif attempts.answers["unsat"]:
            target.state = "infeasible"
        elif attempts.traces and not self._forks(edge):
            target.state = "unsupported"
        return advance

    def _seeds(self, edge: EdgeSite) -> list[Run]:
        """Inputs that reach the edge's decision: the small ones first, and of those the newest."""
        approaches = self._bench.coverage.approaches(edge)
        runs = reversed(self._bench.corpus.values())
        reaching = (run for run in runs if not run.probes.isdisjoint(approaches))
        return sorted(reaching, key=lambda run: (run.input.size // 64).bit_length())

    def _solve(self, edge: EdgeSite, seeds: list[Run], advance: Advance) -> bool:
        """Whether there was anything to ask the solver."""
        paths, attempts = self._paths, self.attempts[edge.id]
        if not any(fork.waiting for fork in self._forks(edge)):
            attempts.traces += 1
            untraced = next((run for run in seeds if run.input.id not in paths.traced), None)
            if untraced and (self._forks(edge) or attempts.traces <= 2):
                advance.result = paths.follow(untraced)
                if self._bench.troubles or self._bench.coverage.is_covered(edge.id):
                    return True
        enough, asked = self._bench.work + ADVANCE_WORK, attempts.answers.total()
        for _ in range(QUERIES_PER_ADVANCE):
            waiting = [fork for fork in self._forks(edge) if fork.waiting]
            if not waiting or self._bench.coverage.is_covered(edge.id) or self._bench.work > enough:
                break
            fork = min(waiting, key=lambda each: each.tries.total())
            before = fork.answers.copy()
            paths.extend(fork, advance)
            answered = fork.answers - before
            attempts.answers += answered
            attempts.strays += bool(
                answered["sat"] and not self._bench.coverage.is_covered(edge.id)
            )
        attempts.undecided = any(fork.undecided for fork in self._forks(edge))
        return attempts.answers.total() > asked
