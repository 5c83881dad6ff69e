"""One property's campaign, as the command line and the language server drive it."""

import contextlib
import time
import traceback
from collections.abc import Callable, Iterator
from threading import Event
from typing import Self

from edgewise.campaign.archive import Archive
from edgewise.campaign.bench import Bench
from edgewise.campaign.challenges.queue import ChallengeQueue
from edgewise.campaign.crew import Crew, NotReady
from edgewise.campaign.deadline import Deadline, OutOfTime
from edgewise.campaign.edge_report import describe_edges, describe_scope
from edgewise.campaign.edge_search import EdgeQueue
from edgewise.campaign.options import Options
from edgewise.campaign.paths import Paths
from edgewise.campaign.report import (
    DecisionTrace,
    Ending,
    Incident,
    Progress,
    Replayed,
    Report,
    Witness,
)
from edgewise.campaign.resuming.memory import Memory
from edgewise.campaign.scheduler import Lane, Scheduler
from edgewise.campaign.triage import Triage
from edgewise.campaign.verdict import describe_incidents, describe_limits, judge
from edgewise.campaign.violations import UnrestrictedQueue, ViolationQueue
from edgewise.campaign.witnesses import Witnesses
from edgewise.errors import UserError
from edgewise.evidence.coverage import name_of
from edgewise.evidence.records import StoredWitness
from edgewise.runtimes.protocol import Opened
from edgewise.runtimes.runtime import Runtime
from edgewise.runtimes.worker import ToolError

PROGRESS_SECONDS = 0.2
REPLAY_SECONDS = 60.0
PLATEAU_WORK = 4_000_000
HOPELESS_AFTER = 500
"""Executions, if every one was blocked, skipped or in error."""


class Campaign:
    def __init__(self, runtime: Runtime, property_id: str, options: Options) -> None:
        project = runtime.project
        self._property = property_id
        self._options = options
        archive = self._archive = Archive(project.root)
        self._deadline = Deadline()
        crew = Crew(runtime, property_id, options.seed, self._deadline)
        bench = self.bench = Bench(crew, self._deadline, options)
        self._witnesses = bench.witnesses = Witnesses(bench, archive, property_id, project.cover)
        self._may_save = not project.buffers
        self._triage = Triage(bench, self._may_save)
        self._paths = Paths(bench)
        self._edges = EdgeQueue(bench, self._paths)
        self.challenges = ChallengeQueue(bench)
        lanes = [
            Lane("unrestricted", "violation", UnrestrictedQueue(bench)),
            Lane("edge", "edge", self._edges),
            Lane("violation", "violation", ViolationQueue(bench, self._paths)),
            Lane("hypothesis", "hypothesis", self.challenges),
        ]
        self.scheduler = Scheduler(
            bench, [each for each in lanes if each.name in bench.policy.shares]
        )
        self._memory = Memory(
            archive, property_id, bench, self._triage, self.scheduler, self._edges, self.challenges
        )
        self._startup_seconds: float | None = None
        self._first_edges: list[str] | None = None
        self._refusal: Opened | None = None
        self._ended: Ending | None = None
        self._last_progress = (0.0, (-1, False))

    def run(
        self,
        budget: float,
        on_progress: Callable[[Progress], None] | None = None,
        *,
        started: float | None = None,
        stop: Event | None = None,
    ) -> Report:
        """Search until the budget is spent. Call it again to resume."""
        deadline = self._deadline
        deadline.start(budget, started, stop, on_progress and (lambda: self._tell(on_progress)))
        deadline.phases["start-up"] += budget - deadline.remaining
        self._ended = self._refusal = None
        try:
            with contextlib.suppress(OutOfTime):
                found = len(self._triage.counterexamples)
                self._start()
                self._ended = self._search(found)
            self._ended = self._ended or self._cause_of_ending()
            with contextlib.suppress(OutOfTime):
                self._finish()
        except NotReady as refusal:
            self._refusal = refusal.opened
        except ToolError as error:
            self._refusal = Opened(status="tool-error", message=f"Edgewise failed: {error}")
        except UserError:
            raise
        except Exception:
            self._refusal = Opened(
                status="tool-error", message=f"Edgewise failed: {traceback.format_exc()}"
            )
        deadline.pause()
        report = self.report()
        self._memory.save((report, self.decisions()))
        report.storage_problem = self._archive.problem
        return report

    def _start(self) -> None:
        bench = self.bench
        if self._startup_seconds is None:
            with bench.phase("start-up"):
                self._memory.choose_sequence()
                bench.crew.get("probe")
            self._startup_seconds = self._deadline.elapsed()
            bench.crew.start_seconds = self._startup_seconds / 2
            bench.coverage.sources.update(bench.opened.sources)
        self._reserve_time()
        self._memory.resume()
        self._deadline.tick()
        self._triage.look_into_troubles()
        if not (self._options.exit_first and self._triage.counterexamples):
            self._memory.retry_troubles()

    def _search(self, found: int) -> Ending | None:
        bench, options = self.bench, self._options
        began = last_gain = bench.work
        self.scheduler.resume()
        while True:
            self._triage.look_into_troubles()
            if options.exit_first and len(self._triage.counterexamples) > found:
                return "first-failure"
            if self._memory.known.waiting:
                self._memory.known.run_some()
                continue
            if options.stop_at_plateau and bench.work - last_gain > max(
                PLATEAU_WORK, last_gain - began
            ):
                return "plateau"
            hopeless = not (bench.executions or bench.statuses["discarded"])
            if hopeless and bench.statuses.total() > HOPELESS_AFTER:
                return "plateau"
            self._reserve_time()
            bench.seconds_left()
            added = len(bench.added)
            self.scheduler.step()
            if self._first_edges is None:
                self._first_edges = [name_of(edge) for edge in bench.coverage.uncovered()]
            if len(bench.added) > added:
                last_gain = bench.work
            self._deadline.tick()
            self._memory.checkpoint()

    def _reserve_time(self) -> None:
        """Enough to confirm a late failure and to shrink it a little."""
        bench, deadline = self.bench, self._deadline
        bench.reserve = min(bench.crew.start_seconds + 0.25, 0.2 * deadline.budget)
        if self._triage.suspected_hang:
            bench.reserve += deadline.patience

    def _cause_of_ending(self) -> Ending:
        if self._deadline.stopped:
            return "stopped"
        return "executions" if self.bench.executions_left() <= 0 else "deadline"

    def _finish(self) -> None:
        if self._ended in ("stopped", "first-failure") or self._startup_seconds is None:
            return
        self._triage.look_into_troubles()
        self._triage.repeat_hang()
        with self.bench.phase("shrinking"):
            self._witnesses.shrink_hard_won()

    def _tell(self, on_progress: Callable[[Progress], None]) -> None:
        bench, now = self.bench, time.monotonic()
        found = len(self._triage.counterexamples)
        news = found, bool(bench.statuses)
        if now < self._last_progress[0] + PROGRESS_SECONDS and news == self._last_progress[1]:
            return
        self._last_progress = now, news
        coverage = bench.coverage
        on_progress(
            Progress(
                property=self._property,
                activity=self._deadline.activity,
                seconds=self._deadline.budget - self._deadline.remaining,
                budget=self._deadline.budget,
                executions=bench.executions,
                covered=len(coverage.first_runs),
                edges=len(coverage.edges),
                counterexamples=found,
                revision=bench.shown_revision,
            )
        )

    def report(self) -> Report:
        bench, triage = self.bench, self._triage
        untried = len(self._memory.known.waiting)
        verdict, message = judge(bench, triage, self._refusal, untried)
        seconds = self._deadline.elapsed()
        evidence, scope = describe_scope(bench)
        return Report(
            property=self._property,
            verdict=verdict,
            message=message,
            ended=self._ended,
            location=bench.opened.location,
            executions=bench.executions,
            statuses=dict(bench.statuses),
            untried=untried,
            untried_troubles=len(self._memory.untried_troubles()),
            seconds=seconds,
            startup_seconds=bench.first_execution or self._startup_seconds or seconds,
            seed=self._options.seed,
            witnesses=[witness.model_copy() for witness in self._witnesses.all()],
            definition_errors=list(triage.definition_errors.values()),
            incidents=describe_incidents(bench, triage),
            evidence="stale" if self._refusal and self._refusal.status == "stale" else evidence,
            runtime=bench.opened.runtime,
            domain=bench.opened.domain,
            scope=scope,
            edges=describe_edges(bench, self._paths, self._edges.attempts),
            hypotheses=self._memory.hypotheses(),
            models=list(self._paths.models.values()),
            notes=[*describe_limits(bench, self._paths), *self.challenges.notes()],
            storage_problem=self._archive.problem,
            faults=list(bench.faults),
            phases=dict(self._deadline.phases),
            sources={**bench.opened.sources, **bench.coverage.sources},
        )

    def decisions(self) -> DecisionTrace:
        return DecisionTrace(
            policy=self._options.policy,
            seed=self._options.seed,
            first_edges=self._first_edges or [],
            steps=self.scheduler.steps,
            targets=self.scheduler.records(),
            left=[target.key for target in self.scheduler.left()],
            candidates=self.challenges.candidates(),
        )

    def prefer_edge(self, edge_id: int) -> None:
        self.scheduler.prefer(self._edges.target_key(edge_id))

    def prefer_hypothesis(self, hypothesis_id: str) -> None:
        self.scheduler.prefer(self.challenges.target_key(hypothesis_id))

    def replay(self, witness_id: str, narrate: bool = True) -> Replayed:
        with self._working_on(witness_id, REPLAY_SECONDS) as record:
            replayed = self._witnesses.replay(record)
            if narrate and replayed.status not in ("timeout", "crash"):
                replayed.narration = self._witnesses.narrate(record.witness)
            return replayed

    def shrink(self, witness_id: str, budget: float) -> Witness:
        with self._working_on(witness_id, budget) as record:
            self._witnesses.shrink(record, 0.7 * budget, self._may_save)
            if not self._witnesses.save(record):
                return record.witness.model_copy(update={"save_note": self._archive.problem})
            return record.witness

    @contextlib.contextmanager
    def _working_on(self, witness_id: str, budget: float) -> Iterator[StoredWitness]:
        record = self._witnesses.records.get(witness_id) or self._archive.store.witness(witness_id)
        campaign_seconds = self._deadline.elapsed()
        self._deadline.start(budget)
        try:
            yield record
        except NotReady as refusal:
            raise UserError(f"{self._property} cannot run. {refusal}") from refusal
        except OutOfTime as late:
            raise UserError(f"{self._property} did not start within {budget:g} s.") from late
        finally:
            self._deadline.pause(campaign_seconds)

    def tear_down(self) -> list[Incident]:
        """End the workers. Returns the last report's incidents, with what teardown adds."""
        self.bench.crew.close()
        return describe_incidents(self.bench, self._triage)

    def close(self) -> None:
        self.bench.close()
        self._archive.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
