"""The properties of a run, which are reported in a fixed order however they were run."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

from edgewise.campaign.report import Report, Verdict
from edgewise.project import Project
from edgewise.suite.outcome import Outcome

NO_TIME = "The total budget ran out before its turn."


@dataclass(eq=False)
class Entry:
    project: Project
    name: str
    budget: float = 0.0
    """Seconds for this property, unless there is a total budget."""
    outcome: Outcome | None = None
    settled: bool = False

    @classmethod
    def left_out(cls, project: Project, report: Report) -> Self:
        return cls(project, report.property, outcome=Outcome(project.root, report), settled=True)

    def settle_as(self, verdict: Verdict, message: str) -> None:
        report = Report(property=self.name, verdict=verdict, message=message)
        self.outcome, self.settled = Outcome(self.project.root, report), True


class Lineup:
    """Hands each outcome on as soon as all before it have gone."""

    def __init__(self, deliver: Callable[[Outcome], None]) -> None:
        self._deliver = deliver
        self._entries: deque[Entry] = deque()

    def extend(self, entries: Iterable[Entry]) -> None:
        self._entries.extend(entries)
        self.deliver()

    def deliver(self, everything: bool = False) -> None:
        while self._entries and (everything or self._entries[0].settled):
            if outcome := self._entries.popleft().outcome:
                self._deliver(outcome)
