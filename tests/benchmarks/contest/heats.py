"""Which trials are worth their time. A first heat sorts out subjects that can tell tools apart."""

import statistics

from contest import setups
from contest.trials import EDGEWISE

FIRST_SEED = 1
SEEDS = range(1, 6)
HARD_SECONDS = 0.1
"""Until about then, every policy only generates and mutates."""


def _searchers(subject):
    """The framework has had its first try in the screening."""
    return [EDGEWISE, *setups.PEERS[subject.case.language][1:]]


def goes_on(match, subject, trials):
    """Most survivors behave as the library does, and most bugs fall before policies differ."""
    if subject.mutation:
        firsts = (trials.stored(subject, tool, FIRST_SEED) for tool in _searchers(subject))
        return any(trial and trial.found for trial in firsts)
    if match.part != "ablations":
        return True
    times = [trial.seconds for seed in SEEDS if (trial := trials.stored(subject, EDGEWISE, seed))]
    return bool(times) and statistics.geometric_mean(times) > HARD_SECONDS


def due(match, subject, seed, trials):
    """The tools to run, each decided on once those before it have run."""
    heat = [EDGEWISE] * (match.part == "ablations")
    if subject.mutation:
        heat = _searchers(subject) * (seed == FIRST_SEED)
    yield from (tool for tool in match.tools if tool in heat)
    if goes_on(match, subject, trials):
        yield from (tool for tool in match.tools if tool not in heat)
