"""A short text that some patterns match and others do not, found in the product of their automata.

Look-behinds of several characters and back-references are taken to hold, so check the text.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count, pairwise

from edgewise.solver.patterns import DONE, WORD, Bounds, State, automaton, holds, plainest, ways

STEP_WORK = 2
THREAD_WORK = 4
FAR = 1 << 20

Promise = tuple[bool, "Threads"]
"""A look-ahead that is still open: whether it must match, and how far it has come."""
Thread = tuple[int, frozenset[Promise]]
Threads = frozenset[Thread]
Rule = tuple[str, bool]
"""A pattern, and whether it must match."""

_MATCHED: Thread = (DONE, frozenset())


class Reader:
    """Runs an automaton a character at a time, along all its paths at once."""

    def __init__(self, pattern: str) -> None:
        self.machine = automaton(pattern)
        self.first = self._spread(self.machine.start, frozenset(), "")
        self._distances = {at: len(way) for at, way in ways(pattern, True).items()}
        self._steps: dict[tuple[Threads, str], Threads] = {}
        self._estimates: dict[Threads, int] = {}

    def _spread(self, start: int, promises: frozenset[Promise], last: str) -> Threads:
        """Follows every way that reads nothing. `last` is the character before, if there is one."""
        threads, seen, pending = set(), set(), [(start, promises)]
        while pending:
            at, promises = thread = pending.pop()
            state = self.machine.states[at]
            if state.kind in ("char", "done"):
                threads.add(thread)
            elif thread not in seen and (demanded := self._demands(state, last)) is not None:
                seen.add(thread)
                pending += [(target, promises | demanded) for target in state.targets]
        return frozenset(threads)

    def _demands(self, state: State, last: str) -> frozenset[Promise] | None:
        """What passing the state asks of the text to come. None if it cannot be passed."""
        if state.kind == "look":
            back, wanted = state.detail
            if back:
                found = self.machine.run(last, state.other, [0]) is not None
                return frozenset() if back > 1 or found == wanted else None
            ahead = state.other
        elif state.kind != "anchor":
            return frozenset()
        elif "BEGINNING" in state.detail:
            return frozenset() if self.machine.allows(state, last, len(last)) else None
        elif "END" in state.detail:
            wanted, ahead = False, state.other
        else:
            is_after_word = bool(last) and holds(WORD, ord(last))
            wanted, ahead = is_after_word == ("NON" in state.detail), state.other
        return frozenset([(wanted, self._spread(ahead, frozenset(), last))])

    def _advance(self, threads: Threads, char: str) -> Threads:
        advanced: set[Thread] = set()
        for at, promises in threads:
            state = self.machine.states[at]
            if at != DONE and not holds(state.detail, ord(char)):
                continue
            moved = [(wanted, self._advance(ahead, char)) for wanted, ahead in promises]
            if not any(_is_settled(ahead, not wanted) for wanted, ahead in moved):
                still_open = frozenset(each for each in moved if not _is_settled(each[1], each[0]))
                advanced |= self._spread(state.next if at != DONE else DONE, still_open, char)
        return frozenset(advanced)

    def step(self, threads: Threads, char: str) -> Threads:
        if (threads, char) not in self._steps:
            after = self._advance(threads, char) | self._spread(
                self.machine.start, frozenset(), char
            )
            self._steps[threads, char] = frozenset([_MATCHED]) if _MATCHED in after else after
        return self._steps[threads, char]

    def estimate(self, threads: Threads) -> int:
        """About how many more characters a match needs."""
        if threads not in self._estimates:
            needs = (
                self._distances.get(at, FAR)
                + sum(self.estimate(ahead) for wanted, ahead in promises if wanted)
                for at, promises in threads
            )
            self._estimates[threads] = min(needs, default=FAR)
        return self._estimates[threads]


_reader = lru_cache(maxsize=128)(Reader)


def _is_settled(threads: Threads, outcome: bool) -> bool:
    return _MATCHED in threads if outcome else not threads


def _accepts(threads: Threads) -> bool:
    return any(
        at == DONE and all(_accepts(ahead) == wanted for wanted, ahead in promises)
        for at, promises in threads
    )


@lru_cache(maxsize=128)
def _letters(patterns: tuple[str, ...], alphabet: Bounds) -> list[str]:
    """One character of the alphabet for each class that the patterns tell apart."""
    sets = list({bounds for pattern in patterns for bounds in automaton(pattern).sets})
    classes: dict[tuple[bool, ...], list[int]] = defaultdict(list)
    for low, end in pairwise(sorted(set(alphabet).union(*sets))):
        if holds(alphabet, low):
            classes[tuple(holds(bounds, low) for bounds in sets)] += (low, end)
    return [plainest(tuple(bounds))[0] for bounds in classes.values()]


def shortest(
    rules: Sequence[Rule], like: str, alphabet: Bounds, longest: int, spend: Callable[[int], None]
) -> str | None:
    """Where it can, it has the characters of `like` at their places. None if there is no text."""
    readers = [(_reader(pattern), wanted) for pattern, wanted in rules]
    letters = _letters(tuple(pattern for pattern, _ in rules), alphabet)
    serial = count()
    first = tuple(reader.first for reader, _ in readers)
    frontier, sizes = [(0, 0, 0, "", first)], {first: 0}
    while frontier:
        *_, text, position = heapq.heappop(frontier)
        pairs = list(zip(readers, position, strict=True))
        if all(_accepts(threads) == wanted for (_, wanted), threads in pairs):
            return text
        spend(STEP_WORK * len(letters) * len(rules) + THREAD_WORK * sum(map(len, position)))
        size = len(text) + 1
        kept = [char for char in like[size - 1 : size] if holds(alphabet, ord(char))]
        for char in [*kept, *letters] if size <= longest else ():
            after = tuple(reader.step(threads, char) for (reader, _), threads in pairs)
            if sizes.get(after, FAR) <= size:
                continue
            sizes[after] = size
            needs = [
                reader.estimate(threads) if wanted else FAR * (_MATCHED in threads)
                for (reader, wanted), threads in zip(readers, after, strict=True)
            ]
            if max(needs) < FAR:
                heapq.heappush(
                    frontier, (size + 2 * sum(needs), -size, next(serial), text + char, after)
                )
    return None
