"""The automata for regular expressions, against `re`."""

import re
from random import Random

import pytest

from edgewise.solver.pattern_inverses import PATTERN_INVERSES, examples, mended
from edgewise.solver.patterns import look_alikes, match_edge, matches

PATTERNS = [
    r"\A(\d+)\.(\d*)(?:-(a|ab))?\Z",
    r"(a|ab)(b1|1)?",
    r"(?i)[^a-b\s]+?(A)",
    r"\b(\w{2,3})\b",
    r"(?<![0-1])(-?1)(?!\.)",
    r"(a*)(?=b)|(\D.)",
    r"([ab]+)-?\1\b",
    r"(?m)^(a)$",
    r"(?s)1.(?i:a)$",
    r"\A(?:(a+)+)+\Z",
]


def texts(count):
    random = Random(1)
    return ["".join(random.choices("aab1 0.-A\n", k=random.randint(1, 8))) for _ in range(count)]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_matches_and_groups_are_those_of_re(pattern):
    compiled = re.compile(pattern, re.ASCII)
    for text in texts(400) + examples(pattern):
        for start in (0, 1):
            found = compiled.search(text, start)
            assert matches(text, pattern, start) == bool(found), text
            for group in range(compiled.groups + 1) if found else ():
                edges = tuple(match_edge(text, pattern, start, 2 * group + end) for end in (0, 1))
                assert edges == found.span(group), (text, group)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_any_text_can_be_given_the_other_outcome(pattern):
    (inverse,) = PATTERN_INVERSES["matches"]
    for text in texts(40):
        wanted = not re.search(pattern, text)
        guesses = inverse(wanted, text, pattern, 0)
        assert any(bool(re.search(pattern, guess)) == wanted for guess in guesses), text


def test_mending_keeps_what_it_can():
    assert mended("2024-x1", r"\A\d{4}-\d\d\Z") == "2024-11"
    assert mended("see 7", r"(\d)(px)?", mark=4) == "see 7px"


def test_examples_take_every_alternative():
    words = {"null", "true", "false", "on", "off", "yes", "no", "~"}
    assert set(examples(rf"\A(?:{'|'.join(sorted(words))})\Z")) == words


def test_each_optional_part_has_an_example_of_its_own():
    assert {"1", "-1", "1.1", "1e1"} <= set(examples(r"\A-?\d+(?:\.\d+)?(?:e\d+)?\Z"))


def test_nested_repetition_is_no_slower_than_any_other():
    assert not matches("a" * 2000 + "!", PATTERNS[-1], 0)


def test_look_alikes_are_in_the_same_classes():
    assert look_alikes(r"[0-9a-f]+|[c-z]", "7") == [(48, 57), (97, 98)]
