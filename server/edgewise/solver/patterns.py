"""Regular expressions as automata, which match in linear time and can be walked to make text.

A pattern is written in the syntax of `re`. Its classes are ASCII, and an atomic group or a
possessive repetition is taken for a plain one.
"""

import importlib
import re
from bisect import bisect_right
from collections import defaultdict, deque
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
DONE = 0
PLAINEST = "1a0A-._ "
_CATEGORIES = {"DIGIT": "09", "WORD": "09AZ__az", "SPACE": "\t\r  "}

Bounds = tuple[int, ...]
"""A set of code points: the ascending places at which membership changes."""


@dataclass
class State:
    kind: str
    """`char`, `fork`, `mark`, `anchor`, `look`, `copy` (a back-reference) or `done`."""
    next: int = -1
    other: int = -1
    """A fork's second choice, or where what a look-around or an anchor looks for starts."""
    detail: Any = None

    @property
    def targets(self) -> tuple[int, ...]:
        return {"fork": (self.next, self.other), "done": ()}.get(self.kind, (self.next,))


def holds(bounds: Bounds, code: int) -> bool:
    return bool(bisect_right(bounds, code) & 1)


def bounds_of(spans: Iterable[tuple[int, int]], negated: bool = False) -> Bounds:
    edges: list[int] = []
    for low, high in sorted(spans):
        if edges and low <= edges[-1]:
            edges[-1] = max(edges[-1], high + 1)
        else:
            edges += (low, high + 1)
    return tuple(sorted({0, END_OF_CODES}.symmetric_difference(edges)) if negated else edges)


def spans_of(bounds: Bounds) -> list[tuple[int, int]]:
    return [(low, end - 1) for low, end in zip(bounds[::2], bounds[1::2], strict=True)]


@lru_cache(maxsize=1024)
def plainest(bounds: Bounds) -> list[str]:
    """The plainest members first, then the ends of its ranges. Printable ASCII, if it has any."""
    spans = spans_of(bounds)
    printable = [(max(low, 32), min(high, 126)) for low, high in spans if low < 127 and high > 31]
    ends = [chr(end) for span in printable or spans for end in span]
    return list(dict.fromkeys([*(char for char in PLAINEST if holds(bounds, ord(char))), *ends]))


def _category(name: str) -> Bounds:
    ends = list(map(ord, _CATEGORIES[name.rpartition("_")[2]]))
    return bounds_of(zip(ends[::2], ends[1::2], strict=True), "_NOT_" in name)


WORD = _category("WORD")


class Automaton:
    def __init__(self, pattern: str) -> None:
        try:
            tree = _parser.parse(pattern)
        except re.error as error:
            raise ValueError(pattern) from error
        self._flags: int = tree.state.flags
        self._copied: list[int] = []
        self.states = [State("done")]
        self.start = self._group(0, tree, DONE)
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
        if kind == "ANY" and self._flags & re.DOTALL:
            return self._add("char", then, detail=(0, END_OF_CODES))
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
            number, added, removed, items = value
            outer, self._flags = self._flags, (self._flags | added) & ~removed
            start = self._group(number, items, then) if number else self._sequence(items, then)
            self._flags = outer
            return start
        if kind == "ATOMIC_GROUP":
            return self._sequence(value, then)
        if kind.endswith("_REPEAT"):
            return self._repeat(value, kind != "MIN_REPEAT", then)
        if kind == "GROUPREF":
            self._copied += (2 * value, 2 * value + 1)
            return self._add("copy", then, detail=2 * value)
        if kind == "AT":
            return self._anchor(str(value), then)
        if kind in ("ASSERT", "ASSERT_NOT"):
            back = value[1].getwidth()[0] if value[0] < 0 else 0
            return self._add("look", then, self._sequence(value[1], DONE), (back, kind == "ASSERT"))
        raise ValueError(kind)

    def _anchor(self, name: str, then: int) -> int:
        if self._flags & re.MULTILINE and name in ("AT_BEGINNING", "AT_END"):
            name += "_LINE"
        ahead = WORD if "BOUNDARY" in name else bounds_of([(10, 10)] * ("LINE" in name), True)
        return self._add("anchor", then, self._add("char", DONE, detail=ahead), name)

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
        for first, shift in ((65, 32), (97, -32)) if self._flags & re.IGNORECASE else ():
            letters = [(max(low, first), min(high, first + 25)) for low, high in spans]
            spans += [(low + shift, high + shift) for low, high in letters if low <= high]
        return bounds_of(spans, negated)

    def run(self, text: str, state: int, places: Iterable[int]) -> dict[int, int] | None:
        """The marks of the first match that starts at one of these places."""
        failed: set[tuple[int | None, ...]] = set()
        copied = self._copied
        for first in places:
            pending: list[tuple[int, int, dict[int, int]]] = [(state, first, {})]
            while pending:
                at, place, marks = pending.pop()
                while True:
                    key = (at, place, *map(marks.get, copied)) if copied else (at, place)
                    if key in failed:
                        break
                    failed.add(key)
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
                    elif now.kind == "copy":
                        if not text.startswith(piece := captured(text, marks, now.detail), place):
                            break
                        place += len(piece)
                    elif not self.allows(now, text, place):
                        break
                    at = now.next
        return None

    def allows(self, state: State, text: str, place: int) -> bool:
        if state.kind == "look":
            back, wanted = state.detail
            found = place >= back and self.run(text, state.other, [place - back]) is not None
            return bool(found == wanted)
        if "BEGINNING" in state.detail:
            return place == 0 or ("LINE" in state.detail and text[place - 1] == "\n")
        if "END" in state.detail:
            rest = text[place : place + 1 + ("LINE" not in state.detail)]
            return not rest or (rest == "\n" and "STRING" not in state.detail)
        words = sum(holds(WORD, ord(char)) for char in text[max(0, place - 1) : place + 1])
        return (words == 1) != ("NON" in state.detail)


def captured(text: str, marks: dict[int, int], mark: int) -> str:
    """What the group that starts at this mark holds."""
    return text[marks.get(mark, 0) : marks.get(mark + 1, 0)]


automaton = lru_cache(maxsize=256)(Automaton)


def ways(pattern: str, backward: bool) -> dict[int, tuple[int, ...]]:
    """For each state, the states that read on a shortest way from the start, or to a match."""
    machine = automaton(pattern)
    links = defaultdict(list)
    for at, state in enumerate(machine.states):
        for target in state.targets:
            read = (at,) * (state.kind == "char")
            links[target if backward else at].append((at if backward else target, read))
    found: dict[int, tuple[int, ...]] = {}
    pending: deque[tuple[int, tuple[int, ...]]] = deque([(DONE if backward else machine.start, ())])
    while pending:
        at, way = pending.popleft()
        for other, read in links[at] if at not in found else ():
            longer = read + way if backward else way + read
            pending.insert(len(pending) if read else 0, (other, longer))
        found.setdefault(at, way)
    return found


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
    sets = automaton(pattern).sets
    signature = [holds(bounds, ord(char)) for bounds in sets]
    cuts = sorted({0, END_OF_CODES}.union(*sets))
    return [
        (low, end - 1)
        for low, end in pairwise(cuts)
        if [holds(bounds, low) for bounds in sets] == signature
    ]
