"""What the server knows of one property as written, over all its parametrized cases."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from edgewise.campaign.jobs import Event
from edgewise.campaign.report import DecisionTrace, Edge, Hypothesis, Progress, Report, Witness

State = Literal["new", "running", "idle", "stopped", "paused", "skipped", "cannot-run"]
HYPOTHESES_ON_A_LINE = 3
HYPOTHESES_IN_A_FUNCTION = 5


@dataclass(eq=False)
class Exploration:
    root: Path
    path: Path
    name: str
    selector: str
    state: State = "new"
    message: str = ""
    """Why it is paused, was skipped or cannot run."""
    stale: bool = False
    """A file has changed since the reports were made, so their positions mean nothing."""
    revision: int = 0
    """Of the documents, when the last search began."""
    ran_unsaved: bool = False
    digests: dict[Path, str] = field(default_factory=dict)
    reports: dict[str, Report] = field(default_factory=dict)
    """By case, which is the runner's ID for the property with one set of parameters."""
    traces: dict[str, DecisionTrace] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    progress: Progress | None = None
    _files: dict[str, Path] = field(default_factory=dict)

    def file(self, relative: str) -> Path:
        if relative not in self._files:
            self._files[relative] = (self.root / relative).resolve()
        return self._files[relative]

    def label(self, case: str) -> str:
        """The test's name, with the case's parameters if it has any."""
        return self.name + case.removeprefix(self.selector)

    def record(self, case: str, event: Event) -> None:
        self.progress = event.progress
        if event.report:
            self.reports[case] = event.report
            self.digests |= {self.file(path): d for path, d in event.report.sources.items()}
        if event.trace:
            self.traces[case] = event.trace
        if (shrunk := event.shrunk) and (report := self.reports.get(case)):
            report.witnesses = [shrunk if w.id == shrunk.id else w for w in report.witnesses]

    def forget(self) -> None:
        self.digests, self.reports, self.traces, self.skipped = {}, {}, {}, {}
        self.stale = False

    @property
    def executions(self) -> int:
        return sum(report.executions for report in self.reports.values())

    def witnesses(self) -> list[tuple[str, Witness]]:
        return [(case, w) for case, report in self.reports.items() for w in report.witnesses]

    def witness(self, identifier: str | None) -> tuple[str, Witness] | None:
        return next((found for found in self.witnesses() if found[1].id == identifier), None)

    def counterexamples(self) -> list[tuple[str, Witness]]:
        return [found for found in self.witnesses() if found[1].kind == "counterexample"]

    def edges(self) -> list[tuple[str, Edge]]:
        """Each edge once, from the case that got furthest with it, with the counts of all."""
        best: dict[int, tuple[str, Edge]] = {}
        counts: Counter[int] = Counter()
        for case, report in self.reports.items():
            for edge in report.edges:
                counts[edge.id] += edge.count
                if edge.id not in best or _reach(edge) > _reach(best[edge.id][1]):
                    best[edge.id] = case, edge
        return [(case, e.model_copy(update={"count": counts[e.id]})) for case, e in best.values()]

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
