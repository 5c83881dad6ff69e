"""Whatever is generated or mutated is in the domain, and Hypothesis replays it exactly."""

import contextlib
import math
import re
from collections import Counter
from random import Random

import pytest
from hypothesis import strategies as st
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData

from edgewise.workers.python.adapter.fast_data import LARGEST_INPUT, FastData
from edgewise.workers.python.adapter.given_test import framework_constants
from edgewise.workers.python.generation.corpus import Corpus, Seed
from edgewise.workers.python.generation.generator import Generator
from edgewise.workers.python.generation.mutation import Mutator

STRATEGIES = [
    st.integers(),
    st.integers(-3, 2**70),
    st.integers(max_value=-(10**30)),
    st.integers(2**2000, 2**2000 + 500),
    st.floats(),
    st.floats(-0.0, 0.0),
    st.floats(1e-3, 1e3, exclude_max=True),
    st.floats(max_value=-1e308),
    st.floats(min_value=math.inf),
    st.floats(-1, 1, allow_subnormal=False, width=32),
    st.text(),
    st.text("]^-\\", min_size=3, max_size=5),
    st.text(st.characters(min_codepoint=0xD800, exclude_categories=())),
    st.text(""),
    st.binary(min_size=4, max_size=4),
    st.lists(st.tuples(st.booleans(), st.binary()), min_size=2, max_size=4),
    st.lists(st.none(), min_size=3, max_size=3),
    st.lists(st.integers(0, 5), unique=True),
    st.dictionaries(st.text(), st.sampled_from("abc") | st.none()),
    st.fixed_dictionaries({"a": st.integers()}, optional={"b": st.floats()}),
    st.recursive(st.booleans(), st.lists, max_leaves=8),
    st.integers().filter(lambda n: n % 3 == 0).map(str),
    st.integers(0, 4).flatmap(lambda n: st.lists(st.integers(), min_size=n, max_size=n)),
    st.tuples(st.shared(st.integers(), key="k"), st.shared(st.integers(), key="k")),
    st.permutations(range(5)),
    st.datetimes(),
    st.timedeltas(),
    st.decimals(places=2, allow_nan=False),
    st.from_regex(r"[a-c]+\d?(x|yz)", fullmatch=True),
    st.uuids(),
]


def draw(strategy, data):
    with BuildContext(data, wrapped_test=draw):
        return repr(data.draw(strategy))


@pytest.mark.parametrize("strategy", STRATEGIES, ids=lambda strategy: repr(strategy)[:50])
def test_hypothesis_replays_generated_and_mutated_choices_exactly(strategy):
    generator = Generator(Random(1))
    generator.dictionary.add(generator.dictionary.general, framework_constants())
    corpus = Corpus(Counter(), generator.random)
    mutator = Mutator(generator, corpus)
    for number in range(200):
        generator.restyle()
        data = FastData(
            mutator.mutate(corpus.pick()) if corpus.seeds and number % 2 else (), generator
        )
        value = None
        with contextlib.suppress(StopTest, UnsatisfiedAssumption):
            value = draw(strategy, data)
        if value is not None and data.length <= LARGEST_INPUT:
            real = ConjectureData.for_choices(data.values)
            assert draw(strategy, real) == value
            assert (real.misaligned_at, len(real.choices)) == (None, len(data.values))
            corpus.add(Seed(data, (), 1, 1))
    assert len(corpus.seeds) > 100


@pytest.mark.parametrize(
    ("constants", "wanted"),
    [
        ([r"^rgb\((\d+),(\d+)\)$", "([unclosed]+", "[[:alpha:]]+"], r"rgb\(\d+,\d+\)"),
        ([0x2E3A, 0x2E3B], "\u2e3a\u2e3b"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_text_is_made_of_what_the_codes_patterns_and_code_points_stand_for(constants, wanted):
    generator = Generator(Random(1))
    generator.dictionary.add(generator.dictionary.functions, constants)

    def text():
        generator.restyle()
        return FastData((), generator).draw(st.text())

    assert any(re.search(wanted, text()) for _ in range(3000))
