"""What a lane can be asked to do with a property."""

import math
import time
from dataclasses import dataclass
from threading import Event

from edgewise.campaign.options import Options
from edgewise.campaign.report import DecisionTrace, Incident
from edgewise.project import Project
from edgewise.suite.desk import Desk
from edgewise.suite.outcome import Outcome


@dataclass(frozen=True)
class Explore:
    """One turn of a campaign. Times are `time.monotonic()`, which all processes share."""

    project: Project
    name: str
    options: Options
    seconds: float
    started: float | None = None
    """Set where the turn also pays for what came before it."""
    ends_by: float = math.inf
    resume: bool = False
    """Go on with the lane's last campaign, whose workers are still there."""
    last: bool = False
    """End the campaign's workers before answering."""

    def do(self, desk: Desk, stop: Event) -> Outcome:
        started = self.started or time.monotonic()
        campaign = desk.campaign(self.project, self.name, self.options, self.resume)
        seconds = max(min(self.seconds, self.ends_by - started), 0.0)
        report = campaign.run(seconds, desk.tell, started=started, stop=stop)
        # The rest of the trace is large, and `edgewise explain` finds it in the store.
        costs = DecisionTrace(targets=campaign.scheduler.records())
        if self.last:
            report.incidents = desk.end_campaign()
        return Outcome(self.project.root, report, costs)


class End:
    """For a campaign whose last turn was not known to be the last."""

    def do(self, desk: Desk, stop: Event) -> list[Incident]:
        return desk.end_campaign()


@dataclass(frozen=True)
class Repeat:
    """Whether all of these stored counterexamples fail again."""

    project: Project
    name: str
    options: Options
    witnesses: list[str]

    def do(self, desk: Desk, stop: Event) -> bool:
        campaign = desk.campaign(self.project, self.name, self.options, resume=False)
        return all(campaign.replay(each, narrate=False).reproduced for each in self.witnesses)


class Clear:
    """End the lane's workers, and so let go of whatever their tests hold."""

    def do(self, desk: Desk, stop: Event) -> None:
        desk.clear()
