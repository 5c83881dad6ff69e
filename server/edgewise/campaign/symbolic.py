"""A campaign's tracer and solver. What they say is never evidence until it is replayed."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from edgewise.campaign.crew import NotReady
from edgewise.campaign.targets import LOST_WORKER_COST, MESSAGE_COST
from edgewise.choices import decode_choice, encode_choices
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Trace, TraceRequest
from edgewise.runtimes.worker import WorkerLost

if TYPE_CHECKING:
    from edgewise.campaign.bench import Bench
    from edgewise.solver.solver import Answer, Solver

QUERY_SECONDS = 1.5
MOST_LOST_TRACERS = 3
PATTERN_TOKENS = 12
PATTERN_WORK = 1_000


class Symbolic:
    def __init__(self, bench: "Bench") -> None:
        self.untraceable: str | None = None
        """Why the property cannot be traced."""
        self.tokens: dict[str, None] = {}
        """What traced inputs were compared with, for the generator's dictionary."""
        self.cut_traces = 0
        """Traces that reached a limit."""
        self._bench = bench
        self._lost_tracers = 0
        self._patterns: set[str | int] = set()

    def trace(self, traced: Input, watch: Any = None) -> Trace | None:
        """None if this input, or the property, cannot be traced."""
        if self.untraceable or traced.example is not None:
            return None
        if (
            not self._bench.crew.is_ready("trace")
            and self._bench.seconds_left() < 2 * self._bench.crew.start_seconds
        ):
            return None  # Waiting for a tracer would take the last of the time from the search.
        deadline = self._bench.deadline
        with self._bench.phase("tracing"):
            try:
                worker = self._bench.crew.get("trace")
                request = TraceRequest(
                    input=traced, seconds=min(self._bench.seconds_left(), 1.0), watch=watch
                )
                seconds = min(self._bench.seconds_left(), deadline.patience)
                trace = worker.ask(request, Trace, seconds, poll=deadline.poll)
            except NotReady as refusal:
                if refusal.opened.status == "stale":
                    raise
                self.untraceable = f"its traced copy could not be set up. {refusal}"
                return None
            except WorkerLost:
                self._bench.spend(LOST_WORKER_COST)
                self._bench.seconds_left()
                self._lost_tracers += 1
                if self._lost_tracers >= MOST_LOST_TRACERS:
                    self.untraceable = "traced executions kept hanging or crashing"
                return None
        self._bench.spend(trace.work + MESSAGE_COST)
        self.untraceable = trace.unsupported
        self.cut_traces += trace.truncated
        self.tokens.update(dict.fromkeys(trace.tokens))
        self._suggest_matches(trace)
        return None if trace.unsupported else trace

    def _suggest_matches(self, trace: Trace) -> None:
        tested = {trace.terms[int(term[2])][1] for term in trace.terms if term[0] == "matches"}
        for pattern in sorted(tested - self._patterns, key=str):
            from edgewise.solver.pattern_inverses import examples

            self._patterns.add(pattern)
            self._bench.spend(PATTERN_WORK)
            with suppress(ValueError, OverflowError):
                found = examples(str(decode_choice(str(pattern))))[:PATTERN_TOKENS]
                self.tokens.update(dict.fromkeys(encode_choices(filter(None, found))))

    @cached_property
    def _solver(self) -> "Solver":
        from edgewise.solver.solver import Solver  # A campaign that ends early never needs it.

        return Solver(self._bench.options.seed)

    def query_key(self, trace: Trace, index: int) -> str:
        with self._bench.phase("solving"):
            return self._solver.key(trace, index)

    def flip(self, trace: Trace, index: int, effort: int = 0) -> "Answer":
        with self._bench.phase("solving"):
            return self._paid(
                self._solver.flip(trace, index, effort, seconds=self._query_seconds())
            )

    def boundaries(self, trace: Trace, index: int) -> "Answer":
        with self._bench.phase("solving"):
            return self._paid(self._solver.boundaries(trace, index, seconds=self._query_seconds()))

    def _query_seconds(self) -> float:
        """One query never takes most of what is left from the other searches."""
        return min(QUERY_SECONDS, self._bench.seconds_left() / 3)

    def _paid(self, answer: "Answer") -> "Answer":
        self._bench.spend(answer.work)
        return answer

    def close(self) -> None:
        if "_solver" in vars(self):
            self._solver.close()
            del self._solver
