"""The queue of searches for a violation of the check."""

from collections.abc import Iterable, Iterator

from edgewise.campaign.bench import Bench
from edgewise.campaign.paths import ADVANCE_WORK, Fork, Paths
from edgewise.campaign.targets import Advance, Target
from edgewise.runtimes.protocol import Run

FIRST_SLICE = 3_000
SLICE = 30_000
QUERIES_PER_ADVANCE = 3
TRACES_PER_ADVANCE = 3
_KINDS = {
    "assertion": (8.0, "fail the assertion at"),
    "implicit": (4.0, "raise an error at"),
    "precondition": (0.3, "take the other side of the precondition at"),
    "branch": (1.0, "take the other outcome of"),
}


class UnrestrictedQueue:
    """Generation and mutation over the whole domain."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._target = Target(
            "unrestricted", "violation", "unrestricted", "search the whole domain", "the property"
        )

    def targets(self) -> Iterable[Target]:
        return [self._target]

    def advance(self, target: Target) -> Advance:
        work = min(SLICE, FIRST_SLICE << min(target.attempts, 8))
        batch = self._bench.search("guided" if self._bench.policy.feedback else "random", work)
        novel = sum(run.novel for run in batch.runs)
        return Advance(f"{sum(batch.statuses.values())} executions, {novel} with new behaviour")


class ViolationQueue:
    """Concolic search: trace what the other searches found, and extend the pending paths."""

    def __init__(self, bench: Bench, paths: Paths) -> None:
        self._bench = bench
        self._paths = paths
        self._tracing = Target("trace", "violation", "trace", "trace new inputs", "executions")
        self._targets: dict[tuple[str, bool], Target] = {}
        self._forks: dict[str, Fork] = {}
        self._leads: list[tuple[Run, tuple[int, ...]]] = []
        self._leads_taken = 0

    def targets(self) -> Iterator[Target]:
        if self._bench.symbolic.untraceable:
            return
        yield self._tracing_target()
        for key, fork in self._paths.forks.items():
            if fork.waiting and not self._is_edge_goal(fork):
                target = self._targets.get(key) or self._add(key, fork)
                target.priority, target.reason = self._weigh(fork)
                yield target

    def _tracing_target(self) -> Target:
        bench, target = self._bench, self._tracing
        counts = bench.coverage.counts
        for run in bench.leads[self._leads_taken :]:
            rare = sorted(run.probes, key=lambda probe: (counts[probe], probe))[:3]
            self._leads.append((run, tuple(rare)))
            target.fruitless = 0
        self._leads_taken = len(bench.leads)
        # A trace through code that none has passed feeds every other target.
        unseen = any(self._is_unseen(rare) for _, rare in self._leads)
        target.priority = 12.0 if unseen else 2.0 if self._leads else 0.5
        target.reason = f"{len(self._leads)} inputs with new behaviour are untraced"
        return target

    def _is_unseen(self, probes: tuple[int, ...]) -> bool:
        return not self._paths.traced_probes.issuperset(probes)

    def _is_edge_goal(self, fork: Fork) -> bool:
        """The edge queue has the same goal for as long as the other outcome is uncovered."""
        coverage = self._bench.coverage
        return "edge" in self._bench.policy.shares and any(
            not (other.ignored or coverage.is_covered(other.id))
            for edge in fork.edges
            if edge in coverage.edges and coverage.is_covered(edge)
            for other in coverage.siblings(coverage.edges[edge])
        )

    def _add(self, key: tuple[str, bool], fork: Fork) -> Target:
        site, kind = fork.decision.site, fork.decision.kind
        name = f"path:{site}:{str(not fork.decision.taken).lower()}"
        target = self._targets[key] = Target(
            name, "violation", kind, f"{_KINDS[kind][1]} {site}", "a trace"
        )
        self._forks[name] = fork
        return target

    def _weigh(self, fork: Fork) -> tuple[float, str]:
        priority, reasons = _KINDS[fork.decision.kind][0], []
        if fork.blocks_admission:
            priority = 4.0
            reasons.append("a discarded input stopped here")
        if fork.bears_on_assertion:
            priority *= 1.5
            reasons.append("it bears on the assertion")
        if self._bench.policy.feedback:
            if any(branch.urgent for branch in fork.waiting):
                priority *= 2
                reasons.append("a refutation passes it")
            rarity = min(self._paths.rarity(branch.rare_probes) for branch in fork.waiting[-4:])
            priority *= 1 + 8 / (2 + rarity.bit_length())
            reasons.append(f"its rarest path has had {rarity} executions")
        return priority, ", ".join(reasons)

    def advance(self, target: Target) -> Advance:
        if target is self._tracing:
            return self._trace()
        fork, advance = self._forks[target.key], Advance("every query had been asked before")
        enough = self._bench.work + ADVANCE_WORK
        for _ in range(QUERIES_PER_ADVANCE):
            batch = self._paths.extend(fork, advance, fork.decision.kind != "precondition")
            if batch is None or self._bench.troubles or self._bench.work > enough:
                break
        answers = fork.answers
        # That one path cannot fail an assertion says little about the others.
        if not answers["sat"] and not (fork.waiting and fork.decision.kind == "assertion"):
            target.state = (
                "gave-up" if fork.undecided else "infeasible" if answers["unsat"] else "unsupported"
            )
        else:
            target.state = "pending"
        return advance

    def _trace(self) -> Advance:
        bench, paths = self._bench, self._paths
        self._leads = [
            lead for lead in self._leads if lead[0].input.id not in paths.traced or lead[0].flagged
        ]
        # Random inputs stand in for leads, unless some of those are known to hang or crash.
        may_sample = not bench.statuses["timeout"] + bench.statuses["crash"]
        results: list[str] = []
        enough = bench.work + ADVANCE_WORK
        while len(results) < TRACES_PER_ADVANCE and bench.work < enough:
            if self._leads:
                best = min(self._leads, key=self._rank) if bench.policy.feedback else self._leads[0]
                self._leads = [lead for lead in self._leads if lead is not best]
                results.append(paths.follow(best[0]))
            elif may_sample:
                results.append(paths.follow(None))
            else:
                break
        return Advance("; ".join(results) or "nothing new to trace")

    def _rank(self, lead: tuple[Run, tuple[int, ...]]) -> tuple[int, ...]:
        run, rare = lead
        rarity, size = self._paths.rarity(rare).bit_length(), run.input.size.bit_length()
        return not run.flagged, not self._is_unseen(rare), rarity + 2 * size
