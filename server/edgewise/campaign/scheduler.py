"""Choosing the next target. Every choice follows from counted work, never from the clock."""

import math
import traceback
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from edgewise.campaign.bench import WARM_UP, Bench
from edgewise.campaign.crew import NotReady
from edgewise.campaign.deadline import OutOfTime
from edgewise.campaign.report import Objective, Step, TargetRecord
from edgewise.campaign.targets import Advance, Queue, Target
from edgewise.machine import cores

LEAST_COST = 500
BACK_OFF = 20_000
"""The least rest, in work, after one fruitless attempt. It doubles with each further one."""
MOST_DOUBLINGS = 9
_EXTRA_DOUBLINGS = {"pending": 0, "reached": 0, "gave-up": 1, "infeasible": 2, "unsupported": 3}
STALE_SLICES = 2
STALE_SHARE = 0.4
"""What the unrestricted search keeps of its share while its slices find nothing new."""
PREFERRED_ATTEMPTS = 8
MOST_FAULTS = 3
MOST_STEPS = 20_000
_NEVER_DONE = ("unrestricted", "trace", "observation")


@dataclass
class Lane:
    name: str
    objective: Objective
    queue: Queue
    spent: float = 0.0
    """Work divided by share. The lane with the least goes next."""
    faults: int = 0
    open: list[Target] = field(default_factory=list)


class Scheduler:
    def __init__(self, bench: Bench, lanes: list[Lane]) -> None:
        """The first lane is the unrestricted search: it never rests, so it always has a share."""
        self.steps: list[Step] = []
        self.earlier: dict[str, TargetRecord] = {}
        """What earlier campaigns tried, for each target that this one has not yet met."""
        self._bench = bench
        self.lanes = lanes
        self._random = Random(bench.options.seed)
        self._number = 0
        self._seen: dict[str, Target] = {}
        self._rests_until: dict[str, int] = {}
        self._preferred: Counter[str] = Counter()
        self._attempts: Counter[str] = Counter()
        self._payoffs: Counter[str] = Counter()

    def resume(self) -> None:
        """However little time a run has, the unrestricted search gets the first of it."""
        self.lanes[0].spent = min(lane.spent for lane in self.lanes)

    def prefer(self, key: str) -> None:
        self._preferred[key] = PREFERRED_ATTEMPTS

    def step(self) -> None:
        lane, target, why = self._choose()
        bench = self._bench
        # With no other core, a tracer that starts early only slows the search that may not need it.
        if bench.work > WARM_UP / 8 and not bench.is_warm and cores() > 1:
            bench.crew.prepare("trace")
        pending: Counter[Objective] = Counter()
        for each in self.lanes:
            pending[each.objective] += len(each.open)
        revision, work, progress, replays = (
            bench.revision,
            bench.work,
            bench.progress,
            bench.replays,
        )
        added = len(bench.added)
        advance = Advance("cut short by the end of the campaign")
        try:
            advance = lane.queue.advance(target)
        except (OutOfTime, NotReady):
            raise
        except Exception as error:
            if lane is self.lanes[0]:
                raise
            lane.faults += 1
            bench.faults.append(f"In the {lane.name} search: {traceback.format_exc()}")
            advance = Advance(f"failed inside Edgewise: {type(error).__name__}")
        finally:
            bench.spend(max(0, LEAST_COST - (bench.work - work)))
            cost = bench.work - work
            target.replays += bench.replays - replays
            self._settle(lane, target, cost, bench.progress - progress)
            self._number += 1
            if len(self.steps) < MOST_STEPS:
                self.steps.append(
                    Step(
                        number=self._number,
                        objective=lane.objective,
                        target=target.key,
                        label=target.label,
                        why=why,
                        revision=revision,
                        pending=dict(pending),
                        cost=cost,
                        added=bench.added[added:],
                        **vars(advance),
                    )
                )

    def _choose(self) -> tuple[Lane, Target, str]:
        """Lanes are asked in turn, since listing a queue's targets is most of a choice's cost."""
        unrestricted = self.lanes[0]
        for lane in sorted(self.lanes, key=lambda each: each.spent):
            ready = self._ready(lane)
            if ready:
                return lane, *self._best(lane, ready)
            # It banks nothing while it has nothing to do, and is asked again after the next slice.
            lane.spent = unrestricted.spent + 1
        raise AssertionError("the unrestricted search is always ready")

    def _ready(self, lane: Lane) -> list[Target]:
        if lane is self.lanes[0]:
            lane.open = list(lane.queue.targets())
            return lane.open
        if lane.faults >= MOST_FAULTS or not self._bench.is_warm:
            return []
        lane.open = list(lane.queue.targets())
        if self.earlier:
            self._take_up(lane.open)
        now, rests = self._bench.work, self._rests_until
        return [
            target
            for target in lane.open
            if not target.fruitless
            or rests.get(target.key, 0) <= now
            or self._preferred[target.key]
        ]

    def _take_up(self, targets: list[Target]) -> None:
        for target in targets:
            if record := self.earlier.pop(target.key, None):
                self._seen[target.key] = target
                for count in ("attempts", "cost", "replays", "gains", "fruitless"):
                    setattr(target, count, getattr(record, count))

    def _best(self, lane: Lane, ready: list[Target]) -> tuple[Target, str]:
        due = f"the {lane.name} search was furthest below its share"
        if preferred := [target for target in ready if self._preferred[target.key]]:
            self._preferred[preferred[0].key] -= 1
            return preferred[0], f"{due}; the user asked for this target"
        if not self._bench.policy.ranked:
            return self._random.choice(ready), f"{due}; picked at random from {len(ready)}"
        kinds = {kind: self._promise(kind) for kind in {target.kind for target in ready}}

        def score(target: Target) -> float:
            expense = max(1.0, target.cost / (target.attempts or 1) / BACK_OFF)
            return (
                target.priority * kinds[target.kind] / (1 + target.fruitless) / math.sqrt(expense)
            )

        best = max(ready, key=score)
        rank = f"; first of {len(ready)} with score {score(best):.3g}" if len(ready) > 1 else ""
        return best, due + rank + (f": {best.reason}" if best.reason else "")

    def _promise(self, kind: str) -> float:
        """How often this kind of target has paid off, starting from even odds."""
        paid = (self._payoffs[kind] + 4) / (self._attempts[kind] + 8)
        return float(paid**0.5 * self._bench.policy.weights.get(kind, 1.0))

    def _settle(self, lane: Lane, target: Target, cost: int, gains: int) -> None:
        self._seen[target.key] = target
        is_stale = lane is self.lanes[0] and target.fruitless >= STALE_SLICES
        share = self._bench.policy.shares[lane.name] * (STALE_SHARE if is_stale else 1)
        lane.spent += cost / share
        target.attempts += 1
        target.cost += cost
        target.gains += gains
        target.fruitless = 0 if gains else target.fruitless + 1
        self._attempts[target.kind] += 1
        self._payoffs[target.kind] += bool(gains)
        doublings = min(target.fruitless - 1 + _EXTRA_DOUBLINGS[target.state], MOST_DOUBLINGS)
        self._rests_until[target.key] = self._bench.work + int(max(BACK_OFF, cost) * 2.0**doublings)

    def left(self) -> list[Target]:
        return [target for lane in self.lanes for target in lane.queue.targets()]

    def records(self) -> list[TargetRecord]:
        targets = {**self._seen, **{target.key: target for target in self.left()}}
        return list(map(_record, targets.values()))

    def attempted(self) -> list[TargetRecord]:
        """The targets whose attempts a later campaign should know of. Traces are made anew."""
        return [_record(each) for each in self._seen.values() if each.kind not in _NEVER_DONE]


def _record(target: Target) -> TargetRecord:
    return TargetRecord.model_validate(target, from_attributes=True)
