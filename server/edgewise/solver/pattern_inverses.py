"""Texts that a regular expression matches, or does not. Look-arounds are ignored, so check each."""

import heapq
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count, islice, zip_longest
from random import Random

from edgewise.solver.number_inverses import Inverse
from edgewise.solver.patterns import (
    automaton,
    captured,
    holds,
    match_edge,
    matches,
    plainest,
    ways,
)
from edgewise.solver.text_inverses import MAX_PLACES, variations

MAX_STEPS = 4_000
WALKS = 32
LONGEST_WALK = 600
BEFORE = -1
"""In place of a state: the match has not begun."""
EMPTY, OPEN, CLOSED = range(3)
"""Whether nothing has been written yet, or nothing more may be."""


@lru_cache(maxsize=512)
def mended(text: str, pattern: str, mark: int = 0, phase: int = EMPTY) -> str | None:
    """The text after the fewest edits that give it a match which passes the mark."""
    machine = automaton(pattern)
    serial = count()
    marks: dict[int, int] = {}
    frontier = [(0, 0, 0, BEFORE, phase, marks, "")]
    seen: set[tuple[int, int, int, bool]] = set()
    while frontier and len(seen) < MAX_STEPS:
        cost, _, place, at, phase, marks, written = heapq.heappop(frontier)
        marked = mark in marks
        if (place, at, phase, marked) in seen:
            continue
        seen.add((place, at, phase, marked))
        state, char = machine.states[max(at, 0)], text[place : place + 1]
        steps = [(3, 1, at, phase, "")] if char else []
        if at == BEFORE:
            steps += [(0, 1, at, OPEN, char)] * len(char) + [(0, 0, machine.start, phase, "")]
        elif state.kind == "done":
            if marked and (phase != CLOSED or not char):
                return written + text[place:]
        elif state.kind == "char":
            if phase != CLOSED and (members := plainest(state.detail)):
                fits = bool(char) and holds(state.detail, ord(char))
                steps.append((2, 0, state.next, OPEN, members[0]))
                if char:
                    steps.append(
                        (2 * (not fits), 1, state.next, OPEN, char if fits else members[0])
                    )
        elif state.kind == "anchor" and "BOUNDARY" not in state.detail:
            if "END" in state.detail or phase == EMPTY:
                steps.append((0, 0, state.next, CLOSED if "END" in state.detail else phase, ""))
        elif state.kind == "copy":
            piece = captured(written, marks, state.detail)
            read = len(piece) * text.startswith(piece, place)
            steps.append((2 * (len(piece) - read), read, state.next, phase, piece))
        else:
            marks = {**marks, state.detail: len(written)} if state.kind == "mark" else marks
            steps += [(0, 0, target, phase, "") for target in state.targets]
        for price, read, target, then, output in steps:
            entry = (place + read, target, then, marks, written + output)
            heapq.heappush(frontier, (cost + price, -next(serial), *entry))
    return None


def _covering(pattern: str) -> Iterator[str]:
    """For each character of the pattern, a shortest text that has it. Short texts fit any input."""
    states = automaton(pattern).states
    heads, tails = ways(pattern, False), ways(pattern, True)
    covered: set[int] = set()
    for at in sorted(heads.keys() & tails.keys(), reverse=True):
        # The rounds of a counted repetition are alike, and follow each other.
        is_round = states[at].detail in [states[each].detail for each in heads[at][-1:]]
        if states[at].kind == "char" and at not in covered and not is_round:
            covered.update(way := heads[at] + tails[at])
            yield "".join("".join(plainest(states[each].detail)[:1]) for each in way)


@lru_cache(maxsize=256)
def examples(pattern: str) -> list[str]:
    """Matches that take each of the pattern's alternatives, alone and in combinations."""
    alone = [mended("", pattern) or "", *islice(_covering(pattern), WALKS)]
    pairs = zip_longest(alone[::2], alone[1::2], _walks(pattern), fillvalue=alone[0])
    return [text for text in dict.fromkeys(chain(*pairs)) if matches(text, pattern, 0)]


def _walks(pattern: str) -> Iterator[str]:
    machine, random = automaton(pattern), Random(0)
    taken: Counter[tuple[int, int]] = Counter()
    for _ in range(WALKS):
        at, text, marks = machine.start, "", {}
        for _ in range(LONGEST_WALK):
            state = machine.states[at]
            if state.kind == "done":
                break
            if state.kind == "char":
                text += random.choice(plainest(state.detail) or [""])
            elif state.kind == "mark":
                marks[state.detail] = len(text)
            elif state.kind == "copy":
                text += captured(text, marks, state.detail)
            following = state.next
            if state.kind == "fork":
                # A long list of alternatives is a chain of forks, whose end needs more turns.
                onward = 6 if machine.states[state.other].kind == "fork" else 1
                lead = taken[at, state.next] * onward - taken[at, state.other]
                following = state.other if lead + random.uniform(-2, 2) > 0 else state.next
                taken[at, following] += 1
            at = following
        yield text


def _with_match(text: str, pattern: str, start: int, mark: int) -> Iterator[str]:
    head, rest = text[: max(start, 0)], text[max(start, 0) :]
    if (nearest := mended(rest, pattern, mark, OPEN if head else EMPTY)) is not None:
        yield head + nearest
    found = [each for each in examples(pattern) if match_edge(each, pattern, 0, mark) >= 0]
    for example in found[:2]:
        yield from (head + example, text + example, head + example + rest)
    yield from (head + example for example in found[2:MAX_PLACES])


def _without_match(text: str, pattern: str, start: int, mark: int) -> Iterator[str]:
    low, high = (match_edge(text, pattern, start, edge) for edge in (mark, mark + 1))
    guesses = [text[:low] + text[high:]]
    for place in range(low, min(high, low + MAX_PLACES)):
        guesses += [text[:place] + char + text[place + 1 :] for char in ("", "a", "0", "!")]
    guesses += [*variations(text), *examples(pattern)]
    return (guess for guess in guesses if match_edge(guess, pattern, start, mark) < 0)


def _matching(wanted: bool, text: str, pattern: str, start: int) -> Iterator[str]:
    return (_with_match if wanted else _without_match)(text, pattern, start, 0)


def _with_edge(wanted: int, text: str, pattern: str, start: int, mark: int) -> Iterator[str]:
    now = match_edge(text, pattern, start, mark)
    if wanted < 0:
        yield from _without_match(text, pattern, start, mark & ~1)
    elif now < 0:
        yield from _with_match(text, pattern, start, mark & ~1)
    elif wanted < now:
        yield text[:wanted] + text[now:]
    elif wanted - now <= LONGEST_WALK:
        yield text[:now] + (text[now - 1 : now] or "a") * (wanted - now) + text[now:]


PATTERN_INVERSES: dict[str, tuple[Inverse, ...]] = {
    "matches": (_matching,),
    "match_edge": (_with_edge,),
}
