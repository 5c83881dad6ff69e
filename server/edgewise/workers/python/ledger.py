"""Recording executions: what is new, what is kept as a seed, and what the core is told."""

from __future__ import annotations

import contextlib
import inspect
from collections import Counter
from typing import TYPE_CHECKING

from edgewise.digests import input_id
from edgewise.workers.python import literals, probes
from edgewise.workers.python.adapter.fast_data import LARGEST_INPUT, FastData
from edgewise.workers.python.descriptions import arguments_source, describe_run, show_arguments
from edgewise.workers.python.generation.corpus import Corpus, Seed
from edgewise.workers.python.generation.frontier import Ending, Frontier
from edgewise.workers.python.generation.harvest import Harvest
from edgewise.workers.python.generation.novelty import Novelty
from edgewise.workers.python.generation.sweeps import Sweeps

if TYPE_CHECKING:
    from edgewise.workers.python.channel import Message
    from edgewise.workers.python.execution import Execution, Runner
    from edgewise.workers.python.loader import Loader

MOST_REPORTS_OF_A_KIND = 3
REMEMBERED_PROBES = 2_000_000
EASY_EXECUTIONS = 3000
DISCARDED_WEIGHT = 0.2


class Ledger:
    def __init__(self, runner: Runner, loader: Loader) -> None:
        self._runner = runner
        self._loader = loader
        names = getattr(inspect.unwrap(runner.test), "__globals__", {})
        self._test_path = loader.relative(names.get("__file__", ""))
        self._totals: Counter[int] = Counter()
        self.corpus = Corpus(runner.generator.random)
        self.sweeps = Sweeps()
        self.seeds: dict[str, Seed] = {}
        self.urgent = False
        """The batch holds something that the core should hear of at once."""
        self._frontier, self._discarded = Frontier(), Novelty()
        self._paths: dict[int, tuple[Ending, tuple[int, ...]]] = {}
        """The probes of paths seen before, by hash. A repeat of one is only counted."""
        self._path_room = REMEMBERED_PROBES
        self._repeats: list[int] = []
        self._statuses: Counter[str] = Counter()
        self._runs: list[Message] = []
        self._reports: Counter[str] = Counter()
        self._covered: set[int] = set()
        self._executions = 0
        self._functions: set[int] = set()
        self._new_functions: list[int] = []
        self._only_discarded: set[int] = set()
        self._apart: set[int] = set()
        self._told: dict[str, set[object]] = {"discarded": set(), "apart": set(), "sources": set()}
        self._harvest = Harvest(loader, runner.generator.dictionary)
        self._set_apart()

    def record(
        self,
        data: FastData,
        execution: Execution,
        origin: str,
        example: int | None,
        report: bool,
        keep: bool,
        flagged: bool,
    ) -> None:
        status, hits = execution.status, execution.hits
        path = hash(tuple(hits))
        if status == "passed" and path in self._paths and not (report or keep or probes.apart):
            self._repeats.append(path)
            return

        self._statuses[status] += 1
        rare: list[int] = []
        first, totals = False, self._totals
        if status in ("passed", "failed"):
            passes = Counter(hits)
            ending = self._frontier.ending_of(passes)
            rare, totals = self._frontier.advance(passes, data.length, ending), ending.totals
            if first := bool(rare) and not self._covered.issuperset(rare):
                self._cover(passes, origin)
            if self._path_room > 0 and path not in self._paths:
                self._paths[path] = ending, tuple(passes)
                self._path_room -= len(passes) + 8
        elif status == "discarded" and data.length <= LARGEST_INPUT:
            self._only_discarded.update(hits)
            # Getting past one more precondition is progress, although it is no edge.
            rare = self._discarded.new_probes(Counter([*hits, *probes.apart, _place(execution)]))
            self._harvest.add(rare)
        if probes.apart:
            self._set_apart()

        trouble = status not in ("passed", "discarded") and self._is_news(execution)
        if not (rare or trouble or report or keep):
            return
        run = describe_run(self._runner, execution, data.values, example, origin)
        run["novel"], run["flagged"] = bool(rare), flagged
        if (rare or keep) and example is None and status in ("passed", "failed", "discarded"):
            weight = DISCARDED_WEIGHT if status == "discarded" else 2.0 if first or keep else 1.0
            seed = Seed(data, rare, totals, len(hits) / 8 + 20, weight)
            if self.seeds.setdefault(input_id(run["input"]["choices"]), seed) is seed:
                self.corpus.add(seed)
                if first:
                    self.sweeps.add(seed)
        if first or trouble or keep:
            run["shown"] = show_arguments(self._runner, data.values, example)
        if first or keep:
            with contextlib.suppress(literals.NoSource):
                run["source"] = arguments_source(self._runner, data.values, example).text
        self._runs.append(run)

    def flush(self) -> Message:
        """The batch since the last flush."""
        counts = self._count_passes()
        self._executions += self._statuses.total()
        sources = self._untold("sources", set(self._loader.sources))
        batch = {
            "statuses": dict(self._statuses),
            "runs": self._runs,
            "counts": counts,
            "discarded": self._untold("discarded", self._only_discarded),
            "apart": self._untold("apart", self._apart),
            "functions": [self._loader.functions[entry] for entry in self._new_functions],
            "sources": {path: self._loader.sources[path] for path in sources},
            "unsupported": self._loader.unsupported,
        }
        self._statuses.clear()
        self._runs, self._new_functions, self.urgent = [], [], False
        return batch

    def _count_passes(self) -> Counter[int]:
        """For each probe, how many executions have passed it since the last flush."""
        by_ending = {each: Counter(each.unflushed) for each in self._frontier.endings.values()}
        for path, count in Counter(self._repeats).items():
            self._statuses["passed"] += count
            ending, passed = self._paths[path]
            by_ending[ending].update(passed if count == 1 else dict.fromkeys(passed, count))
        self._repeats.clear()
        counts: Counter[int] = Counter()
        for ending, own in by_ending.items():
            ending.unflushed.clear()
            ending.totals.update(own)
            counts.update(own)
        self._totals.update(counts)
        return counts

    def _untold(self, name: str, known: set) -> list:  # type: ignore[type-arg]
        untold = known - self._told[name]
        self._told[name] |= untold
        return sorted(untold)

    def _is_news(self, execution: Execution) -> bool:
        kind = execution.status
        if execution.failure is not None:
            kind += self._runner.failures.key(execution.failure)
        self._reports[kind] += 1
        self.urgent |= self._reports[kind] == 1
        return self._reports[kind] <= MOST_REPORTS_OF_A_KIND

    def _cover(self, passes: Counter[int], origin: str) -> None:
        new = [probe for probe in passes if probe not in self._covered]
        if origin == "solver" or self._executions > EASY_EXECUTIONS:
            self._frontier.add_gate(new[-1])
        self._covered.update(new)
        self._harvest.add(new)
        for entry in map(self._loader.owner.get, new):
            if entry is not None and entry not in self._functions:
                self._functions.add(entry)
                self._new_functions.append(entry)
                if self._loader.functions[entry]["path"] == self._test_path:
                    self._frontier.add_check(self._loader.functions[entry])

    def _set_apart(self) -> None:
        if not self._apart.issuperset(probes.apart):
            self._apart.update(probes.apart)
        probes.apart.clear()


def _place(execution: Execution) -> int:
    """Stands for the lines that a discard was raised through; negative, unlike any probe."""
    place = 0
    entry = execution.error.__traceback__ if execution.error else None
    while entry is not None:
        if "assume" in entry.tb_frame.f_code.co_names:
            place += entry.tb_lineno
        entry = entry.tb_next
    return -1 - place
