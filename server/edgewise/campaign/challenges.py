"""The queue of hypothesis work: rounds of observation, and a challenge for each hypothesis."""

from collections.abc import Iterable
from typing import Any

from edgewise.campaign.report import Hypothesis
from edgewise.campaign.targets import Advance, Target


class ChallengeQueue:
    def __init__(self, bench: Any) -> None:
        self._bench = bench

    def targets(self) -> Iterable[Target]:
        return []

    def advance(self, target: Target) -> Advance:
        raise KeyError(target.key)

    def hypotheses(self) -> list[Hypothesis]:
        return []

    def candidates(self) -> dict[str, list[dict[str, object]]]:
        return {}

    def notes(self) -> list[str]:
        return []

    def target_key(self, hypothesis_id: str) -> str:
        return f"hypothesis:{hypothesis_id}"

    def watch_for(self, hypothesis_id: str) -> Any:
        raise KeyError(hypothesis_id)
