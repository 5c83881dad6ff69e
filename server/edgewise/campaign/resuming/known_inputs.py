"""The test's own examples and its saved failures. No campaign passes without having run them."""

from collections.abc import Iterable

from edgewise.campaign.bench import Bench
from edgewise.runtimes.protocol import Input, Origin


class KnownInputs:
    def __init__(self, bench: Bench) -> None:
        self.waiting: dict[Input, Origin] = {}
        self.tried: set[Input] = set()
        self._bench = bench

    def add(self, inputs: Iterable[Input], origin: Origin) -> None:
        self.waiting |= {each: origin for each in inputs if each not in self.tried}

    def run_some(self) -> None:
        """At least one of each origin, and as many more as one replay has time for."""
        replay = self._bench.replay_past_losses
        for origin in dict.fromkeys(self.waiting.values()):
            inputs = [each for each, its in self.waiting.items() if its == origin]
            # A worker that is lost without naming its input is asked for one alone.
            for each in replay(inputs, origin) or replay(inputs[:1], origin) or inputs[:1]:
                del self.waiting[each]
                self.tried.add(each)
