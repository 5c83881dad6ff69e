"""What every format is made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from edgewise.campaign.report import Edge
from edgewise.cli.formats.text_report import report_lines
from edgewise.cli.terminal import Line
from edgewise.cli.view import View
from edgewise.phrases import counted, tally
from edgewise.suite.entries import NO_TIME
from edgewise.suite.outcome import Outcome


@dataclass(frozen=True)
class FinishedRun:
    outcomes: Sequence[Outcome]
    errors: Sequence[str]
    """What is wrong with the request or the set-up, and so belongs to no campaign."""
    interrupted: bool
    seconds: float
    runner_options: Sequence[str]
    verbose: bool

    def lines_of(self, outcome: Outcome) -> Iterator[Line]:
        view = View(outcome.root, self.runner_options, outcome.report.sources)
        return report_lines(outcome.report, view, verbose=self.verbose)

    def problems(self) -> list[str]:
        return [*self.errors, *["The run was interrupted."] * self.interrupted]

    def summary(self) -> Iterator[Line]:
        if starved := sum(outcome.report.message == NO_TIME for outcome in self.outcomes):
            yield Line(
                f"{counted(starved, 'property', 'properties')} got no time. "
                "Raise --total-budget, or select fewer.",
                style="yellow",
            )
        verdicts = tally(outcome.report.verdict for outcome in self.outcomes)
        ending = "Interrupted after" if self.interrupted else "Done in"
        yield Line(f"{ending} {self.seconds:.1f} s. {verdicts}".rstrip(), style="bold")

    def edges(self) -> dict[Path, list[list[tuple[Edge, Outcome]]]]:
        """For each file, each edge in source order, as every property that met it saw it."""
        files: dict[Path, dict[tuple[int, int, int], list[tuple[Edge, Outcome]]]] = {}
        for outcome in self.outcomes:
            paths = {path: outcome.root / path for path in {e.path for e in outcome.report.edges}}
            for edge in outcome.report.edges:
                own = files.setdefault(paths[edge.path], {})
                own.setdefault((edge.line, edge.column, edge.id), []).append((edge, outcome))
        return {path: [own[key] for key in sorted(own)] for path, own in sorted(files.items())}
