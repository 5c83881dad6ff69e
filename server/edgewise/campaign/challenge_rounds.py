"""Rounds of observation, and what becomes of a formula that a watched run breaks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any

from edgewise.inference.ledger import MAX_SUBJECTS, Ledger, Site
from edgewise.inference.messages import Finding, Survey, SurveyRequest, Watch, Watched
from edgewise.inference.records import Record
from edgewise.runtimes.protocol import Batch, Input, Run

if TYPE_CHECKING:
    from edgewise.campaign.bench import Bench

_LEAST_ROUND_WORK, _MOST_ROUND_WORK = 6_000, 25_000
_SAMPLES_IN_ROUND = 80
_EAGER_ROUNDS = 3
"""After a survey every round samples rows. Later only some do, for the points still short."""
_SAMPLING_PERIOD = 6
_MOST_REPLAYS, _SAMPLES_IN_REPLAY = 48, 16


class Observer:
    def __init__(self, bench: Bench, ledger: Ledger) -> None:
        self.work = 0
        """Spent on observation and inference."""
        self._bench = bench
        self._ledger = ledger
        self._surveyed = 0
        self._rounds = 0
        self._rounds_since_survey = 0
        self._pioneers: list[Run] = []
        """The runs that first took some edge or broke some formula."""
        self._probes: set[int] = set()
        self._corpus_read = 0
        self._replayed = 0
        self._work_on: Counter[str] = Counter()
        self._sampled_pioneers = 0
        self._unconfirmed: list[tuple[Record, Finding, bool]] = []

    @property
    def needs_survey(self) -> bool:
        """Each survey waits longer for the next, since functions are reached one by one."""
        fresh = len(self._bench.coverage.functions) - self._surveyed
        patient = self._surveyed and self._rounds_since_survey < min(self._rounds / 2, 8)
        return fresh > 0 and not patient and len(self._ledger.subjects) < MAX_SUBJECTS

    @property
    def _round_work(self) -> int:
        """Early rounds are short, so that the first hypotheses and challenges come soon."""
        return max(_LEAST_ROUND_WORK, min(_MOST_ROUND_WORK, self._bench.work // 100))

    def survey(self) -> str:
        bench, ledger = self._bench, self._ledger
        reached = list(bench.coverage.functions)
        request = SurveyRequest(
            property=bench.opened.location,
            domain=bench.opened.domain,
            reached=reached,
            known=list(ledger.subjects),
            room=MAX_SUBJECTS - len(ledger.subjects),
            focused=bench.policy.focused,
        )
        with bench.phase("inference"):
            survey = bench.ask(request, Survey)
            ledger.add_survey(survey, blind=not bench.policy.observed)
        self._surveyed, self._rounds_since_survey = len(reached), 0
        if survey.subjects:
            self._sampled_pioneers = 0
        self._spend(survey.work)
        return f"{len(survey.subjects)} more functions chosen"

    def round(self) -> str:
        """Watch fresh random inputs or, in turn, the pioneers. Then infer."""
        bench, ledger = self._bench, self._ledger
        self._find_pioneers()
        behind = [r for r in ledger.active() if r.pioneers_checked < ledger.pioneers]
        self._rounds += 1
        self._rounds_since_survey += 1
        with bench.phase("observation"):
            if behind and self._work_on["earlier"] < self._work_on["random"]:
                kind, batch = "earlier", self._replay_pioneers(behind)
            else:
                kind, batch = "random", self._search_randomly()
            self.work += batch.work
            self._work_on[kind] += batch.work
            fallen = self.settle(batch)
        with bench.phase("inference"):
            before = ledger.work
            fitted = ledger.infer(_MOST_ROUND_WORK)
            self._spend(ledger.work - before)
        return (
            f"{sum(batch.statuses.values())} {kind} inputs watched, {len(fallen)} formulas broken, "
            f"{fitted} points fitted, {len(ledger.active())} formulas standing"
        )

    def watch(
        self, records: Iterable[Record], sampled: Iterable[Site] = (), samples: int = 0
    ) -> Any:
        points = self._ledger.watched_points(records, sampled)
        return Watch(purpose="observe", points=points, samples=samples).model_dump(mode="json")

    def refuting_watch(self, record: Record, with_row: bool = False) -> Any:
        """With a row, the points that share the record's place learn from its fall as well."""
        ledger = self._ledger
        sampled = ledger.related(ledger.sites[record.point.key]) if with_row else []
        points = ledger.watched_points([record], sampled)
        return Watch(purpose="refute", points=points, samples=with_row).model_dump(mode="json")

    def settle(self, batch: Batch) -> list[Record]:
        """Take in a watched batch. Returns the records that fell."""
        watched = Watched.model_validate(batch.watched or {})
        shown = set(self._ledger.shown())
        before = self._ledger.work
        self._ledger.absorb(watched)
        self._spend(self._ledger.work - before)
        fallen = []
        for finding in watched.findings:
            for record in map(self._ledger.records.__getitem__, finding.broken):
                if not record.fate:
                    self._ledger.fell(record, "broken, not yet replayed")
                    self._unconfirmed.append((record, finding, record in shown))
                    fallen.append(record)
        # If the deadline strikes here, the rest are replayed when the campaign resumes.
        while self._unconfirmed:
            self._confirm(*self._unconfirmed[0])
            del self._unconfirmed[0]
        return fallen

    def _confirm(self, record: Record, finding: Finding, was_shown: bool) -> None:
        bench = self._bench
        batch = bench.replay([finding.input], "replay", self.refuting_watch(record, with_row=True))
        self.work += batch.work
        watched = Watched.model_validate(batch.watched or {})
        self._ledger.absorb(Watched(rows=watched.rows))
        if not any(again.broken for again in watched.findings):
            record.fate = "broken once, but not on replay"
        elif not was_shown:
            record.fate = "broken on trial"
        else:
            run = batch.runs[0].model_copy(update={"origin": finding.origin})
            about = f"{record.text} does not hold in `{record.subject.name}`"
            record.fate = "refuted"
            record.witness = bench.refuted(run, record.id, about, self.refuting_watch(record))

    def _find_pioneers(self) -> None:
        corpus = self._bench.corpus
        for run in islice(corpus.values(), self._corpus_read, None):
            if run.input.example is None and (run.flagged or not run.probes <= self._probes):
                self._pioneers.append(run)
                self._probes |= run.probes
        self._corpus_read = len(corpus)
        self._ledger.pioneers = len(self._pioneers)

    def _search_randomly(self) -> Batch:
        eager = self._rounds_since_survey <= _EAGER_ROUNDS or not self._ledger.active()
        sampled = self._short_sites() if eager or self._rounds % _SAMPLING_PERIOD == 1 else []
        watch = self.watch(self._ledger.active(), sampled, _SAMPLES_IN_ROUND * bool(sampled))
        return self._bench.search("random", self._round_work, watch=watch)

    def _replay_pioneers(self, behind: list[Record]) -> Batch:
        """Each of these inputs did something new, so they are the likeliest to break a formula."""
        start = min(record.pioneers_checked for record in behind)
        functions = {record.subject.id for record in behind}
        affordable = self._round_work * self._replayed // (self._work_on["earlier"] + 1)
        count = max(8, min(_MOST_REPLAYS, affordable))
        inputs: list[Input] = []
        end = start
        for run in self._pioneers[start:]:
            if len(inputs) == count:
                break
            end += 1
            if not functions.isdisjoint(run.probes):
                inputs.append(run.input)
        sampled = self._short_sites() if end > self._sampled_pioneers else []
        self._sampled_pioneers = max(self._sampled_pioneers, end)
        due = [record for record in behind if record.pioneers_checked < end]
        watch = self.watch(due, sampled, _SAMPLES_IN_REPLAY * bool(sampled))
        batch = self._bench.replay(inputs, "replay", watch) if inputs else Batch()
        for record in due:
            record.pioneers_checked = end
        self._replayed += len(inputs)
        return batch

    def _short_sites(self) -> list[Site]:
        """With their relatives, because a row at one return is also a row of all exits."""
        sites = (site for site in self._ledger.sites.values() if site.rows_wanted)
        return [other for site in sites for other in self._ledger.related(site)]

    def _spend(self, work: int) -> None:
        self.work += work
        self._bench.spend(work)
