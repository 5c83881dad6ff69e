"""Regular expressions as automata, which match in linear time and can be walked to make text.

A pattern is written in the syntax of `re`, without back-references. Its classes are ASCII.
"""

import importlib
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

_parser = importlib.import_module("re._parser")

MAX_STATES = 4_000
MAX_UNROLLED = 40
"""A repetition that allows more than this many optional rounds is taken to allow any number."""
END_OF_CODES = 0x110000
_CATEGORIES = {"DIGIT": "09", "WORD": "09AZ__az", "SPACE": "\t\r  "}

Bounds = tuple[int, ...]
"""A set of code points: the ascending places at which membership changes."""


@dataclass
class State:
    kind: str
    """`char`, `fork`, `mark`, `anchor`, `look` or `done`."""
    next: int = -1
    other: int = -1
    """A fork's second choice, or where a look-around's own pattern starts."""
    detail: Any = None


def holds(bounds: Bounds, code: int) -> bool:
    return bool(bisect_right(bounds, code) & 1)


def _bounds(spans: Iterable[tuple[int, int]], negated: bool = False) -> Bounds:
    edges: list[int] = []
    for low, high in sorted(spans):
        if edges and low <= edges[-1]:
            edges[-1] = max(edges[-1], high + 1)
        else:
            edges += (low, high + 1)
    return tuple(sorted({0, END_OF_CODES}.symmetric_difference(edges)) if negated else edges)


def spans_of(bounds: Bounds) -> list[tuple[int, int]]:
    return [(low, end - 1) for low, end in zip(bounds[::2], bounds[1::2], strict=True)]


def _category(name: str) -> Bounds:
    ends = list(map(ord, _CATEGORIES[name.rpartition("_")[2]]))
    return _bounds(zip(ends[::2], ends[1::2], strict=True), "_NOT_" in name)


_WORD = _category("WORD")


class Automaton:
    def __init__(self, pattern: str) -> None:
        try:
            tree = _parser.parse(pattern)
        except re.error as error:
            raise ValueError(pattern) from error
        self._ignores_case = bool(tree.state.flags & re.IGNORECASE)
        self.states = [State("done")]
        self.start = self._group(0, tree, 0)
        self.sets: set[Bounds] = {state.detail for state in self.states if state.kind == "char"}

    def _add(self, kind: str, then: int = -1, other: int = -1, detail: Any = None) -> int:
        if len(self.states) >= MAX_STATES:
            raise OverflowError
        self.states.append(State(kind, then, other, detail))
        return len(self.states) - 1

    def _group(self, number: int, items: Any, then: int) -> int:
        body = self._sequence(items, self._add("mark", then, detail=2 * number + 1))
        return self._add("mark", body, detail=2 * number)

    def _sequence(self, items: Any, then: int) -> int:
        for code, value in reversed(items):
            then = self._item(str(code), value, then)
        return then

    def _item(self, kind: str, value: Any, then: int) -> int:
        if kind in ("LITERAL", "NOT_LITERAL", "ANY"):
            members = [("LITERAL", ord("\n") if kind == "ANY" else value)]
            return self._add("char", then, detail=self._set(members, kind != "LITERAL"))
        if kind == "IN":
            negated = str(value[0][0]) == "NEGATE"
            return self._add("char", then, detail=self._set(value[negated:], negated))
        if kind == "BRANCH":
            *options, start = [self._sequence(option, then) for option in value[1]]
            for option in reversed(options):
                start = self._add("fork", option, start)
            return start
        if kind == "SUBPATTERN":
            number, items = value[0], value[3]
            return self._group(number, items, then) if number else self._sequence(items, then)
        if kind in ("MAX_REPEAT", "MIN_REPEAT"):
            return self._repeat(value, kind == "MAX_REPEAT", then)
        if kind == "AT":
            return self._add("anchor", then, detail=str(value))
        if kind in ("ASSERT", "ASSERT_NOT"):
            back = value[1].getwidth()[0] if value[0] < 0 else 0
            return self._add("look", then, self._sequence(value[1], 0), (back, kind == "ASSERT"))
        raise ValueError(kind)

    def _repeat(self, repetition: Any, greedy: bool, then: int) -> int:
        least, most, items = repetition
        endless = most - least > MAX_UNROLLED
        start = then
        for _ in range(1 if endless else most - least):
            fork = self._add("fork")
            body = self._sequence(items, fork if endless else start)
            state = self.states[fork]
            state.next, state.other = (body, then) if greedy else (then, body)
            start = fork
        for _ in range(min(least, MAX_STATES)):
            start = self._sequence(items, start)
        return start

    def _set(self, members: Any, negated: bool) -> Bounds:
        spans = []
        for code, value in members:
            if str(code) == "CATEGORY":
                spans += spans_of(_category(str(value)))
            else:
                spans.append(value if str(code) == "RANGE" else (value, value))
        for first, shift in ((ord("A"), 32), (ord("a"), -32)) if self._ignores_case else ():
            letters = [(max(low, first), min(high, first + 25)) for low, high in spans]
            spans += [(low + shift, high + shift) for low, high in letters if low <= high]
        return _bounds(spans, negated)

    def run(self, text: str, state: int, places: Iterable[int]) -> dict[int, int] | None:
        """The marks of the first match that starts at one of these places."""
        failed: set[tuple[int, int]] = set()
        for first in places:
            pending: list[tuple[int, int, dict[int, int]]] = [(state, first, {})]
            while pending:
                at, place, marks = pending.pop()
                while (at, place) not in failed:
                    failed.add((at, place))
                    now = self.states[at]
                    if now.kind == "char":
                        if place == len(text) or not holds(now.detail, ord(text[place])):
                            break
                        place += 1
                    elif now.kind == "fork":
                        pending.append((now.other, place, marks))
                    elif now.kind == "mark":
                        marks = {**marks, now.detail: place}
                    elif now.kind == "done":
                        return marks
                    elif not self._allows(now, text, place):
                        break
                    at = now.next
        return None

    def _allows(self, state: State, text: str, place: int) -> bool:
        if state.kind == "look":
            back, wanted = state.detail
            found = place >= back and self.run(text, state.other, [place - back]) is not None
            return bool(found == wanted)
        if "BOUNDARY" not in state.detail:
            return place == (0 if "BEGINNING" in state.detail else len(text))
        words = sum(holds(_WORD, ord(char)) for char in text[max(0, place - 1) : place + 1])
        return (words == 1) != ("NON" in state.detail)


automaton = lru_cache(maxsize=256)(Automaton)


@lru_cache(maxsize=2048)
def _search(text: str, pattern: str, start: int) -> dict[int, int]:
    machine = automaton(pattern)
    return machine.run(text, machine.start, range(max(start, 0), len(text) + 1)) or {}


def matches(text: str, pattern: str, start: int) -> bool:
    return bool(_search(text, pattern, start))


def match_edge(text: str, pattern: str, start: int, mark: int) -> int:
    """Where group `mark // 2` of the first match starts or, if `mark` is odd, ends. Else -1."""
    return _search(text, pattern, start).get(mark, -1)


@lru_cache(maxsize=4096)
def look_alikes(pattern: str, char: str) -> list[tuple[int, int]]:
    """The code points that the pattern cannot tell from this one."""
    machine = automaton(pattern)
    tests_words = any("BOUNDARY" in each.detail for each in machine.states if each.kind == "anchor")
    sets = [*machine.sets, *[_WORD] * tests_words]
    signature = [holds(bounds, ord(char)) for bounds in sets]
    cuts = sorted({0, END_OF_CODES}.union(*sets))
    return [
        (low, end - 1)
        for low, end in pairwise(cuts)
        if [holds(bounds, low) for bounds in sets] == signature
    ]
