"""The inputs that a campaign has found so far, in the order in which formulas are tried on them."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, get_args

from edgewise.inference.records import Stock
from edgewise.runtimes.protocol import Input

if TYPE_CHECKING:
    from edgewise.campaign.bench import Bench


class Stocks:
    def __init__(self, bench: Bench) -> None:
        self.inputs: dict[Stock, list[Input]] = {stock: [] for stock in get_args(Stock)}
        """Each list only grows."""
        self._bench = bench
        self._probes: set[int] = set()
        self._corpus_read = 0

    def refresh(self) -> None:
        corpus = self._bench.corpus
        for run in islice(corpus.values(), self._corpus_read, None):
            if run.input.example is None:
                is_pioneer = run.flagged or not run.probes <= self._probes
                self.inputs["pioneer" if is_pioneer else "novel"].append(run.input)
                self._probes |= run.probes
        self._corpus_read = len(corpus)
        failing = self.inputs["failing"]
        for record in self._bench.witnesses.records.values():
            found = record.witness.input
            if (
                record.witness.kind == "counterexample"
                and found.example is None
                and found not in failing
            ):
                failing.append(found)

    def take(
        self, stock: Stock, start: int, count: int, functions: set[int]
    ) -> tuple[list[Input], int]:
        """The next inputs that may reach one of the functions, and where to go on from."""
        taken: list[Input] = []
        end = start
        for each in self.inputs[stock][start:]:
            if len(taken) == count:
                break
            end += 1
            run = self._bench.corpus.get(each.id)
            if run is None or not functions.isdisjoint(run.probes):
                taken.append(each)
        return taken, end
