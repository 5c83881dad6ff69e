"""Handing inputs to an ordinary run of Hypothesis, as its example database would."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from hypothesis.internal.conjecture.engine import ConjectureRunner

from edgewise.choices import Choice


@contextlib.contextmanager
def tried_first(inputs: Sequence[Sequence[Choice]]) -> Iterator[None]:
    """This works where the database is off, too. Choices can only make inputs of the domain."""
    engine: Any = ConjectureRunner
    generate = engine.generate_new_test_cases

    def try_ours_first(runner: Any) -> None:
        for choices in inputs:
            runner.cached_test_function(tuple(choices))
        generate(runner)

    engine.generate_new_test_cases = try_ours_first
    try:
        yield
    finally:
        engine.generate_new_test_cases = generate
