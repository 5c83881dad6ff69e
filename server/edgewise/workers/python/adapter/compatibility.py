"""The start-up check that this Hypothesis behaves as the adapter expects."""

from __future__ import annotations

import os
from random import Random

OLDEST = (6, 148)
NEWEST_TESTED = (6, 179)
SUPPORTED = "Edgewise supports Hypothesis {}.{} to {}.{}".format(*OLDEST, *NEWEST_TESTED)


def find_problem(cache: str) -> str | None:
    """The end of a sentence about the interpreter, or None if all is well."""
    try:
        import hypothesis
    except Exception as error:
        return f"cannot import Hypothesis: {type(error).__name__}: {error}"
    found = f"has Hypothesis {hypothesis.__version__}"
    if tuple(map(int, hypothesis.__version__.split(".")[:2])) < OLDEST:
        return f"{found}; {SUPPORTED}"
    try:
        from edgewise.workers.python.adapter import (  # noqa: F401
            codec_tables,
            database,
            given_test,
            shrinking,
        )

        database.move_home(os.path.join(cache, "hypothesis"))
        codec_tables.install()
        _stop_harvesting_constants()
        _compare_with_real_draws()
        # Or Hypothesis's pytest plugin warns of that check, which `-W error` makes fatal.
        hypothesis.configuration.notice_initialization_restarted(warn=False)
    except Exception as error:
        return f"{found}, whose internals have changed ({error!r}); {SUPPORTED}"
    return None


def _stop_harvesting_constants() -> None:
    """It parses every local module, ours included, and the search has constants of its own."""
    from hypothesis.internal.conjecture import providers

    providers._get_local_constants = lambda: providers._local_constants


def _compare_with_real_draws() -> None:
    from hypothesis import strategies as st
    from hypothesis.control import BuildContext
    from hypothesis.internal.conjecture.data import ConjectureData

    from edgewise.workers.python.adapter.fast_data import FastData
    from edgewise.workers.python.generation.generator import Generator

    element = st.tuples(st.integers(0, 999), st.floats(0, 1), st.booleans() | st.binary())
    strategy = st.tuples(st.lists(element, min_size=1, max_size=3), st.lists(st.booleans()))

    def draw(data: ConjectureData) -> object:
        with BuildContext(data, wrapped_test=find_problem):
            return data.draw(strategy)

    generator = Generator(Random(0))
    for _ in range(3):
        fast = FastData((), generator)
        if draw(fast) != draw(ConjectureData.for_choices(fast.values)):
            raise ValueError("the same choices gave different values")
