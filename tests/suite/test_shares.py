"""Whole runs on a simulated clock, in which each campaign takes the time that it is given."""

import pytest

from edgewise.campaign.report import Report, Witness
from edgewise.runtimes.protocol import Input
from edgewise.suite.shares import Shares

START_UP = 0.3


def report_after(seconds, last_gain):
    gain = Witness(
        id="w",
        kind="edge",
        origin="mutation",
        arguments=None,
        shown="",
        found_after=last_gain,
        input=Input(),
        about="",
    )
    return Report(
        property="p",
        verdict="no-counterexample",
        ended="deadline",
        seconds=seconds,
        startup_seconds=START_UP,
        witnesses=[gain],
    )


def simulate(total, lanes, progressing):
    """The seconds that each property gets."""
    shares = Shares(total, lanes, len(progressing))
    spent, waiting = [0.0] * len(progressing), list(range(len(progressing)))
    turns = [(0.0, -1)] * lanes
    while waiting and (now := min(turns)[0]) < total - START_UP:
        lane = turns.index(min(turns))
        free, index, seconds = [total - end for end, _ in turns], turns[lane][1], 0
        if index >= 0:
            report = report_after(spent[index], spent[index] if progressing[index] else START_UP)
            shares.learn(report)
            seconds = shares.further_turn(report, free, len(waiting))
        if not seconds:
            seconds, index = shares.first_turn(free, len(waiting)), waiting.pop(0)
        seconds = min(seconds, total - now)
        spent[index] += seconds
        turns[lane] = now + seconds, index
    return spent


@pytest.mark.parametrize("lanes", [1, 2, 16])
@pytest.mark.parametrize("properties", [1, 3, 17, 400])
@pytest.mark.parametrize("every", [1, 3, 1000])
def test_no_property_is_starved_by_those_that_make_progress(lanes, properties, every):
    lanes = min(lanes, properties)
    total = max(10 * properties / lanes, 20)
    spent = simulate(total, lanes, [index % every == 0 for index in range(properties)])
    assert min(spent) >= 3


def test_progress_is_favoured_from_the_start_of_a_suite_to_its_end():
    spent = simulate(2000, 2, [index % 4 == 0 for index in range(400)])
    for part in (spent[:100], spent[100:200], spent[200:300], spent[300:]):
        progressing, others = sum(part[::4]) / 25, (sum(part) - sum(part[::4])) / 75
        assert progressing > 2 * others


def test_an_early_campaign_leaves_time_for_a_later_one():
    spent = simulate(60, 2, [index in (1, 4) for index in range(8)])
    assert min(spent[1], spent[4]) > 1.4 * max(spent[0], spent[2], spent[3])


def test_a_tight_budget_gives_some_a_turn_that_is_of_use():
    spent = simulate(20, 2, [False] * 400)
    assert sum(seconds >= 2 * START_UP for seconds in spent) > 50
    assert spent[-1] == 0
