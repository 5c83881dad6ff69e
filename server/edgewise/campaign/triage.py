"""Looking into executions that went wrong. Nothing is blamed on the user until it repeats."""

import contextlib
from collections import Counter

from edgewise.campaign.bench import Bench
from edgewise.campaign.crew import CONFIRMATION_GRACE
from edgewise.campaign.deadline import OutOfTime
from edgewise.campaign.report import DefinitionError, Incident, Witness
from edgewise.phrases import raised
from edgewise.runtimes.protocol import Examined, Failure, Input, Run, Show, Shown
from edgewise.runtimes.worker import ToolError, Worker, WorkerLost

MOST_TRIES = 3
"""To confirm one kind of failure."""
MOST_FAILURES = 12
SHRINK_SECONDS = 5.0
_ONLY_ONCE = (
    "during the search, but not again in a fresh process. "
    "The test depends on earlier executions, time or chance."
)
_ONLY_ALONE = "alone, but not after the earlier tests of its file."


class Triage:
    def __init__(self, bench: Bench, may_save: bool) -> None:
        self.definition_errors: dict[str, DefinitionError] = {}
        self.incidents: dict[str, Incident] = {}
        self.counterexamples: dict[str, Witness] = {}
        self.skip_reason = ""
        self.unconfirmed: Run | None = None
        """A failure that there was no time to confirm."""
        self.suspected_hang: Run | None = None
        self.maybe_blocked: list[Run] = []
        """Failures that a side effect blocked in set-up may explain, as long as nothing passes."""
        self.troublesome: list[Input] = []
        """An input for each definition error, crash and hang."""
        self._bench = bench
        self._witnesses = bench.witnesses
        self._may_save = may_save
        self._tries: Counter[str] = Counter()
        self._fail_only_alone: set[Input] = set()

    def look_into_troubles(self) -> None:
        bench = self._bench
        if bench.statuses["passed"]:
            bench.troubles += self.maybe_blocked
            self.maybe_blocked.clear()
        while bench.troubles and not (bench.options.exit_first and self.counterexamples):
            run = bench.troubles.pop(0)
            if run.failure and bench.opened.blocks and not bench.statuses["passed"]:
                self.maybe_blocked.append(run)
            elif run.failure:
                self._failure(run, f"{run.status} {run.failure.key}")
            elif run.status == "skipped":
                self.skip_reason = self.skip_reason or run.detail
            else:
                self._incident(run)

    def _failure(self, run: Run, key: str) -> None:
        known = len(self.counterexamples) + len(self.definition_errors)
        if self._tries[key] >= MOST_TRIES or known >= MOST_FAILURES:
            return
        self._tries[key] += 1
        earlier, self.unconfirmed = self.unconfirmed, run
        if self._confirm(run):
            self._tries[key] = MOST_TRIES
            self.incidents.pop(key, None)
        elif run.failure and not run.failure.overflow:
            how = _ONLY_ALONE if run.input in self._fail_only_alone else _ONLY_ONCE
            detail = f"It raised {run.failure.exception} {how}"
            flaky = Incident(kind="flaky", arguments=run.shown, detail=detail, count=0)
            self.incidents.setdefault(key, flaky).count += 1
            self._bench.changed()
        self.unconfirmed = earlier

    def _confirm(self, run: Run) -> bool:
        bench = self._bench
        with bench.phase("confirming"), bench.crew.fresh() as worker:
            # With no time to shrink it and start another process, this is the only chance to save.
            hurried = bench.deadline.remaining < 2 * bench.crew.start_seconds + 0.2
            first = self._examine(worker, run.input, save=hurried)
            if first.run.status in ("blocked", "crash", "timeout"):
                self._incident(first.run.model_copy(update={"shown": run.shown}))
                return True
            return self._pursue(worker, run, first)

    def _examine(self, worker: Worker, examined: Input, save: bool) -> Examined:
        """Raises OutOfTime if it was the campaign, not the test, that took too long."""
        deadline = self._bench.deadline
        left = max(deadline.remaining, 0) + CONFIRMATION_GRACE
        # It runs the input twice: from its choices, and from its source.
        seconds = min(left, 2 * deadline.patience + 1)
        result = self._witnesses.examine(worker, examined, save and self._may_save, seconds)
        if result.run.status == "timeout" and seconds == left:
            raise OutOfTime
        return result

    def _pursue(self, worker: Worker, run: Run, first: Examined) -> bool:
        """Shrink what the first uninstrumented run showed. False if it showed no failure."""
        failure = first.run.failure
        if failure is None:
            return False
        self.unconfirmed = None
        if first.run.status == "failed":
            return failure.key in self.counterexamples or self._shrink_counterexample(
                worker, run, first, failure
            )
        if failure.key not in self.definition_errors:
            self._define_error(first.run)
            self.troublesome.append(run.input)
            shrunk = self._witnesses.smaller(worker, run.input, self._shrink_seconds())
            if (
                worker.alive
                and (last := self._examine(worker, shrunk.input, save=False).run).failure
            ):
                self._define_error(last, failure.key)
        return True

    def _shrink_counterexample(
        self, worker: Worker, run: Run, first: Examined, failure: Failure
    ) -> bool:
        bench = self._bench
        record = self._witnesses.add("counterexample", run, failure.exception)
        witness = self.counterexamples[failure.key] = record.witness
        cause = (
            "the campaign has not got that far"
            if self._may_save
            else "it was found in unsaved text"
        )
        witness.save_note = f"Not saved for the test runner: {cause}."
        self._witnesses.adopt(witness, first)
        self._witnesses.save(record)
        bench.progress += 1
        bench.added.append(f"counterexample: {failure.key}")
        bench.deadline.tick()
        bench.crew.prepare("plain")
        with bench.phase("shrinking"):
            shrunk = self._witnesses.smaller(worker, run.input, self._shrink_seconds())
        bench.crew.release(worker)
        # Shrinking ran many inputs in one process, so its result needs a fresh one too.
        for candidate in dict.fromkeys([shrunk.input, run.input]):
            with bench.crew.fresh() as fresh:
                last = self._examine(fresh, candidate, save=True)
            again = last.run.failure if last.run.status == "failed" else None
            if not again or again.key != failure.key:
                continue
            if self._passes_after_earlier_tests(candidate):
                self._fail_only_alone.add(run.input)
            else:
                witness.shrunk = shrunk.finished and candidate == shrunk.input
                self._witnesses.adopt(witness, last)
                self._witnesses.save(record)
                return True
        del self.counterexamples[failure.key]
        self._witnesses.withdraw(witness)
        return False

    def _passes_after_earlier_tests(self, candidate: Input) -> bool:
        """They may set up what it needs. In doubt, the failure stands."""
        with (
            contextlib.suppress(OutOfTime, ToolError, WorkerLost),
            self._bench.phase("confirming"),
            self._bench.crew.after_earlier_tests() as worker,
        ):
            if worker:
                status = self._examine(worker, candidate, save=False).run.status
                return status in ("passed", "discarded")
        return False

    def _shrink_seconds(self) -> float:
        bench = self._bench
        seconds = bench.deadline.remaining - 1.5 * bench.crew.start_seconds - 0.1
        return (
            seconds
            if bench.options.exit_first
            else min(seconds * 0.7, max(SHRINK_SECONDS, seconds / 4))
        )

    def _define_error(self, run: Run, key: str | None = None) -> None:
        failure = run.failure
        assert failure is not None
        message = raised(failure)
        if failure.frames:
            message = f"A generator or precondition raised {message}"
        elif failure.exception == "BadReturn":
            message = failure.message[:1].upper() + failure.message[1:]
        error = DefinitionError(message=message, arguments=run.shown, failure=failure)
        self.definition_errors[key or failure.key] = error
        self._bench.changed()

    def _incident(self, run: Run) -> None:
        assert run.status in ("timeout", "crash", "blocked")
        bench = self._bench
        bench.changed()
        # A crash that does not repeat may hide one that does.
        self._tries[run.status] += 1
        known = self.incidents.get(run.status)
        may_hide = run.status == "crash" and self._tries["crash"] <= MOST_TRIES
        if known and (known.repeatable or not may_hide):
            return
        incident = self.incidents[run.status] = Incident(
            kind=run.status, arguments=run.shown or None, detail=run.detail
        )
        if run.status != "blocked":
            self.troublesome.append(run.input)
        if run.status == "timeout":
            self.suspected_hang = run
        if not run.shown:
            try:
                incident.arguments = bench.ask(Show(input=run.input), Shown).text
            except (WorkerLost, OutOfTime):
                incident.arguments = None
        if run.status == "crash":
            self._repeat(run, incident, bench.deadline.patience)

    def repeat_hang(self) -> None:
        """Left to the end, because it may take the whole of a campaign's patience."""
        run, self.suspected_hang = self.suspected_hang, None
        deadline = self._bench.deadline
        seconds = min(deadline.patience, deadline.remaining - self._bench.crew.start_seconds)
        if run and seconds > deadline.patience / 2:
            self._repeat(run, self.incidents["timeout"], seconds)

    def _repeat(self, run: Run, incident: Incident, seconds: float) -> None:
        with self._bench.phase("confirming"), self._bench.crew.fresh() as worker:
            again = self._witnesses.examine(worker, run.input, seconds=seconds)
            incident.repeatable = again.run.status == run.status
            self._pursue(worker, run, again)
        self._bench.changed()
