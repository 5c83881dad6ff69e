"""The stored trials of a match, and the figures that are drawn from them."""

import statistics
from dataclasses import dataclass

from contest.subjects import Subject
from contest.trials import Trial


@dataclass(frozen=True)
class Row:
    subject: Subject
    trials: dict[str, list[Trial]]
    """For each tool, one for each seed that every tool has finished."""

    def share(self, tool, within=float("inf")):
        return statistics.mean(each.found and each.seconds <= within for each in self.trials[tool])

    def seconds(self, tool):
        return statistics.geometric_mean(trial.seconds for trial in self.trials[tool])

    def edges(self, tool):
        """Those reached with each seed."""
        return [
            {name for name in trial.reached if name.startswith("edge")}
            for trial in self.trials[tool]
        ]


def rows_of(subjects, tools, trials, seeds):
    rows = []
    for subject in subjects:
        rounds = [[trials.stored(subject, tool, seed) for tool in tools] for seed in seeds]
        if finished := [each for each in rounds if all(each)]:
            by_tool = map(list, zip(*finished, strict=True))
            rows.append(Row(subject, dict(zip(tools, by_tool, strict=True))))
    return rows


def found(rows, tool, within=float("inf")):
    """As a mean over seeds."""
    return sum(row.share(tool, within) for row in rows)


def mean_seconds(rows, tool):
    return statistics.geometric_mean(row.seconds(tool) for row in rows)


def median_startup(rows, tool):
    return statistics.median(trial.startup for row in rows for trial in row.trials[tool])


def found_by_any(rows):
    return [row for row in rows if any(row.share(tool) for tool in row.trials)]
