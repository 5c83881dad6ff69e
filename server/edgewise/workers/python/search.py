"""The hot loop: generate or mutate, run, record."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from edgewise.choices import decode_choices
from edgewise.digests import input_id
from edgewise.workers.python.adapter.fast_data import FastData
from edgewise.workers.python.adapter.given_test import framework_constants
from edgewise.workers.python.clock import monotonic
from edgewise.workers.python.execution import ADMITTED, Execution, Runner
from edgewise.workers.python.generation.harvest import COMMON_SHAPES
from edgewise.workers.python.generation.mutation import Mutator
from edgewise.workers.python.ledger import Ledger
from edgewise.workers.python.resources import MOST_GROWTH, peak_memory
from edgewise.workers.python.work import PER_CHOICE, PER_PROBE, Calibration

if TYPE_CHECKING:
    from edgewise.workers.python.channel import Message
    from edgewise.workers.python.generation.corpus import Seed
    from edgewise.workers.python.generation.dictionary import Shelf
    from edgewise.workers.python.loader import Loader
    from edgewise.workers.python.watcher import Watcher

SMALL_RUNS = 24
"""The first inputs are small, because the first to reach an edge becomes its seed."""
SWEEP_SHARE = 0.25
"""Of mutations, while any are waiting."""
RESEEDED_RUNS = 50
TIMED_RUNS = 10
"""After this many, the usual time of an execution is taken to be known."""


class Search:
    def __init__(self, runner: Runner, loader: Loader) -> None:
        self._runner = runner
        self._generator = runner.generator
        self._ledger = Ledger(runner, loader)
        self._owner = loader.owner
        self._mutator = Mutator(runner.generator, self._ledger.corpus)
        self._calibration = Calibration()
        self._executions = 0
        self._seconds = 0.0
        self._work = 0.0
        self._timeouts = 0
        self._most_memory = peak_memory() + MOST_GROWTH
        runner.publishes_choices = True
        runner.given.reseed()
        self._seeded_states = runner.given.random_states()
        self._uses_random = False
        dictionary = self._generator.dictionary
        dictionary.add(dictionary.general, [*framework_constants(), *COMMON_SHAPES])

    def search(self, request: Message, watcher: Watcher | None) -> Message:
        generator, ledger = self._generator, self._ledger
        dictionary = generator.dictionary
        if request["tokens"]:
            dictionary.add(dictionary.compared, decode_choices(request["tokens"]))
        mode, most_work, admissions = request["mode"], request["work"], request["executions"]
        identities = (input_id(each["choices"]) for each in request["seeds"])
        focus = [ledger.seeds[each] for each in identities if each in ledger.seeds]
        started = monotonic()
        end = started + request["seconds"]

        while admissions > 0 and self._work < most_work and not ledger.urgent:
            generator.restyle(small=self._executions < SMALL_RUNS)
            prefix = self._propose(mode, focus, request["near"])
            origin = "mutation" if prefix else "random"
            if self._execute(prefix, origin, watcher).status in ADMITTED:
                admissions -= 1
            if monotonic() > end or self._executions == TIMED_RUNS or self._runner.is_exhausted:
                break
        return self._finish(watcher, started)

    def _propose(self, mode: str, focus: list[Seed], near: int | None) -> list[Any]:
        """The choices that an input starts with. A fresh one has none."""
        generator, ledger, corpus = self._generator, self._ledger, self._ledger.corpus
        seed = generator.integers.pick(focus) if focus else None
        if not seed and mode != "random" and generator.random() >= corpus.fresh_share:
            if generator.random() < SWEEP_SHARE and (variant := ledger.sweeps.next()):
                return variant
            seed = corpus.pick() if corpus.seeds else None
        generator.dictionary.lean_to(self._shelf_near(seed, near))
        return self._mutator.mutate(seed) if seed else []

    def _shelf_near(self, seed: Seed | None, function: int | None) -> Shelf | None:
        """Often, that of a function for whose sake this seed, or any, was kept."""
        generator, seeds = self._generator, self._ledger.corpus.seeds
        if not seeds or generator.random() < 0.4:
            return None
        if function is None:
            probes = (seed or generator.integers.pick(seeds)).rare_probes
            function = self._owner.get(generator.integers.pick(probes)) if probes else None
        return generator.dictionary.by_function.get(function or 0)

    def replay(self, request: Message, watcher: Watcher | None) -> Message:
        started = monotonic()
        for each in request["inputs"]:
            self._generator.restyle(small=True)
            choices = decode_choices(each["choices"])
            self._execute(
                choices, request["origin"], watcher, each["example"], True, request["keep"]
            )
            if monotonic() > started + request["seconds"]:
                break
        return self._finish(watcher, started)

    def _execute(
        self,
        prefix: Sequence[Any],
        origin: str,
        watcher: Watcher | None,
        example: int | None = None,
        report: bool = False,
        keep: bool = False,
    ) -> Execution:
        runner = self._runner
        data = FastData(prefix, self._generator)
        self._executions += 1
        flagged, disturbed = False, True
        if watcher is not None:
            before = watcher.work
            execution = runner.run(data, watcher, example)
            flagged = watcher.conclude(execution.status, data.values, origin)
            self._work += watcher.work - before
        elif SMALL_RUNS < self._executions < 200 and self._calibration.wanted:
            execution = self._calibration.measure(lambda: runner.run(data, None, example), data)
        else:
            execution, disturbed = runner.run(data, None, example), False
        self._work += (
            self._calibration.per_execution
            + len(data.values) * PER_CHOICE
            + len(execution.hits) * PER_PROBE
        )
        if self._executions <= RESEEDED_RUNS:
            self._check_random_use()
        if execution.status in ("failed", "definition-error"):
            # Watching keeps locals alive, which a test of lifetimes can tell. Judge it unwatched.
            if self._ran_unseeded() or disturbed:
                data = FastData(data.values, self._generator)
                execution = runner.run(data, None, example)
        elif execution.status == "timeout":
            self._timeouts += 1
            self._seconds -= monotonic() - runner.interrupter.since
        self._ledger.record(data, execution, origin, example, report, keep or flagged, flagged)
        return execution

    def _ran_unseeded(self) -> bool:
        if self._runner.always_reseed:
            return False
        self._check_random_use()
        return self._uses_random

    def _check_random_use(self) -> None:
        """Hypothesis reseeds the global generators for every execution, which can cost more than
        the execution. We stop once the test is seen not to use them, and resume if it ever does.
        """
        self._uses_random |= self._runner.given.random_states() != self._seeded_states
        self._runner.always_reseed = self._uses_random or self._executions < RESEEDED_RUNS

    def _set_time_limit(self) -> None:
        if self._executions >= TIMED_RUNS or self._timeouts:
            usual = max(self._seconds, 0) / max(self._executions - self._timeouts, 1)
            least = 0.1 if self._timeouts else 0.6
            self._runner.interrupter.limit = max(least, min(30 * usual, 60))

    def _finish(self, watcher: Watcher | None, started: float) -> Message:
        self._check_random_use()
        self._seconds += monotonic() - started
        self._set_time_limit()
        batch = self._ledger.flush()
        batch["work"], self._work = int(self._work) + 1, 0.0
        batch["worn_out"] = self._runner.is_exhausted or peak_memory() > self._most_memory
        batch["began"] = self._runner.began
        batch["oversized"], self._runner.oversized = self._runner.oversized, 0
        batch["watched"] = watcher.report() if watcher else None
        return batch
