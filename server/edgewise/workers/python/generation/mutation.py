"""New inputs from kept ones. A choice that no longer fits its draw is replaced as it is drawn."""

from __future__ import annotations

from typing import Any

from edgewise.workers.python.adapter.fast_data import Detour
from edgewise.workers.python.generation.alphabets import alphabet_of
from edgewise.workers.python.generation.corpus import Corpus, Seed
from edgewise.workers.python.generation.generator import Generator

_CHANGES = (1, 1, 1, 1, 1, 2, 2, 2, 3, 4)
FRESH = None


class Mutator:
    def __init__(self, generator: Generator, corpus: Corpus) -> None:
        self._generator = generator
        self._corpus = corpus
        self._random = generator.random
        self._pick = generator.integers.pick

    def mutate(self, seed: Seed) -> list[Any]:
        values = seed.values.copy()
        if not seed.free:
            return values
        if seed.switches and self._random() < 0.4 * len(seed.switches) / len(seed.free):
            return self._switch(values, self._pick(seed.switches), seed)
        reshape = len(seed.spans) > 2 and len(seed.scalars) < len(values) and self._random() < 0.4
        if not reshape or self._random() < 0.3:
            for _ in range(self._pick(_CHANGES)):
                indexes = seed.scalars if seed.scalars and self._random() < 0.92 else seed.free
                self._change(values, self._pick(indexes), seed)
        if reshape or (len(seed.spans) > 2 and self._random() < 0.08):
            self._reshape(values, seed)
        return values

    def _switch(self, values: list[Any], index: int, seed: Seed) -> list[Any]:
        """Another alternative takes other choices, and those after its strategy stay in step."""
        is_boolean = type(values[index]) is bool
        values[index] = not values[index] if is_boolean else FRESH
        # A span that starts with a boolean is an item, and the boolean belongs to its collection.
        wide = (span for span in seed.spans if span[2] - span[1] > 1)
        innermost = next((span for span in wide if span[1] + is_boolean <= index < span[2]), None)
        return Detour(values, innermost) if innermost else values

    def _change(self, values: list[Any], index: int, seed: Seed) -> None:
        value, limit = values[index], seed.limits[index]
        generator = self._generator
        kind = self._random()
        if value is FRESH or kind < (0.1 if limit[0] in ("string", "bytes") else 0.35):
            values[index] = FRESH
        elif limit[0] == "boolean":
            values[index] = not value
        elif kind > 0.88 and len(seed.scalars) > 1:
            self._relate(values, index, self._pick(seed.scalars))
        elif limit[0] == "integer":
            values[index] = generator.integers.nudge(value)
        elif limit[0] == "float":
            values[index] = generator.floats.nudge(value)
        else:
            texts: Any = generator.strings if limit[0] == "string" else generator.binaries
            alphabet = alphabet_of(limit[1]) if limit[0] == "string" else None
            other = self._pick(self._corpus.seeds or [seed]).values
            donor = texts.earlier(other, type(value)) or value
            values[index] = texts.fit(texts.edit(value, alphabet, donor), alphabet, *limit[-2:])

    def _relate(self, values: list[Any], index: int, other: int) -> None:
        """Make two choices equal, swap them, or move them together."""
        kind = self._random()
        if type(values[index]) is not type(values[other]):
            values[index] = FRESH
        elif kind < 0.6:
            values[index] = values[other]
        elif kind < 0.8 or type(values[index]) is not int:
            values[index], values[other] = values[other], values[index]
        else:
            step = self._generator.integers.nudge(values[index]) - values[index]
            values[index] += step
            values[other] += step if kind < 0.9 else -step

    def _reshape(self, values: list[Any], seed: Seed) -> None:
        label, start, end = self._pick(seed.spans)
        kind = self._random()
        # An item of a collection starts with the boolean that asked for it.
        for _ in range(3):
            if kind >= 0.6 or seed.values[start] is True:
                break
            label, start, end = self._pick(seed.spans)
        donor = self._pick(self._corpus.donors.get(label) or [values[start:end]])
        if kind < 0.2:
            del values[start:end]
        elif kind < 0.35:
            times = 1 if self._random() < 0.85 else self._pick((2, 3, 4, 8, 16, 32))
            values[end:end] = self._varied(values[start:end]) * times
        elif kind < 0.6:
            place = start if kind < 0.45 else end
            values[place:place] = donor if self._random() < 0.6 else _refreshed(donor)
        elif kind < 0.75:
            values[start:end] = donor
        elif kind < 0.93:
            _, first, last = self._pick([span for span in seed.spans if span[0] == label])
            copied = values[first:last]
            if kind < 0.82 and first >= end:
                values[first:last] = values[start:end]
            values[start:end] = self._varied(copied)
        else:
            del values[start:]

    def _varied(self, choices: list[Any]) -> list[Any]:
        """Often with one new value, since what is almost a copy seldom passes a new edge."""
        places = [index for index, choice in enumerate(choices) if type(choice) is not bool]
        if len(places) > 1 and self._random() < 0.4:
            choices[self._pick(places)] = FRESH
        return choices


def _refreshed(choices: list[Any]) -> list[Any]:
    """The same shape with new contents."""
    return [choice if type(choice) is bool else FRESH for choice in choices]
