import itertools
import re

import pytest

from edgewise.workers.python import probes
from support.probed import Probed
from support.random_programs import World, Writer, outcome

PROGRAMS = range(120)
WORLDS = range(6)


def run(namespace, seed):
    world = World(seed)
    namespace.update(world.names())
    probes.hits.clear()
    return outcome(namespace["f"]), world.log


def without_repeats(log):
    """Python itself asks twice for the truth of some nested operands, by version."""
    return [event for event, _ in itertools.groupby(log)]


@pytest.fixture(scope="module")
def programs():
    return [Probed(Writer(seed).program()) for seed in PROGRAMS]


def test_probes_change_nothing_that_a_program_can_see(programs):
    for program in programs:
        plain = {}
        exec(program.text, plain)
        assert set(program.namespace["f"].__code__.co_varnames) == set(
            plain["f"].__code__.co_varnames
        )
        for seed in WORLDS:
            expected, expected_log = run(plain, seed)
            actual, log = run(program.namespace, seed)
            assert actual == expected, program.text
            assert without_repeats(log) == without_repeats(expected_log), program.text
            assert len(log) <= len(expected_log), program.text


def test_a_condition_reports_the_truth_of_each_value_that_it_saw(programs):
    compared = 0
    for program, seed in itertools.product(programs, WORLDS):
        _, log = run(program.namespace, seed)
        labels = [program.label(probe) for probe in probes.hits]
        reported = [label for label in labels if re.fullmatch(r"v\(\d+\): \w+", label)]
        made = [f"v({event[1]}): {str(event[2]).lower()}" for event in log if event[0] == "made"]
        decisions = set(program.labels())
        assert reported == [label for label in made if label in decisions], program.text
        compared += len(reported)
    assert compared > 1000


def test_no_edge_is_taken_before_one_of_its_parents(programs):
    checked = 0
    for program, seed in itertools.product(programs, WORLDS):
        run(program.namespace, seed)
        passed = set()
        for probe in probes.hits:
            if probe in program.edges:
                assert passed.intersection(program.edges[probe]["parents"]), program.text
                checked += 1
            passed.add(probe)
    assert checked > 1000
