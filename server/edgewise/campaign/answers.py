"""The solver's answers, kept from one campaign to the next."""

from collections.abc import Callable
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, cast

from edgewise.campaign.symbolic import Symbolic
from edgewise.evidence.records import StoredAnswer, StoredAnswers, stored_size
from edgewise.runtimes.traces import Trace

if TYPE_CHECKING:
    from edgewise.campaign.bench import Bench
    from edgewise.solver.solver import Answer
    from edgewise.solver.tiers import Status

MOST_ANSWER_BYTES = 1 << 20
RECALL_WORK = 50


class RecallingSymbolic(Symbolic):
    """Asks the solver only what no earlier campaign has asked."""

    def __init__(self, bench: "Bench") -> None:
        super().__init__(bench)
        self.load: Callable[[], StoredAnswers] = StoredAnswers
        self.unsaved: dict[str, StoredAnswer] = {}

    @cached_property
    def _earlier(self) -> dict[str, StoredAnswer]:
        return _current(self.load())

    def flip(self, trace: Trace, index: int, effort: int = 0) -> "Answer":
        ask = super().flip
        return self._recall(trace, index, str(effort), lambda: ask(trace, index, effort))

    def boundaries(self, trace: Trace, index: int) -> "Answer":
        ask = super().boundaries
        return self._recall(trace, index, "boundaries", lambda: ask(trace, index))

    def _recall(self, trace: Trace, index: int, kind: str, ask: Callable[[], "Answer"]) -> "Answer":
        from edgewise.solver.solver import Answer  # A campaign that ends early never needs it.

        query = self.query_key(trace, index)
        key = f"{query}/{kind}"
        if known := self._earlier.get(key):
            self._bench.spend(RECALL_WORK)
            status = cast("Status", known.status)
            return Answer(status, known.candidates, known.tier, cached=True, query=query)
        answer = ask()
        if answer.tier != "timeout":  # That one speaks of the clock, not of the query.
            self.unsaved[key] = StoredAnswer.model_validate(answer, from_attributes=True)
        return answer

    def added_to(self, stored: StoredAnswers) -> StoredAnswers:
        """Newest first, as many as there is room for."""
        kept, room = {}, MOST_ANSWER_BYTES
        for key, answer in (*reversed(self.unsaved.items()), *_current(stored).items()):
            size = 100 + sum(map(stored_size, answer.candidates))
            if key not in kept and size <= room:
                kept[key], room = answer, room - size
        return StoredAnswers(solver=version("edgewise"), answers=kept)


def _current(stored: StoredAnswers) -> dict[str, StoredAnswer]:
    return stored.answers if stored.answers and stored.solver == version("edgewise") else {}
