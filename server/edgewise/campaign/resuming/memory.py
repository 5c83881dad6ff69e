"""What a campaign takes over from earlier ones, and what it leaves for later ones."""

import time
from collections import Counter
from collections.abc import Iterable

from edgewise.campaign.archive import Archive
from edgewise.campaign.bench import Bench
from edgewise.campaign.challenges.queue import ChallengeQueue
from edgewise.campaign.edge_search import Attempts, EdgeQueue
from edgewise.campaign.report import DecisionTrace, Hypothesis, Report
from edgewise.campaign.resuming.carried import with_earlier
from edgewise.campaign.resuming.known_inputs import KnownInputs
from edgewise.campaign.scheduler import Scheduler
from edgewise.campaign.triage import Triage
from edgewise.digests import digest
from edgewise.evidence.records import (
    EdgeAttempts,
    Findings,
    StoredAnswers,
    StoredSearch,
    stored_size,
)
from edgewise.evidence.store import Store
from edgewise.runtimes.protocol import Input

MOST_SEEDS = 400
MOST_SEED_BYTES = 2 << 20
MOST_TROUBLES = 6
MOST_TARGETS = 2000
CHECKPOINT_SECONDS = 5.0
SEQUENCE_STRIDE = 7_368_787_001
"""Between the seeds of one campaign and the next."""


class Memory:
    def __init__(
        self,
        archive: Archive,
        property_id: str,
        bench: Bench,
        triage: Triage,
        scheduler: Scheduler,
        edges: EdgeQueue,
        challenges: ChallengeQueue,
    ) -> None:
        self.known = KnownInputs(bench)
        self._archive = archive
        self._property = property_id
        self._bench = bench
        self._triage = triage
        self._scheduler = scheduler
        self._edges = edges
        self._challenges = challenges
        self._stored = StoredSearch()
        self._findings: Findings | None = None
        """Of an earlier campaign on the same code."""
        self._version: str | None = None
        """Of the code, once this campaign has caught up with the stored evidence."""
        self._tried = self.known.tried
        self._saved_at = time.monotonic()

    def choose_sequence(self) -> None:
        """Before any worker is opened: go on to random inputs that have not been tried."""
        bench, archive, name = self._bench, self._archive, self._property
        if not bench.options.fresh:
            self._stored = archive.read(lambda store: store.search(name)) or self._stored
            bench.symbolic.load = lambda: (
                archive.read(lambda store: store.answers(name)) or StoredAnswers()
            )
        bench.crew.seed = bench.options.seed + SEQUENCE_STRIDE * self._stored.campaigns

    def resume(self) -> None:
        """Run the examples and stored inputs on the present code, and take up what still holds."""
        if self._version:
            return
        bench, name = self._bench, self._property
        opened = bench.opened
        self.known.add((Input(example=index) for index in range(opened.examples)), "example")
        version = digest(opened.runtime, bench.options.policy, str(sorted(opened.sources.items())))
        if not bench.options.fresh:
            earlier = (
                self._archive.read(lambda store: store.counterexamples(name, MOST_SEEDS)) or []
            )
            bench.witnesses.known_ids = {each.input.id: each.id for each in reversed(earlier)}
            failures = [*(each.input for each in earlier), *opened.stored]
            self.known.add((each for each in failures if each.example is None), "stored")
        self.known.run_some()
        if not bench.options.fresh:
            self._replay(self._stored.seeds)
            findings = self._archive.read(lambda store: store.findings(name, version))
            # Files that are loaded only once the check runs are not part of the version.
            sources = bench.coverage.sources
            if findings and all(sources.get(p, was) == was for p, was in findings.sources.items()):
                self._take_up(findings)
        self._version = version

    def retry_troubles(self) -> None:
        """A crash that one run reported must not be missed by the next."""
        for each in self._stored.troubles:
            self._replay([each])

    def untried_troubles(self) -> list[Input]:
        return _without(self._stored.troubles, self._tried)

    def _replay(self, inputs: Iterable[Input]) -> None:
        wanted = [each for each in dict.fromkeys(inputs) if each.example is None]
        self._tried.update(self._bench.replay_past_losses(_without(wanted, self._tried), "stored"))

    def _take_up(self, findings: Findings) -> None:
        self._scheduler.earlier = {each.key: each for each in findings.targets}
        for edge, tried in findings.edges.items():
            attempts = Attempts(**{**vars(tried), "answers": Counter(tried.answers)})
            self._edges.attempts.setdefault(edge, attempts)
        witnesses = self._bench.witnesses
        stored = self._archive.read(
            lambda store: store.witnesses(self._property, "refutation", MOST_SEEDS)
        )
        refutations = {each.witness.id: each for each in stored or ()}
        findings.hypotheses = [
            each for each in findings.hypotheses if refutations.keys() >= {*each.contradictions}
        ]
        for name in (name for each in findings.hypotheses for name in each.contradictions):
            witnesses.records.setdefault(name, refutations[name])
        self._findings = findings
        self._bench.changed()

    def hypotheses(self) -> list[Hypothesis]:
        earlier = self._findings.hypotheses if self._findings else []
        known = self._bench.witnesses.known_ids.values()
        if any(each.id not in known for each in self._triage.counterexamples.values()):
            # They have not been tried on it, and none may be shown beside an input that breaks it.
            earlier = [each for each in earlier if each.status == "refuted"]
        return with_earlier(self._challenges.hypotheses(), earlier, self._challenges.candidates)

    def checkpoint(self) -> None:
        if time.monotonic() > self._saved_at + CHECKPOINT_SECONDS:
            self.save()

    def save(self, last: tuple[Report, DecisionTrace] | None = None) -> None:
        witnesses = self._bench.witnesses

        def write(store: Store) -> None:
            store.save_witnesses(witnesses.records.values())
            if self._bench.statuses:
                self._write_search(store)
            if last:
                store.save_report(*last)

        if self._archive.save("results", write):
            self._bench.symbolic.unsaved.clear()
            self._archive.forget_failure("witnesses")
        else:
            witnesses.save(*witnesses.records.values())  # There may be room for these alone.
        self._saved_at = time.monotonic()

    def _write_search(self, store: Store) -> None:
        """Added to what is stored now, which another process may have changed."""
        bench, triage, name = self._bench, self._triage, self._property
        stored = store.search(name)
        failing = [triage.unconfirmed, *bench.troubles]
        inputs = [run.input for run in failing if run and run.status == "failed"]
        inputs += (each.input for each in bench.witnesses.all() if each.kind != "counterexample")
        inputs += (run.input for run in bench.corpus.values())
        # What shows nothing new on edited code may do so again when the edit is finished.
        inputs += _without(stored.seeds, self._tried if self._findings else set())
        troubles = [*triage.troublesome, *_without(stored.troubles, self._tried)]
        search = StoredSearch(
            campaigns=max(stored.campaigns, self._stored.campaigns + 1),
            seeds=_fitting(inputs, MOST_SEEDS),
            troubles=_fitting(troubles, MOST_TROUBLES),
        )
        store.save_search(name, search)
        if bench.symbolic.unsaved:
            store.save_answers(name, bench.symbolic.added_to(store.answers(name)))
        if self._version:
            store.save_findings(name, self._version, self._present_findings())

    def _present_findings(self) -> Findings:
        scheduler = self._scheduler
        targets = scheduler.earlier | {each.key: each for each in scheduler.attempted()}
        earlier_sources = self._findings.sources if self._findings else {}
        return Findings(
            sources=earlier_sources | self._bench.coverage.sources,
            targets=list(targets.values())[-MOST_TARGETS:],
            edges={
                edge: EdgeAttempts.model_validate(attempts, from_attributes=True)
                for edge, attempts in self._edges.attempts.items()
            },
            hypotheses=self.hypotheses(),
        )


def _without(inputs: list[Input], unwanted: set[Input]) -> list[Input]:
    return [each for each in inputs if each not in unwanted]


def _fitting(inputs: Iterable[Input], most: int) -> list[Input]:
    kept, room = [], MOST_SEED_BYTES
    for each in dict.fromkeys(inputs):
        if each.example is None and stored_size(each) <= room:
            kept.append(each)
            room -= stored_size(each)
    return kept[:most]
