"""What the server knows of one property as written, over all its parametrized cases."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from edgewise.campaign.report import (
    HYPOTHESES_IN_A_FUNCTION,
    HYPOTHESES_ON_A_LINE,
    Edge,
    Hypothesis,
    Progress,
    Report,
    Witness,
)
from edgewise.hosting.jobs import Event
from edgewise.project import Language
from edgewise.runtimes.found import FoundProperty, language_of
from edgewise.runtimes.protocol import Failure, Frame

State = Literal["new", "running", "idle", "stopped", "paused", "skipped", "cannot-run"]


@dataclass(eq=False)
class Exploration:
    root: Path
    path: Path
    found: FoundProperty
    """Where it was in the text of the last search."""
    state: State = "new"
    message: str = ""
    """Why it is paused, was skipped or cannot run."""
    stale: bool = False
    """A file has changed since the reports were made, so their positions mean nothing."""
    revision: int = 0
    """Of the documents, when the last search began."""
    epoch: int = 0
    """How often its reports have been forgotten."""
    news: int = 0
    """How often they have changed."""
    ran_unsaved: bool = False
    digests: dict[Path, str] = field(default_factory=dict)
    reports: dict[str, Report] = field(default_factory=dict)
    """By case, which is the runner's ID for the property with one set of parameters."""
    traces: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    failing: set[str] = field(default_factory=set)
    """The cases that had a counterexample when last heard of, on whichever text."""
    progress: Progress | None = None
    _files: dict[str, Path] = field(default_factory=dict)
    _edges: list[tuple[str, Edge]] | None = None
    _witnesses: dict[str | None, tuple[str, Witness]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.found.name

    @property
    def language(self) -> Language:
        return language_of(self.path)

    @cached_property
    def selector(self) -> str:
        return f"{self.path.relative_to(self.root).as_posix()}::{self.found.selector_name}"

    def file(self, relative: str) -> Path:
        if relative not in self._files:
            self._files[relative] = (self.root / relative).resolve()
        return self._files[relative]

    def label(self, case: str) -> str:
        """The test's name, with the case's parameters if it has any."""
        if case.startswith(self.selector):
            return self.name + case.removeprefix(self.selector)
        return case.partition("::")[2]

    def record(self, case: str, event: Event) -> None:
        self.progress = event.progress
        if event.trace:
            self.traces[case] = event.trace
        if report := event.report:
            self.reports[case] = report
            self.digests |= {self.file(path): d for path, d in report.sources.items()}
            if report.verdict == "counterexample":
                self.failing.add(case)
            elif report.statuses and not report.statuses.get("failed"):
                self.failing.discard(case)
            self._take_news()
        if (shrunk := event.shrunk) and (report := self.reports.get(case)):
            report.witnesses = [shrunk if w.id == shrunk.id else w for w in report.witnesses]
            self._take_news()

    def frames_in_sources(self, failure: Failure | None) -> list[Frame]:
        return [f for f in (failure.frames if failure else ()) if self.file(f.path) in self.digests]

    def likely_files(self) -> set[Path]:
        """Those that the next search will probably load."""
        loaded = {self.file(path) for report in self.reports.values() for path in report.sources}
        return {self.path, *(loaded if self.has_run else self.digests)}

    def forget(self) -> None:
        self.digests, self.reports, self.traces, self.skipped = {}, {}, {}, {}
        self.stale = False
        self.epoch += 1
        self._take_news()

    def _take_news(self) -> None:
        self.news += 1
        self._edges = None
        self._witnesses = {
            w.id: (case, w) for case, report in self.reports.items() for w in report.witnesses
        }

    @property
    def has_run(self) -> bool:
        return any(report.statuses for report in self.reports.values())

    @property
    def failed_to_load(self) -> bool:
        """Then it has not told us which files it reads."""
        unloaded = self.state == "idle" and bool(self.reports) and not self.has_run
        return unloaded or self.state in ("paused", "cannot-run")

    @property
    def executions(self) -> int:
        return sum(report.executions for report in self.reports.values())

    def witness(self, identifier: str | None) -> tuple[str, Witness] | None:
        return self._witnesses.get(identifier)

    def counterexamples(self) -> list[tuple[str, Witness]]:
        return [found for found in self._witnesses.values() if found[1].kind == "counterexample"]

    def edges(self) -> list[tuple[str, Edge]]:
        """Each edge once, from the case that got furthest with it, with the counts of all."""
        if self._edges is None:
            best: dict[int, tuple[str, Edge]] = {}
            counts: Counter[int] = Counter()
            for case, report in self.reports.items():
                for edge in report.edges:
                    counts[edge.id] += edge.count
                    if edge.id not in best or _reach(edge) > _reach(best[edge.id][1]):
                        best[edge.id] = case, edge
            self._edges = [(case, _counted(edge, counts[edge.id])) for case, edge in best.values()]
        return self._edges

    def hypotheses(self) -> list[tuple[str, Hypothesis]]:
        """The refuted ones, and as many of the others as one case alone would show."""
        everything = [(case, h) for case, report in self.reports.items() for h in report.hypotheses]
        kept: dict[object, tuple[str, Hypothesis]] = {}
        on_line: Counter[tuple[str, int]] = Counter()
        in_function: Counter[tuple[str, int]] = Counter()
        for case, h in sorted(everything, key=lambda found: found[1].status != "refuted"):
            claim = (h.path, h.line, h.point, h.guard, h.formula)
            line, function = (h.path, h.line), (h.path, h.function_line)
            if claim in kept:
                continue
            if h.status == "supported":
                if on_line[line] == HYPOTHESES_ON_A_LINE:
                    continue
                if in_function[function] == HYPOTHESES_IN_A_FUNCTION:
                    continue
                on_line[line] += 1
                in_function[function] += 1
            kept[claim] = case, h
        return list(kept.values())


def _reach(edge: Edge) -> tuple[bool, bool]:
    return edge.status == "covered", edge.frontier


def _counted(edge: Edge, count: int) -> Edge:
    return edge if edge.count == count else edge.model_copy(update={"count": count})
