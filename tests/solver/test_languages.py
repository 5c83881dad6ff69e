"""The product of automata, against trying every short text with `re`."""

import re
from itertools import product
from random import Random

from edgewise.solver.languages import shortest
from edgewise.solver.patterns import bounds_of

LETTERS = "a1-"
LONGEST = 5
PATTERNS = [
    r"\A\d+\Z",
    r"\A(?:a|1-)*\Z",
    r"a-|--",
    r"\A(?=.*1a)(?!.*aa).{3,4}\Z",
    r"\b1\b",
    r"a\B",
    r"(?<!-)1(?=a|\Z)",
    r"-\Z",
    r"\A.{4}",
]


def test_it_finds_a_text_exactly_when_there_is_one():
    random, alphabet = Random(1), bounds_of((ord(char), ord(char)) for char in LETTERS)
    texts = ["".join(each) for size in range(LONGEST + 1) for each in product(LETTERS, repeat=size)]
    outcomes = set()
    for _ in range(150):
        rules = [(pattern, random.random() < 0.6) for pattern in random.sample(PATTERNS, 3)]
        keeping = [
            text
            for text in texts
            if all(bool(re.search(pattern, text)) == wanted for pattern, wanted in rules)
        ]
        found = shortest(rules, random.choice(texts), alphabet, LONGEST, lambda _: None)
        assert found in (keeping or [None]), rules
        outcomes.add(found is None)
    assert outcomes == {True, False}


def test_it_keeps_the_characters_that_may_stay():
    assert shortest([(r"\A\d{3}-\Z", True)], "7x9", (32, 127), 9, lambda _: None) == "719-"
