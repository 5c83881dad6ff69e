"""What every search works with: executions and their evidence, paid for from one account."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from edgewise.campaign.answers import RecallingSymbolic
from edgewise.campaign.crew import Crew
from edgewise.campaign.deadline import Deadline, OutOfTime
from edgewise.campaign.options import Options
from edgewise.campaign.policies import POLICIES
from edgewise.campaign.targets import LOST_WORKER_COST, MESSAGE_COST
from edgewise.evidence.coverage import Coverage, name_of
from edgewise.runtimes.protocol import (
    Batch,
    Input,
    Opened,
    Origin,
    Replay,
    Run,
    Search,
    Status,
)
from edgewise.runtimes.worker import Reply, WorkerLost

if TYPE_CHECKING:
    from edgewise.campaign.witnesses import Witnesses

WARM_UP = 70_000
WARM_UP_PER_EDGE = 1_000
"""In more code, mutation has more to find, and a tracer takes longer to start."""
MOST_WARM_UP = 500_000
SLICE_SECONDS = 0.4
SLICES_IN_A_BOUND = 40
MOST_RESTORED_SEEDS = 100
MOST_LOSSES_IN_A_REPLAY = 3


class Bench:
    witnesses: "Witnesses"

    def __init__(self, crew: Crew, deadline: Deadline, options: Options) -> None:
        self.crew = crew
        self.deadline = deadline
        self.options = options
        self.policy = POLICIES[options.policy]
        self.coverage = Coverage()
        self.corpus: dict[str, Run] = {}
        """Admitted runs that did something new."""
        self.leads: list[Run] = []
        """Every run worth tracing, discarded ones too, in the order found."""
        self.troubles: list[Run] = []
        """Runs that neither passed nor were discarded, until they have been looked into."""
        self.unexplained: dict[Literal["timeout", "crash"], str] = {}
        """Workers that were lost while no input was known to be running."""
        self.statuses: Counter[Status] = Counter()
        self.oversized = 0
        self.first_execution: float | None = None
        """Seconds from the start of the campaign."""
        self.added: list[str] = []
        self.faults: list[str] = []
        self.work = 0
        self.replays = 0
        self.progress = 0
        """Counts whatever makes an attempt worth having made."""
        self.revision = 0
        """Of the evidence."""
        self.shown_revision = 0
        self.reserve = 0.0
        """Seconds kept back for confirming and shrinking."""
        self.symbolic = RecallingSymbolic(self)
        if not self.policy.solving:
            self.symbolic.untraceable = "the policy leaves the solver out"
        self._was_warm = False
        self._tokens_sent = 0
        self._probe_starts = 1
        self._usual_seconds = 0.0
        self._safe_slice = 1 << 30

    @property
    def opened(self) -> Opened:
        return self.crew.opened

    @property
    def executions(self) -> int:
        return self.statuses["passed"] + self.statuses["failed"]

    @property
    def is_warm(self) -> bool:
        """Until then only the unrestricted search runs: most bugs fall before a tracer starts."""
        bound = self.options.max_executions
        if bound and 8 * self.statuses.total() >= bound:
            return True
        explored = min(WARM_UP_PER_EDGE * len(self.coverage.first_runs), MOST_WARM_UP)
        self._was_warm |= self.work >= WARM_UP + self.opened.start_work + explored
        return self._was_warm

    def spend(self, work: int) -> None:
        self.work += work

    def phase(self, name: str) -> AbstractContextManager[None]:
        return self.deadline.phase(name)

    def changed(self) -> None:
        self.shown_revision += 1

    def refuted(self, run: Run, hypothesis_id: str, about: str, watch: Any) -> str:
        self.added.append(f"refutation: {about}")
        self.progress += 1
        self.revision += 1
        self.leads.append(run.model_copy(update={"flagged": True}))
        self.corpus.setdefault(run.input.id, run)
        return self.witnesses.add_refutation(run, hypothesis_id, about, watch)

    def seconds_left(self) -> float:
        """For searching. Raises OutOfTime if there are none."""
        seconds = self.deadline.remaining - self.reserve
        if seconds <= 0 or self.deadline.stopped or self.executions_left() <= 0:
            raise OutOfTime
        return seconds

    def executions_left(self) -> int:
        bound = self.options.max_executions
        if bound is None:
            return 1 << 30
        # Inputs that are never admitted must not make the bound endless.
        return 0 if self.statuses.total() > 50 * bound + 10_000 else bound - self.executions

    def _slice_seconds(self) -> float:
        # Cutting a slice short changes later decisions, which a bounded campaign must repeat.
        left = self.seconds_left()
        return left if self.options.max_executions else min(left, SLICE_SECONDS)

    def search(
        self,
        mode: Literal["guided", "random", "focused"],
        work: int,
        seeds: Sequence[Input] = (),
        watch: Any = None,
        near: int | None = None,
    ) -> Batch:
        self._restore_seeds()
        executions = min(self.executions_left(), self._safe_slice)
        if bound := self.options.max_executions:
            executions = min(executions, max(1, bound // SLICES_IN_A_BOUND))
        tokens = list(self.symbolic.tokens)[self._tokens_sent :]
        self._tokens_sent = len(self.symbolic.tokens)
        request = Search(
            work=work,
            executions=executions,
            seconds=self._slice_seconds(),
            mode=mode,
            seeds=list(seeds),
            near=near,
            tokens=tokens,
            watch=watch,
        )
        self._safe_slice = min(self._safe_slice * 2, 1 << 30)
        self.revision += 1
        with self.deadline.phase("generation", unless_nested=True):
            return self._execute(request, "random" if mode == "random" else "mutation")

    def replay(
        self, inputs: Iterable[Input], origin: Origin, watch: Any = None, keep: bool = False
    ) -> Batch:
        self._restore_seeds()
        # However many there are and however slow, they leave most of the time to the search.
        seconds = self.seconds_left() / (1 if self.options.max_executions else 3)
        wanted = list(inputs)[: self.executions_left()]
        if not wanted:
            return Batch()
        self.replays += len(wanted)
        request = Replay(inputs=wanted, origin=origin, seconds=seconds, keep=keep, watch=watch)
        with self.deadline.phase("replay", unless_nested=True):
            return self._execute(request, origin)

    def replay_past_losses(self, inputs: list[Input], origin: Origin) -> list[Input]:
        """An input that ends the worker does not cost the others their turn. Returns those run."""
        fatal: list[Input] = []
        while inputs and len(fatal) < MOST_LOSSES_IN_A_REPLAY:
            runs = self.replay(inputs, origin).runs
            if self.crew.is_ready("probe") or len(runs) != 1 or runs[0].input not in inputs:
                return [*fatal, *inputs[: len(runs)]]
            fatal.append(runs[0].input)
            inputs = [each for each in inputs if each not in fatal]
        return fatal

    def ask(self, request: BaseModel, reply: type[Reply]) -> Reply:
        self.seconds_left()
        self.spend(MESSAGE_COST)
        try:
            worker = self.crew.get("probe")
            return worker.ask(request, reply, self.deadline.remaining, poll=self.deadline.poll)
        except WorkerLost as lost:
            if lost.kind == "late":
                raise OutOfTime from lost
            raise

    def _restore_seeds(self) -> None:
        """A worker that replaces a lost one starts with its predecessor's corpus."""
        self.seconds_left()
        with self.phase("start-up"):
            self.crew.get("probe")
        if self._probe_starts != self.crew.probe_starts:
            self._probe_starts, self._tokens_sent = self.crew.probe_starts, 0
            newest = list(self.corpus.values())[-MOST_RESTORED_SEEDS:]
            self.replay([run.input for run in newest], "replay", keep=True)

    def _execute(self, request: Search | Replay, origin: Origin) -> Batch:
        deadline = self.deadline
        stall, timeouts = deadline.patience, self.statuses["timeout"]
        if timeouts or self.executions > 50:
            stall = min(stall, max(0.7 if timeouts else 3.0, 30 * self._usual_seconds))
        self.crew.patience = stall
        worker = self.crew.get("probe")
        started = time.monotonic()
        try:
            batch = worker.ask(request, Batch, deadline.remaining, stall=stall, poll=deadline.poll)
        except WorkerLost as lost:
            if lost.kind == "late":
                raise OutOfTime from lost
            # Short slices, so that the evidence between two crashes still arrives.
            self._safe_slice = 1
            self.coverage.has_lost_executions = True
            batch = Batch(statuses={lost.kind: 1}, work=LOST_WORKER_COST)
            sent = request.inputs if isinstance(request, Replay) else []
            if running := lost.running or (sent[0] if len(sent) == 1 else None):
                batch.runs = [
                    Run(input=running, origin=origin, status=lost.kind, detail=lost.detail)
                ]
            else:
                self.unexplained.setdefault(lost.kind, lost.detail)
                self.changed()
        seconds = time.monotonic() - started
        if seconds > request.seconds:
            # The clock cut it short, so the count missed something: a test that sleeps, say.
            batch.work = max(batch.work, int(seconds * 1e6))
        if batch.statuses and "timeout" not in batch.statuses:
            latest = seconds / sum(batch.statuses.values())
            self._usual_seconds = max(latest, 0.8 * self._usual_seconds)
        self._absorb(batch)
        if batch.worn_out:
            self.crew.release(worker)
        return batch

    def _absorb(self, batch: Batch) -> None:
        self.spend(batch.work + MESSAGE_COST)
        self.statuses.update(batch.statuses)
        self.oversized += batch.oversized
        if batch.began and self.first_execution is None:
            self.first_execution = self.deadline.elapsed(batch.began)
        self.learn(batch)

    def learn(self, batch: Batch) -> None:
        """Take in a batch's evidence. A worker tells of a function or a file only once."""
        covered = self.coverage.absorb(batch)
        self.added += (f"edge: {name_of(edge)}" for edge in covered)
        self.witnesses.add_edges(covered)
        if covered or batch.functions:
            self.changed()
        for run in batch.runs:
            if run.novel and run.input.id not in self.corpus:
                self.progress += 1
                self.revision += 1
                if run.input.example is None:
                    self.leads.append(run)
                    if run.status != "discarded":
                        self.corpus[run.input.id] = run
            if run.status not in ("passed", "discarded"):
                self.troubles.append(run)

    def close(self) -> None:
        self.crew.close()
        self.symbolic.close()
