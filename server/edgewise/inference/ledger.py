"""Everything observed and inferred in one campaign. It runs nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from edgewise.campaign.report import HYPOTHESES_IN_A_FUNCTION, HYPOTHESES_ON_A_LINE
from edgewise.digests import digest
from edgewise.inference.formulas import spell
from edgewise.inference.guards import MIN_ROWS
from edgewise.inference.messages import Check, Point, Row, Subject, Survey, Watched, WatchedPoint
from edgewise.inference.records import Record
from edgewise.inference.selection import Candidate, Evidence, Selector, blind_candidates
from edgewise.inference.table import Cells, Table

MAX_SUBJECTS = 20
ROWS_FOR_POINT = 40
_MAX_FALLEN = 12
"""A point whose formulas keep falling is fitted no more: what fits next is likely chance too."""
_MAX_TYPES_NAMED = 6
_CELL_WORK, _PASS_WORK = 2, 3


@dataclass(eq=False)
class Site:
    """A point, and what has been seen at it."""

    subject: Subject
    point: Point
    rows: dict[tuple[object, ...], Cells] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    """The type of the first number seen in each variable."""
    offered: int = 0
    """Rows received, with repeats."""
    fitted: int = 0
    """How many rows there were at the last inference."""
    upset: bool = False
    """One of its formulas has fallen since."""
    candidates: list[Candidate] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)

    @property
    def rows_wanted(self) -> int:
        return max(0, min(ROWS_FOR_POINT - len(self.rows), 4 * ROWS_FOR_POINT - self.offered))

    @property
    def is_due(self) -> bool:
        filled = self.fitted < ROWS_FOR_POINT <= len(self.rows)
        grown = len(self.rows) >= max(MIN_ROWS, 2 * self.fitted)
        return self.upset or filled or grown


class Ledger:
    def __init__(self) -> None:
        self.subjects: dict[int, Subject] = {}
        self.sites: dict[str, Site] = {}
        self.records: dict[str, Record] = {}
        self.revision = 0
        self.pioneers = 0
        self._dialect: dict[str, str] = {}
        self._traits: list[str] = []
        self._notes: dict[str, None] = {}
        self._unmodelled: dict[str, str] = {}
        self._selector = Selector()
        self._work = 0

    @property
    def work(self) -> int:
        return self._work + self._selector.work

    @property
    def evidence(self) -> int:
        """Grows with every function, fit and independent supporting input."""
        rows = sum(site.fitted for site in self.sites.values())
        return len(self.subjects) + rows + sum(r.random_support for r in self.records.values())

    def add_survey(
        self, survey: Survey, subjects: list[Subject], notes: list[str], blind: bool
    ) -> None:
        self._dialect, self._traits = survey.dialect, survey.traits
        self._notes.update(dict.fromkeys(notes))
        for subject in subjects:
            self.subjects[subject.id] = subject
            for point in subject.points:
                site = self.sites[point.key] = Site(subject, point)
                if blind:
                    self._adopt(site, blind_candidates(point))

    def absorb(self, watched: Watched) -> None:
        if watched.fault:
            self._notes[f"Some calls could not be observed ({watched.fault})."] = None
        for row in watched.rows:
            self._add_row(row)
        records = [self.records[name] for name in watched.checks]
        held_by_mask: dict[str, list[Record]] = {}
        for input_id, origin, mask in watched.passes:
            if mask not in held_by_mask:
                bits = int(mask, 16)
                held_by_mask[mask] = [r for index, r in enumerate(records) if bits >> index & 1]
            for record in held_by_mask[mask]:
                record.add_support(input_id, origin)
            self._work += _PASS_WORK + len(held_by_mask[mask]) // 3
        for finding in watched.findings:
            for name in finding.held:
                self.records[name].add_seed(finding.input)

    def infer(self, work: int) -> int:
        """Fit the points whose evidence has changed, until the work is spent. Returns how many."""
        limit, fitted = self.work + work, 0
        for site in self.sites.values():
            if site.is_due and self.work < limit:
                self._fit(site)
                fitted += 1
        return fitted

    def fell(self, record: Record, fate: str) -> None:
        self.revision += 1
        record.fate, record.revision = fate, self.revision
        for site in self.related(self.sites[record.point.key]):
            site.upset = True

    def active(self) -> list[Record]:
        return [record for record in self.records.values() if record.is_active]

    def shown(self) -> list[Record]:
        """The best established ones, within the limits for a line and for a function."""
        taken: Counter[object] = Counter()
        shown = []
        established = (record for record in self.records.values() if record.is_established)
        for record in sorted(established, key=lambda each: (-each.rank, each.id)):
            line, function = (record.point.span.path, record.point.span.line), record.subject.id
            # An invariant is true at every entry and before every assertion. Once is enough.
            claim = (record.point.span.path, record.text)
            repeated = record.point.kind != "exit" and taken[claim]
            fits = taken[line] < HYPOTHESES_ON_A_LINE and taken[function] < HYPOTHESES_IN_A_FUNCTION
            if fits and not repeated:
                taken.update((line, function, claim))
                shown.append(record)
        return shown

    def watched_points(
        self, records: Iterable[Record], sampled: Iterable[Site] = ()
    ) -> list[WatchedPoint]:
        checks: dict[str, list[Check]] = {}
        for record in records:
            checks.setdefault(record.point.key, []).append(record.check)
        sampled = set(sampled)
        return [
            WatchedPoint(
                key=key,
                function=site.subject.id,
                name=site.subject.name,
                kind=site.point.kind,
                lines=site.point.lines,
                column=site.point.span.column,
                checks=checks.get(key, []),
                variables=[each.text for each in site.point.variables] if site in sampled else [],
                rows=site.rows_wanted if site in sampled else 0,
            )
            for key, site in self.sites.items()
            if key in checks or site in sampled
        ]

    def related(self, site: Site) -> list[Site]:
        """The site, and for an exit the function's other exits."""
        if site.point.kind != "exit":
            return [site]
        siblings = (self.sites[point.key] for point in site.subject.points)
        return [other for other in siblings if other.point.kind == "exit"]

    def notes(self) -> list[str]:
        notes = list(self._notes)
        if self._unmodelled:
            named = list(self._unmodelled.values())[:_MAX_TYPES_NAMED]
            rest = len(self._unmodelled) - len(named)
            listed = ", ".join(named) + (f" and {rest} more" if rest else "")
            notes.append(
                f"Hypotheses cannot represent these values, beyond being present: {listed}."
            )
        return notes

    def candidates(self) -> dict[str, list[dict[str, object]]]:
        shown = set(self.shown())
        return {
            key: listed for key, site in self.sites.items() if (listed := self._listed(site, shown))
        }

    def _listed(self, site: Site, shown: set[Record]) -> list[dict[str, object]]:
        outcomes = {}
        for candidate in site.candidates:
            outcomes[self._check(site, candidate).id] = candidate, candidate.dropped
        for record in site.records:
            if record.fate or record.selected:
                waiting = "outranked" if record.is_established else "on trial"
                outcomes[record.id] = (
                    record.candidate,
                    record.fate or ("shown" if record in shown else waiting),
                )
        return [
            {
                **self._check(site, candidate).model_dump(),
                "family": candidate.family,
                "score": candidate.score,
                "outcome": outcome,
            }
            for candidate, outcome in outcomes.values()
        ]

    def _add_row(self, row: Row) -> None:
        self._work += _CELL_WORK * len(row.cells)
        key = tuple(
            (text, cell.type, cell.length, cell.content) for text, cell in row.cells.items()
        )
        for name in row.points:
            site = self.sites[name]
            site.offered += 1
            site.rows.setdefault(key, row.cells)
            for text, cell in row.cells.items():
                if cell.number:
                    site.types.setdefault(text, cell.type)
                elif cell.kind == "opaque" and cell.type not in self._unmodelled:
                    self._unmodelled[cell.type] = f"`{text}` in `{site.subject.name}` ({cell.type})"

    def _fit(self, site: Site) -> None:
        site.fitted, site.upset = len(site.rows), False
        evidence = Evidence(site.subject, site.point, Table(list(site.rows.values())))
        whole, *returns = self.related(site)
        if site is not whole:
            evidence.all_exits = Table(list(whole.rows.values()))
        elif returns:
            evidence.has_paths = True
            evidence.returns_seen = [other.point for other in returns if other.rows]
        fallen = {(r.candidate.formula, r.candidate.guard) for r in site.records if r.fate}
        if len(fallen) < _MAX_FALLEN:
            self._adopt(site, self._selector.select(evidence, self._traits, fallen))

    def _adopt(self, site: Site, candidates: list[Candidate]) -> None:
        site.candidates = candidates
        chosen = set()
        for candidate in candidates:
            if not candidate.dropped:
                check = self._check(site, candidate)
                chosen.add(check.id)
                if check.id not in self.records:
                    self.revision += 1
                    record = Record(
                        site.subject, site.point, candidate, check, self.revision, self.pioneers
                    )
                    self.records[check.id] = record
                    site.records.append(record)
        for record in site.records:
            record.selected = record.id in chosen

    def _check(self, site: Site, candidate: Candidate) -> Check:
        formula = spell(candidate.formula, self._dialect, site.types)
        guard = spell(candidate.guard, self._dialect, site.types) if candidate.guard else None
        return Check(id=digest(site.point.key, formula, guard or ""), formula=formula, guard=guard)
