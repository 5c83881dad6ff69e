"""Pending paths: the traced decisions whose other outcome has not been tried."""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from edgewise.campaign.bench import Bench
from edgewise.campaign.glances import Glances
from edgewise.campaign.report import ArgumentModel
from edgewise.campaign.targets import Advance
from edgewise.runtimes.protocol import Batch, Input, Run
from edgewise.runtimes.traces import Decision, Trace

MOST_BRANCHES = 24
"""Kept for one fork."""
DEEPEST_REPEAT = 40
MOST_RETRIES = 6
"""For one fork."""
MOST_EFFORT = 2
ADVANCE_WORK = 20_000
"""An advance starts nothing new once it has cost this much."""
FOLLOWED_CANDIDATES = 2
MOST_REPAIRS = 2
MOST_LEFT = 4
MOST_GROWTH = 200
"""A candidate that is this much larger than its origin is slow to trace, and waits its turn."""


@dataclass(eq=False)
class Branch:
    """One decision in one trace."""

    trace: Trace
    index: int
    repeat: int = 0
    """How often the trace had passed the same fork before."""
    rare_probes: tuple[int, ...] = ()
    urgent: bool = False
    """Its input refuted a hypothesis."""
    fresh: bool = False
    """It is the fork's first decision after an edge that no earlier trace had passed."""
    effort: int = 0


@dataclass
class Fork:
    """The goal of taking the other outcome at one site, shared by every trace that passed it."""

    decision: Decision
    waiting: list[Branch] = field(default_factory=list)
    edges: set[int] = field(default_factory=set)
    """The edges that traces took because of it."""
    tries: Counter[int] = field(default_factory=Counter)
    """By repeat."""
    bounded: int = 0
    retries: int = 0
    exhaustions: int = 0
    """Queries on which the solver ran out of resources."""
    answers: Counter[str] = field(default_factory=Counter)
    undecided: set[str] = field(default_factory=set)
    """Queries that no retry has settled."""
    bears_on_assertion: bool = False
    blocks_admission: bool = False


class Paths:
    def __init__(self, bench: Bench) -> None:
        self.forks: dict[tuple[str, bool], Fork] = {}
        self.by_edge: dict[int, list[Fork]] = {}
        self.concrete: dict[int, str | None] = {}
        self.traced: set[str] = set()
        self.traced_probes: set[int] = set()
        self.losses: Counter[str] = Counter()
        self.models: dict[str, ArgumentModel] = {}
        self.divergences = 0
        self._bench = bench
        self._steps: set[tuple[str, bool, int]] = set()
        self._glances = Glances(bench)
        self._left: deque[tuple[Run | None, Branch | None, int]] = deque(maxlen=MOST_LEFT)
        """Runs that an advance had no work left to go on from."""
        self._asked: set[str] = set()
        self._replayed: dict[str, Run | None] = {}

    def follow(self, run: Run | None, aim: Branch | None = None) -> str:
        """Trace a run, or with none a random input, and go on from it while glances succeed.

        `aim` is the decision that the run was meant to take the other way.
        """
        bench, enough = self._bench, self._bench.work + ADVANCE_WORK
        pending = deque([(run, aim, 0)])
        traces, steps, replays = 0, len(self._steps), bench.replays
        while (pending or self._left) and bench.work < enough and not (traces and bench.troubles):
            run, aim, repairs = pending.popleft() if pending else self._left.pop()
            if (trace := self._trace(run)) is None:
                break
            traces += 1
            if aim and repairs < MOST_REPAIRS:
                self._replay(mended := self._glances.repair(trace, aim.trace, aim.index))
                pending.extendleft(
                    (each, aim, repairs + 1) for each in self._onward(trace, mended)[:1]
                )
            self._replay(aims := self._glances.at(trace))
            for each in self._onward(trace, aims):
                if (aimed := aims.get(each.input)) and (each.novel or aimed.needs_trace):
                    pending.append((each, Branch(trace, aimed.decision), 0))
        # A novel run is a lead, and comes back by itself.
        self._left += (step for step in pending if step[0] and not step[0].novel)
        if not traces:
            return "it could not be traced"
        new, answers = len(self._steps) - steps, bench.replays - replays
        return f"traced {traces} runs with {new} new decisions, and replayed {answers} glances"

    def _onward(self, origin: Trace, candidates: Iterable[Input]) -> list[Run]:
        """Their runs that are worth tracing, the novel ones first."""
        runs = [
            run
            for each in candidates
            if each.id not in self.traced and each.size < origin.input.size + MOST_GROWTH
            if (run := self._replayed.get(each.id)) and run.status in ("passed", "discarded")
        ]
        return sorted(runs, key=lambda run: not run.novel)

    def _trace(self, run: Run | None) -> Trace | None:
        """Notes the forks on the path."""
        bench = self._bench
        if run:
            self.traced.add(run.input.id)
            self.traced_probes |= run.probes
        trace = bench.symbolic.trace(run.input if run else Input())
        if trace is None:
            return None
        if (
            run
            and (trace.status, trace.probes) != (run.status, run.probes)
            and run.status != "discarded"
        ):
            self.divergences += 1
        if not run and trace.status == "failed":
            self._replay([trace.input])
        self.losses.update({loss.name for loss in trace.losses})
        for model in trace.models:
            if model.name not in self.models or self.models[model.name].fit == "exact":
                self.models[model.name] = model
        for edge, call in trace.concrete.items():
            self.concrete[edge] = self.concrete.get(edge) or call
        new = self._add_forks(trace, urgent=bool(run and run.flagged))
        bench.progress += bool(new)
        return trace

    def _add_forks(self, trace: Trace, urgent: bool) -> int:
        counts = self._bench.coverage.counts
        rare = tuple(sorted(trace.probes, key=lambda probe: (counts[probe], probe))[:3])
        variables = _variables(trace)
        asserted = 0
        for decision in trace.decisions:
            asserted |= variables[decision.term] if decision.kind == "assertion" else 0
        repeats: Counter[tuple[str, bool]] = Counter()
        visits: Counter[str] = Counter()
        steps = len(self._steps)
        unseen = [
            i
            for i, d in enumerate(trace.decisions)
            if d.edge is not None and d.edge not in self.by_edge
        ]
        freshened: set[tuple[str, bool]] = set()
        for index, decision in enumerate(trace.decisions):
            key, repeat = (decision.site, decision.taken), visits[decision.site]
            visits[decision.site] += 1
            stuck = trace.status == "discarded" and decision.kind == "precondition"
            if decision.kind == "goal" or repeat > DEEPEST_REPEAT:
                continue
            fork = self.forks.get(key) or self.forks.setdefault(key, Fork(decision))
            if decision.edge is not None and decision.edge not in fork.edges:
                fork.edges.add(decision.edge)
                self.by_edge.setdefault(decision.edge, []).append(fork)
            fork.bears_on_assertion |= bool(variables[decision.term] & asserted)
            fork.blocks_admission |= stuck
            is_new = (*key, repeat) not in self._steps
            self._steps.add((*key, repeat))
            pointless = decision.kind == "assertion" and trace.status == "failed"
            repeats[key] += 1
            if fresh := bool(unseen) and index > unseen[-1] and key not in freshened:
                freshened.add(key)
            if not pointless and (is_new or fresh or repeats[key] <= 3):
                fork.waiting.append(Branch(trace, index, repeat, rare, urgent, fresh))
                if len(fork.waiting) > MOST_BRANCHES:
                    fork.waiting.remove(max(fork.waiting, key=lambda each: self._rank(fork, each)))
        return len(self._steps) - steps

    def rarity(self, probes: tuple[int, ...]) -> int:
        """How many admitted executions have passed the least passed of them."""
        if not self._bench.policy.feedback:
            return 0
        return min(map(self._bench.coverage.counts.__getitem__, probes), default=1 << 30)

    def _rank(self, fork: Fork, branch: Branch) -> tuple[int, ...]:
        urgent = branch.urgent and self._bench.policy.feedback
        rarity = self.rarity(branch.rare_probes).bit_length()
        size = (len(branch.trace.terms) // 32).bit_length()
        return (
            branch.effort,
            not urgent,
            not branch.fresh,
            fork.tries[branch.repeat].bit_length() + rarity // 2 + size,
        )

    def extend(self, fork: Fork, advance: Advance, with_boundaries: bool = False) -> Batch | None:
        """Solve the fork's most promising branch and replay the answers. None if none was left."""
        bench = self._bench
        while fork.waiting:
            branch = min(fork.waiting, key=lambda each: self._rank(fork, each))
            fork.waiting.remove(branch)
            branch.effort = max(branch.effort, min(fork.exhaustions // 3, MOST_EFFORT))
            key = bench.symbolic.query_key(branch.trace, branch.index)
            query = f"{key}/{branch.effort}"
            if query not in self._asked:
                break
            advance.reused += 1
            bench.spend(50)
        else:
            return None
        self._asked.add(query)
        fork.tries[branch.repeat] += 1
        work = bench.work
        answer = bench.symbolic.flip(branch.trace, branch.index, branch.effort)
        if answer.cached:
            advance.reused += 1
        else:
            advance.queries.append(query)
        fork.answers[answer.status] += 1
        fork.undecided.discard(key)
        if answer.status == "unknown":
            fork.undecided.add(key)
            # An operation on text that no splice makes raise is nearly always well guarded.
            if answer.tier != "local" or fork.decision.kind != "implicit":
                self._retry_later(fork, branch, answer.exhausted)
        candidates = list(answer.candidates)
        was_cheap = bench.work - work < ADVANCE_WORK and answer.status != "unsupported"
        if with_boundaries and was_cheap and fork.bounded <= fork.tries.total() // 2:
            fork.bounded += 1
            candidates += bench.symbolic.boundaries(branch.trace, branch.index).candidates
        batch = self._replay(candidates)
        advance.result = f"{answer.status} by {answer.tier}, {len(batch.runs)} replayed"
        for place, run in enumerate(self._onward(branch.trace, candidates)[:FOLLOWED_CANDIDATES]):
            if run.novel or not place:
                self.follow(run, branch)
        return batch

    def _retry_later(self, fork: Fork, branch: Branch, exhausted: bool) -> None:
        """An undecided query comes back with more effort, after the fork's untried ones."""
        fork.exhaustions += exhausted
        if fork.retries < MOST_RETRIES and branch.effort < (MOST_EFFORT if exhausted else 1):
            fork.retries += 1
            branch.effort += 1
            fork.waiting.append(branch)

    def _replay(self, candidates: Iterable[Input]) -> Batch:
        new = {each.id: each for each in candidates if each.id not in self._replayed}
        self._replayed |= dict.fromkeys(new)
        batch = self._bench.replay(new.values(), "solver")
        self._replayed |= {run.input.id: run for run in batch.runs}
        return batch


def _variables(trace: Trace) -> list[int]:
    """For each term, a bit for each variable in it."""
    masks: list[int] = []
    for operator, *operands in trace.terms:
        mask = 1 << int(operands[0]) if operator == "var" else 0
        if operator not in ("var", "const"):
            for operand in operands:
                mask |= masks[int(operand)]
        masks.append(mask)
    return masks
