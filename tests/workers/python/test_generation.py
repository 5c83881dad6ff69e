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

from edgewise.workers.python.adapter.fast_data import LARGEST_INPUT, Detour, FastData
from edgewise.workers.python.adapter.given_test import framework_constants
from edgewise.workers.python.generation.corpus import Corpus, Seed
from edgewise.workers.python.generation.frontier import Frontier
from edgewise.workers.python.generation.generator import Generator
from edgewise.workers.python.generation.mutation import Mutator
from edgewise.workers.python.generation.regex_samples import sampler_of
from edgewise.workers.python.generation.sweeps import Sweeps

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
    corpus = Corpus(generator.random)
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
            corpus.add(Seed(data, (), Counter(), 1, 1))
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


@pytest.mark.parametrize(
    "pattern",
    [
        r"(?P<y>\d{4})-(0[1-9]|1[0-2])(?:T\d\d)?",
        r"(['\"])[^'\"\\]*\1",
        r"(<)?[a-f\s]+(?(1)>|;)",
        r"(?x) 0x [0-9a-f_]+ | [^a] . \W{2,3}",
        r"[\u4e00-\u9fff]+?x*",
    ],
)
def test_a_patterns_samples_match_it_and_vary(pattern):
    sampler, random = sampler_of(re.compile(pattern, re.DOTALL)), Random(1).random
    samples = {sampler(random, {}) for _ in range(300)}
    assert len(samples) > 30
    assert [each for each in samples if not re.fullmatch(pattern, each, re.DOTALL)] == []


def test_text_that_reached_a_new_edge_is_cut_and_thinned_once():
    data, sweeps = FastData([7, "a&#;"], Generator(Random(1))), Sweeps()
    draw(st.tuples(st.integers(), st.text()), data)
    for _ in range(2):
        sweeps.add(Seed(data, (), Counter(), 1, 1))
    variants = list(iter(sweeps.next, None))
    assert variants == [[7, text] for text in ("a", "a&", "a&#", "&#;", "a#;", "a&;")]


def test_a_probe_is_new_again_for_an_input_that_the_check_does_not_give_up_on():
    frontier, refused, parsed = Frontier(), 1, 2
    frontier.add_check({"edges": [{"id": refused, "kind": "handler"}]})

    def advance(*probes):
        passes = Counter(probes)
        return set(frontier.advance(passes, 5, frontier.ending_of(passes)))

    assert advance(parsed, refused) == {parsed, refused}
    assert advance(parsed, refused) == set()
    assert advance(parsed) == {parsed}
    assert advance(parsed) == set()


def test_what_follows_a_strategy_stays_in_step_when_it_takes_another_alternative():
    strategy = st.tuples(st.none() | st.tuples(st.integers(), st.floats()), st.text())
    generator = Generator(Random(1))
    data = FastData([1, 5, 0.5, "kept"], generator)
    draw(strategy, data)
    seed, mutator = Seed(data, (), Counter(), 1, 1), Mutator(generator, Corpus(generator.random))
    detours = (each for _ in range(300) if type(each := mutator.mutate(seed)) is Detour)
    values = {draw(strategy, FastData(detour, generator)) for detour in detours}
    assert values == {"(None, 'kept')", "((5, 0.5), 'kept')"}
