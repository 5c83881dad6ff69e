"""The queue of hypothesis work: rounds of observation, and a challenge for each hypothesis."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from edgewise.campaign.challenges.observer import Observer
from edgewise.campaign.report import Hypothesis
from edgewise.campaign.targets import Advance, Target
from edgewise.inference.ledger import Ledger
from edgewise.inference.messages import Watch
from edgewise.inference.records import Record
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Decision, Trace

if TYPE_CHECKING:
    from edgewise.campaign.bench import Bench

OBSERVATION_SHARE = 0.095
"""Of a campaign's work, for observation and inference together."""
_HEAD_START = 100_000
_OBSERVATION_KEY = "hypothesis:observe"
_OBSERVATION_PRIORITY = 0.45
"""Below that of a challenge not yet tried, and above that of one tried a few times."""
_PATIENCE = 3
_CHALLENGE_WORK = 12_000
_GOALS_FLIPPED = 3
_DETOURS = 3
_PATHS_TRACED = 3
_PATHS_MUTATED = 16
_SEEDS_PLANTED = 2


class ChallengeQueue:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.ledger = Ledger()
        self._observer = Observer(bench, self.ledger)
        self._observation = Target(
            _OBSERVATION_KEY,
            "hypothesis",
            "observation",
            "observe values and infer formulas",
            "the property's assertions",
            _OBSERVATION_PRIORITY,
            "every hypothesis and its support come from it",
        )
        self._challenges: dict[str, tuple[Target, Record]] = {}
        self._open: list[Target] = []
        self._shown: list[Record] = []
        self._traced: set[tuple[str, str]] = set()
        self._flipped: set[tuple[str, str]] = set()
        self._interrupted: set[str] = set()
        """Hypotheses whose paths the solver ran out of work for; it gets the next turn too."""
        self._planted: set[str] = set()
        self._idle_rounds = 0

    def targets(self) -> Iterable[Target]:
        bench, observer = self._bench, self._observer
        if self._idle_rounds < _PATIENCE:
            # The scheduler knows only witnesses as gains, and would let observation rest.
            self._observation.fruitless = 0
        wanted = observer.needs_survey or (bench.policy.observed and bool(self.ledger.sites))
        affordable = observer.work <= OBSERVATION_SHARE * bench.work + _HEAD_START
        due = (wanted and affordable) or observer.untried_on_counterexamples()
        return [self._observation, *self._open] if due else self._open

    def advance(self, target: Target) -> Advance:
        try:
            is_challenge = target is not self._observation
            advance = (
                self._challenge(*self._challenges[target.key]) if is_challenge else self._observe()
            )
            self._observer.watch_counterexamples()
            return advance
        finally:
            self._refresh()

    def hypotheses(self) -> list[Hypothesis]:
        # A campaign may end before they are tried on its last counterexample.
        doubtful = self._observer.untried_on_counterexamples()
        shown = [record for record in self._shown if record not in doubtful]
        refuted = [record for record in self.ledger.records.values() if record.witness]
        return [record.as_hypothesis() for record in (*shown, *refuted)]

    def candidates(self) -> dict[str, list[dict[str, object]]]:
        return self.ledger.candidates()

    def notes(self) -> list[str]:
        return self.ledger.notes()

    def target_key(self, hypothesis_id: str) -> str:
        return f"hypothesis:{hypothesis_id}"

    def _observe(self) -> Advance:
        observer, ledger = self._observer, self.ledger
        before = ledger.evidence
        result = observer.survey() if observer.needs_survey else observer.round()
        self._idle_rounds = 0 if ledger.evidence > before else self._idle_rounds + 1
        return Advance(result)

    def _refresh(self) -> None:
        shown = self.ledger.shown()
        if shown != self._shown:
            self._shown = shown
            self._bench.changed()
        live = shown if self._bench.policy.observed else self.ledger.active()
        self._open = [self._target(record) for record in live]

    def _target(self, record: Record) -> Target:
        key = self.target_key(record.id)
        if key not in self._challenges:
            span = record.point.span
            label = f"break {record.text} at {span.path}:{span.line}"
            origin = f"{record.candidate.rows} observations at the {record.point.kind}"
            self._challenges[key] = Target(key, "hypothesis", "challenge", label, origin), record
        target = self._challenges[key][0]
        doubt = 1 - record.confidence
        target.priority = round(record.rank / 8 * (1 + min(1.0, 20 * doubt)), 3)
        target.reason = (
            f"it ranks {record.rank:.1f} and has held on {record.random_support} random inputs"
        )
        return target

    def _challenge(self, target: Target, record: Record) -> Advance:
        """The solver takes every other turn, for as long as it has a new path to try."""
        record.challenges += 1
        advance = Advance("")
        with self._bench.phase("challenge"):
            if record.challenges % 2 or record.id in self._interrupted:
                self._solve(record, advance)
            if not advance.result:
                advance = self._mutate(record)
        if record.fate:
            target.state = "reached"
            advance.result = f"{advance.result}: {record.fate}"
        return advance

    def _solve(self, record: Record, advance: Advance) -> None:
        bench = self._bench
        limit = bench.work + _CHALLENGE_WORK
        watch = Watch(purpose="solve", points=self.ledger.watched_points([record]))
        statuses: list[str] = []
        starts = self._untraced(record)[:_PATHS_TRACED]
        resumed = record.id in self._interrupted
        self._interrupted.discard(record.id)
        for start in starts:
            if bench.work > limit:
                if not resumed:
                    self._interrupted.add(record.id)
                break
            self._traced.add((record.id, start.id))
            trace = bench.symbolic.trace(start, watch.model_dump(mode="json"))
            decisions = trace.decisions if trace else []
            goals = [index for index, each in enumerate(decisions) if each.kind == "goal"]
            if goals or start in record.seeds:
                record.representable = bool(goals or record.representable)
            # The first calls have the fewest constraints; the last has the most behind it.
            flips = [*goals[: _GOALS_FLIPPED - 1], *goals[-1:], *self._detours(record, decisions)]
            for index in dict.fromkeys(flips):
                if trace and not record.fate:
                    statuses.append(self._flip(record, trace, index, advance))
                    advance.result = f"the solver answered {', '.join(statuses)}"
            if record.fate:
                break

    def _flip(self, record: Record, trace: Trace, index: int, advance: Advance) -> str:
        answer = self._bench.symbolic.flip(trace, index)
        if answer.cached:
            advance.reused += 1
        elif answer.query:
            advance.queries.append(answer.query)
        if answer.candidates:
            self._observer.settle(
                self._bench.replay(answer.candidates, "solver", self._watch(record))
            )
        return answer.status

    def _untraced(self, record: Record) -> list[Input]:
        """A small input known to reach it, then one for each path through its function."""
        if record.representable is False and record.challenges > 3:
            return []
        seeds = sorted(record.seeds, key=lambda seed: seed.size)
        starts = dict.fromkeys([*seeds[:1], *self._reaching(record), *seeds[1:]])
        return [each for each in starts if (record.id, each.id) not in self._traced]

    def _reaching(self, record: Record) -> list[Input]:
        """The first input that took each set of edges in the record's function."""
        edges = {edge.id for edge in self._bench.coverage.functions[record.subject.id].edges}
        paths: dict[frozenset[int], Input] = {}
        for run in self._bench.corpus.values():
            if record.subject.id in run.probes and run.input.example is None:
                paths.setdefault(run.probes & edges, run.input)
        return list(paths.values())

    def _detours(self, record: Record, decisions: list[Decision]) -> list[int]:
        """Other ways through the record's function. Not all are edges that coverage would try."""
        subject, path = record.subject, record.point.span.path
        last_line = self._bench.coverage.functions[subject.id].last_line
        lines = tuple(f"{path}:{line}:" for line in range(subject.line, last_line + 1))
        found: list[int] = []
        for index, decision in enumerate(decisions):
            key = record.id, decision.site
            inside = decision.kind == "branch" and decision.site.startswith(lines)
            if inside and key not in self._flipped and len(found) < _DETOURS:
                self._flipped.add(key)
                found.append(index)
        return found

    def _mutate(self, record: Record) -> Advance:
        bench = self._bench
        if record.id not in self._planted and record.seeds:
            # Only the worker's own seeds can be mutated, and a rare context may have none.
            self._planted.add(record.id)
            bench.replay(record.seeds[:_SEEDS_PLANTED], "replay", keep=True)
        seeds = [*record.seeds, *self._reaching(record)[-_PATHS_MUTATED:]]
        batch = bench.search("focused", _CHALLENGE_WORK, seeds, self._watch(record))
        self._observer.settle(batch)
        hint = f"mutations of inputs that reach `{record.subject.name}`"
        return Advance(f"{sum(batch.statuses.values())} mutations tried", hint=hint)

    def _watch(self, record: Record) -> Any:
        """Its neighbours are checked too, since the function is being followed anyway."""
        active = self.ledger.active()
        return self._observer.watch(other for other in active if other.subject is record.subject)
