"""Rounds of observation, and what becomes of a formula that a watched run breaks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from edgewise.campaign.challenges.stocks import Stocks
from edgewise.inference.ledger import MAX_SUBJECTS, Ledger, Site
from edgewise.inference.messages import (
    Finding,
    Outlined,
    OutlineRequest,
    Survey,
    SurveyRequest,
    Watch,
    Watched,
)
from edgewise.inference.outlines import Outline
from edgewise.inference.records import MIN_RANDOM_SUPPORT, Record, Stock
from edgewise.inference.survey import Surveyor
from edgewise.runtimes.protocol import Batch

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
        self._outlines: dict[int, Outline | None] = {}
        self._rounds = 0
        self._rounds_since_survey = 0
        self._stocks = Stocks(bench)
        self._replayed = 0
        self._work_on: Counter[str] = Counter()
        self._sampled_pioneers = 0
        self._records_sampled = 0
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
        request = SurveyRequest(property=bench.opened.location, reached=reached)
        with bench.phase("inference"):
            survey = bench.ask(request, Survey)
            surveyor = Surveyor(survey, bench.coverage.functions, self._outline)
            room = MAX_SUBJECTS - len(ledger.subjects)
            subjects = surveyor.choose(ledger.subjects, room, bench.policy.focused)
            ledger.add_survey(survey, subjects, surveyor.notes, blind=not bench.policy.observed)
        self._surveyed, self._rounds_since_survey = len(reached), 0
        if subjects:
            self._sampled_pioneers = 0
        self._spend(survey.work + surveyor.work)
        return f"{len(subjects)} more functions chosen"

    def _outline(self, function: int) -> Outline | None:
        if function not in self._outlines:
            request = OutlineRequest(function=function, domain=self._bench.opened.domain)
            outlined = self._bench.ask(request, Outlined)
            self._outlines[function] = outlined.outline()
            self._spend(outlined.work)
        return self._outlines[function]

    def round(self) -> str:
        """Watch fresh random inputs or, in turn, those that found something. Then infer."""
        bench, ledger = self._bench, self._ledger
        self._stocks.refresh()
        ledger.pioneers = len(self._stocks.inputs["pioneer"])
        self._rounds += 1
        self._rounds_since_survey += 1
        stock = self._stock_due()
        with bench.phase("observation"):
            batch = self._replay(stock) if stock else self._search_randomly()
            self.work += batch.work
            self._work_on["earlier" if stock else "random"] += batch.work
            fallen = self.settle(batch)
        with bench.phase("inference"):
            before = ledger.work
            fitted = ledger.infer(_MOST_ROUND_WORK)
            self._spend(ledger.work - before)
        return (
            f"{sum(batch.statuses.values())} {stock or 'random'} inputs watched, "
            f"{len(fallen)} formulas broken, {fitted} points fitted, "
            f"{len(ledger.active())} formulas standing"
        )

    def untried_on_counterexamples(self) -> list[Record]:
        self._stocks.refresh()
        return self._behind("failing")

    def watch_counterexamples(self) -> None:
        """No hypothesis should be shown beside an input that breaks it."""
        while self.untried_on_counterexamples():
            with self._bench.phase("observation"):
                batch = self._replay("failing")
                self.work += batch.work
                self.settle(batch)
            self._bench.changed()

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
        elif not (was_shown or self._took_solving(record, finding)):
            record.fate = "broken on trial"
        else:
            first = bench.corpus.get(finding.input.id) if finding.origin == "replay" else None
            run = batch.runs[0].model_copy(update={"origin": (first or finding).origin})
            about = f"{record.text} does not hold in `{record.subject.name}`"
            record.fate = "refuted"
            record.witness = bench.refuted(run, record.id, about, self.refuting_watch(record))

    def _took_solving(self, record: Record, finding: Finding) -> bool:
        """That random inputs never break it and a solved one does is news, shown before or not."""
        found = self._bench.corpus.get(finding.input.id)
        is_solved = found is not None and found.origin == "solver"
        return is_solved and record.random_support >= MIN_RANDOM_SUPPORT

    def _stock_due(self) -> Stock | None:
        """Pioneers may cost as much as random inputs do, and the other novel ones half of that."""
        if len(self._ledger.records) > self._records_sampled:
            return None  # A new formula meets random inputs first.
        earlier, random = self._work_on["earlier"], self._work_on["random"]
        if earlier < random and self._behind("pioneer"):
            return "pioneer"
        return "novel" if 2 * earlier < random and self._behind("novel") else None

    def _behind(self, stock: Stock) -> list[Record]:
        size = len(self._stocks.inputs[stock])
        return [record for record in self._ledger.active() if record.tried[stock] < size]

    def _search_randomly(self) -> Batch:
        self._records_sampled = len(self._ledger.records)
        eager = self._rounds_since_survey <= _EAGER_ROUNDS or not self._ledger.active()
        sampled = self._short_sites() if eager or self._rounds % _SAMPLING_PERIOD == 1 else []
        watch = self.watch(self._ledger.active(), sampled, _SAMPLES_IN_ROUND * bool(sampled))
        return self._bench.search("random", self._round_work, watch=watch)

    def _replay(self, stock: Stock) -> Batch:
        """Each of these inputs did something new, so they are the likeliest to break a formula."""
        behind = self._behind(stock)
        affordable = self._round_work * self._replayed // (self._work_on["earlier"] + 1)
        inputs, end = self._stocks.take(
            stock,
            start=min(record.tried[stock] for record in behind),
            count=max(8, min(_MOST_REPLAYS, affordable)),
            functions={record.subject.id for record in behind},
        )
        sampled = []
        if stock == "pioneer" and end > self._sampled_pioneers:
            sampled, self._sampled_pioneers = self._short_sites(), end
        due = [record for record in behind if record.tried[stock] < end]
        watch = self.watch(due, sampled, _SAMPLES_IN_REPLAY * bool(sampled))
        batch = self._bench.replay(inputs, "replay", watch)
        for record in due:
            record.tried[stock] = end
        self._replayed += len(inputs)
        return batch

    def _short_sites(self) -> list[Site]:
        """With their relatives, because a row at one return is also a row of all exits."""
        sites = (site for site in self._ledger.sites.values() if site.rows_wanted)
        return [other for site in sites for other in self._ledger.related(site)]

    def _spend(self, work: int) -> None:
        self.work += work
        self._bench.spend(work)
