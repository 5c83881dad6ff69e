"""A campaign's witnesses: keeping, replaying and shrinking them."""

import contextlib
from collections.abc import Iterable
from typing import Any, Literal

from edgewise.campaign.archive import Archive
from edgewise.campaign.bench import Bench
from edgewise.campaign.crew import CONFIRMATION_GRACE, NotReady
from edgewise.campaign.deadline import OutOfTime
from edgewise.campaign.report import Replayed, Witness
from edgewise.digests import digest
from edgewise.errors import UserError
from edgewise.evidence.coverage import name_of
from edgewise.evidence.records import StoredWitness
from edgewise.phrases import raised
from edgewise.runtimes.protocol import (
    Batch,
    EdgeSite,
    Examine,
    Examined,
    Input,
    Narrate,
    Narration,
    Replay,
    Run,
    Shrink,
    Shrunk,
)
from edgewise.runtimes.worker import ToolError, Worker, WorkerLost

SHRINK_CALLS = 5_000
SIDE_SHRINK_CALLS = 150
"""For the witnesses that are shrunk unasked and are not counterexamples."""
MOST_SIDE_SHRINKS = 24
MOST_NARRATED_STEPS = 200


class Witnesses:
    def __init__(self, bench: Bench, archive: Archive, property_id: str, cover: list[str]) -> None:
        self.records: dict[str, StoredWitness] = {}
        self.of_edge: dict[int, str] = {}
        self.known_ids: dict[str, str] = {}
        """By input, the IDs of stored counterexamples. They keep them when found again."""
        self._bench = bench
        self._archive = archive
        self._property = property_id
        self._cover = cover

    def all(self) -> list[Witness]:
        order = ["counterexample", "refutation", "edge"]
        witnesses = (record.witness for record in self.records.values())
        return sorted(witnesses, key=lambda witness: order.index(witness.kind))

    def add(
        self,
        kind: Literal["counterexample", "edge", "refutation"],
        run: Run,
        about: str,
        **facts: Any,
    ) -> StoredWitness:
        identity = digest(self._property, kind, run.input.id, about)[:8]
        witness = Witness(
            id=self.known_ids.get(run.input.id, identity) if kind == "counterexample" else identity,
            kind=kind,
            origin=run.origin,
            arguments=run.source,
            shown=run.shown,
            found_after=self._bench.deadline.elapsed(run.at),
            input=run.input,
            about=about,
            **facts,
        )
        record = StoredWitness(property=self._property, witness=witness, cover=self._cover)
        self._bench.changed()
        return self.records.setdefault(witness.id, record)

    def add_edges(self, edges: Iterable[EdgeSite]) -> None:
        coverage = self._bench.coverage
        for edge in edges:
            if run := coverage.first_runs.get(edge.id):
                record = self.add("edge", run, name_of(edge), edge=edge.id)
                record.sources = {edge.path: coverage.sources.get(edge.path, "")}
                self.of_edge[edge.id] = record.witness.id

    def save(self, *records: StoredWitness) -> bool:
        return self._archive.save("witnesses", lambda store: store.save_witnesses(records))

    def withdraw(self, witness: Witness) -> None:
        """It did not repeat after all. One that an earlier campaign confirmed stays stored."""
        del self.records[witness.id]
        if witness.id not in self.known_ids.values():
            self._archive.save("witnesses", lambda store: store.drop_witness(witness.id))

    def add_refutation(self, run: Run, hypothesis_id: str, about: str, watch: Any) -> str:
        record = self.add("refutation", run, about, hypothesis=hypothesis_id)
        record.watch = watch
        self.save(record)
        return record.witness.id

    def examine(
        self, worker: Worker, examined: Input, save: bool = False, seconds: float | None = None
    ) -> Examined:
        deadline = self._bench.deadline
        seconds = seconds or max(deadline.remaining, 0) + CONFIRMATION_GRACE
        try:
            return worker.ask(
                Examine(input=examined, save=save), Examined, seconds, poll=deadline.poll
            )
        except WorkerLost as lost:
            status: Literal["crash", "timeout"] = "crash" if lost.kind == "crash" else "timeout"
            return Examined(
                run=Run(input=examined, origin="replay", status=status, detail=lost.detail)
            )

    def adopt(self, witness: Witness, examined: Examined) -> None:
        """Take what an uninstrumented run showed as the witness's description."""
        run = examined.run
        witness.input, witness.shown, witness.arguments = run.input, run.shown, run.source
        witness.pin, witness.pin_refusal = examined.pin, examined.pin_refusal
        if witness.kind == "counterexample":
            witness.failure, witness.traceback = run.failure, examined.traceback
            witness.notes = examined.notes
            if examined.saved or examined.save_note:
                witness.saved, witness.save_note = examined.saved, examined.save_note
        self._bench.changed()

    def smaller(
        self,
        worker: Worker,
        original: Input,
        seconds: float,
        calls: int = SHRINK_CALLS,
        **goal: Any,
    ) -> Shrunk:
        """The original, if shrinking fails or there is no time for it."""
        if original.example is None and seconds > 0.01:
            request = Shrink(input=original, seconds=seconds, calls=calls, **goal)
            deadline = self._bench.deadline
            with contextlib.suppress(WorkerLost):
                limit = max(seconds, min(deadline.remaining, seconds + 2))
                return worker.ask(request, Shrunk, limit, poll=deadline.poll)
        return Shrunk(input=original, finished=original.example is not None, work=0)

    def replay(self, record: StoredWitness) -> Replayed:
        witness = record.witness
        shows = (
            witness.kind == "counterexample" or self._still_shows(record, witness.input) is not None
        )
        with self._bench.crew.fresh() as worker:
            examined = self.examine(worker, witness.input)
        run = examined.run
        if witness.kind == "counterexample":
            shows = run.status == "failed" and _is_same_failure(run, witness)
        if shows and run.status in ("passed", "failed"):
            self.adopt(witness, examined)
        return Replayed(
            witness=witness,
            reproduced=shows,
            status=run.status,
            message=_outcome(witness, run, shows),
            output=examined.output,
        )

    def narrate(self, witness: Witness) -> Narration | None:
        """None if the narrated build cannot run it, which takes nothing from the replay."""
        deadline = self._bench.deadline
        request = Narrate(input=witness.input, most_steps=MOST_NARRATED_STEPS)
        with (
            contextlib.suppress(NotReady, OutOfTime, ToolError, WorkerLost),
            self._bench.crew.narrator() as worker,
        ):
            seconds = min(deadline.remaining, deadline.patience)
            return worker.ask(request, Narration, seconds, poll=deadline.poll)
        return None

    def shrink(self, record: StoredWitness, seconds: float, save: bool) -> None:
        witness, crew = record.witness, self._bench.crew
        if witness.kind != "counterexample":
            self._shrink_in_probe_build(record, seconds, SHRINK_CALLS)
            self.replay(record)
            return
        with crew.fresh() as worker:
            shrunk = self.smaller(worker, witness.input, seconds)
        with crew.fresh() as worker:
            examined = self.examine(worker, shrunk.input, save)
        if examined.run.status == "failed" and _is_same_failure(examined.run, witness):
            witness.shrunk = shrunk.finished
            self.adopt(witness, examined)

    def shrink_hard_won(self) -> None:
        """Spend time that is left over on refutations, and on the edges that took longest."""
        deadline = self._bench.deadline
        waiting = [each for each in self.records.values() if each.witness.kind != "counterexample"]
        waiting.reverse()
        waiting.sort(
            key=lambda each: (each.witness.kind == "edge", each.witness.origin != "solver")
        )
        for record in waiting[:MOST_SIDE_SHRINKS]:
            if deadline.remaining < 0.15 or deadline.stopped:
                raise OutOfTime
            if not record.witness.shrunk:
                self._shrink_in_probe_build(record, deadline.remaining / 3, SIDE_SHRINK_CALLS)

    def _shrink_in_probe_build(self, record: StoredWitness, seconds: float, calls: int) -> None:
        witness = record.witness
        worker = self._probe_worker(record)
        shrunk = self.smaller(
            worker, witness.input, seconds, calls, probe=witness.edge, watch=record.watch
        )
        if shrunk.input == witness.input:
            witness.shrunk = shrunk.finished
        elif run := self._still_shows(record, shrunk.input):
            witness.input, witness.shown, witness.arguments = run.input, run.shown, run.source
            witness.shrunk, witness.pin, witness.pin_refusal = shrunk.finished, None, None
            self._bench.changed()

    def _probe_worker(self, record: StoredWitness) -> Worker:
        crew = self._bench.crew
        worker = crew.get("probe")
        for path, then in record.sources.items():
            if crew.opened.sources.get(path, then) != then:
                raise UserError(
                    f"{path} has changed since this witness was found. Run a new campaign."
                )
        return worker

    def _still_shows(self, record: StoredWitness, candidate: Input) -> Run | None:
        bench = self._bench
        request = Replay(
            inputs=[candidate], origin="shrink", seconds=1, keep=True, watch=record.watch
        )
        try:
            seconds = max(bench.deadline.remaining, 0) + CONFIRMATION_GRACE
            batch = self._probe_worker(record).ask(
                request, Batch, seconds, poll=bench.deadline.poll
            )
        except WorkerLost:
            return None
        bench.learn(
            batch.model_copy(update={"counts": dict.fromkeys(bench.coverage.unseen(batch), 1)})
        )
        for run in batch.runs:
            if run.status in ("passed", "failed") and (
                run.flagged or record.witness.edge in run.probes
            ):
                return run
        return None


def _is_same_failure(run: Run, witness: Witness) -> bool:
    """By its exception alone, since an edit moves the line that it is raised from."""
    return bool(
        run.failure and witness.failure and run.failure.exception == witness.failure.exception
    )


def _outcome(witness: Witness, run: Run, shows: bool) -> str:
    if run.failure:
        lead = "fails with" if run.status == "failed" else "is a definition error,"
        happened = f"{lead} {raised(run.failure)}"
    else:
        happened = {"passed": "passes", "discarded": "is discarded"}.get(
            run.status, f"ends as {run.status}: {run.detail}"
        )
    if witness.kind == "counterexample":
        return f"It still {happened}" if shows else f"It now {happened}"
    verb = "takes the edge" if witness.kind == "edge" else "refutes the hypothesis"
    return f"It {'still' if shows else 'no longer'} {verb}, and the test {happened}"
