"""Taking over a `@given` test at the moment when Hypothesis would start generating."""

from __future__ import annotations

import contextlib
import inspect
import random
import sys
import traceback
import unittest
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

import hypothesis
import hypothesis.core
from hypothesis import Phase
from hypothesis._settings import local_settings
from hypothesis.control import BuildContext, _current_build_context
from hypothesis.errors import (
    FailedHealthCheck,
    Frozen,
    InvalidArgument,
    InvalidDefinition,
    StopTest,
    UnsatisfiedAssumption,
)
from hypothesis.internal import entropy
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import GLOBAL_CONSTANTS
from hypothesis.reporting import with_reporter
from hypothesis.strategies._internal.strategies import SampledFromStrategy

from edgewise.choices import Choice
from edgewise.workers.python.adapter.fast_data import FastData
from edgewise.workers.python.literals import Calls

DISCARDS = (UnsatisfiedAssumption, StopTest, Frozen)
MISUSES = (InvalidArgument, InvalidDefinition, FailedHealthCheck)
DRAW_CODES = {FastData.draw.__code__, ConjectureData.draw.__code__}
ASSUME_CODE = hypothesis.assume.__code__
FREE_FRAMES = 2000
"""What Hypothesis gives each execution."""

_core: Any = hypothesis.core


def framework_constants() -> list[Choice]:
    return [*GLOBAL_CONSTANTS.integers, *GLOBAL_CONSTANTS.floats, *GLOBAL_CONSTANTS.strings]


@contextlib.contextmanager
def intercepted(serve: Callable[[GivenTest], None], wanted: Callable[[], bool]) -> Iterator[None]:
    """Hand the next `@given` test that is called and `wanted` to `serve`, and do not run it."""
    state_class = _core.StateForActualGivenExecution
    run_engine, run_examples = state_class.run_engine, _core.execute_explicit_examples

    def without_database(state: Any) -> None:
        # Hypothesis deletes entries that stop failing, so a nested test must not see the user's.
        state.settings = hypothesis.settings(state.settings, database=None)
        run_engine(state)

    def choose(state: Any, *arguments: Any) -> Any:
        if _is_hypothesis_own(state) or not wanted():
            return run_examples(state, *arguments)
        _core.execute_explicit_examples = run_examples
        state.run_engine = lambda: take_over(state)
        if {Phase.reuse, Phase.generate}.isdisjoint(state.settings.phases):
            raise unittest.SkipTest("its settings leave out the phases that generate inputs")
        return ()

    def take_over(state: Any) -> None:
        state.ever_executed = True
        serve(GivenTest(state))

    state_class.run_engine, _core.execute_explicit_examples = without_database, choose
    try:
        yield
    finally:
        _core.execute_explicit_examples = run_examples


def _is_hypothesis_own(state: Any) -> bool:
    """`find` and `.example()` run a `@given` test of their own, whose failure is their result."""
    package, _, module = str(getattr(state.test, "__module__", "")).partition(".")
    return package == "hypothesis" and module != "stateful"


def is_wrapper(frame: FrameType) -> bool:
    """Hypothesis's wrappers claim the file and line of the function that they wrap."""
    return str(frame.f_globals.get("__name__")).startswith("hypothesis_temporary")


def forget_reproduction(test: Any) -> None:
    """`@reproduce_failure` would run one input in place of all others."""
    function = getattr(test, "__func__", test)
    if getattr(function, "_hypothesis_internal_use_reproduce_failure", None):
        function._hypothesis_internal_use_reproduce_failure = None


def on_constant(notice: Callable[[object], None]) -> None:
    """Call `notice` with each object that `st.just` or `st.sampled_from` is about to hand out."""
    strategy_class: Any = SampledFromStrategy
    transform = strategy_class._transform

    def noticing(strategy: object, element: object, **options: object) -> object:
        notice(element)
        return transform(strategy, element, **options)

    strategy_class._transform = noticing


@contextlib.contextmanager
def free_frames() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    depth = sum(1 for _ in traceback.walk_stack(sys._getframe()))
    # A margin for our own frames: what overflows here must overflow in Hypothesis too.
    sys.setrecursionlimit(depth + FREE_FRAMES + 50)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class _LeanContext(BuildContext):
    calls: Calls | None = None

    def record_call(self, obj: Any, func: Any, *, args: Any, kwargs: Any, **_: Any) -> None:
        if self.calls is not None:
            self.calls[id(obj)] = obj, func, args, kwargs


class GivenTest:
    def __init__(self, state: Any) -> None:
        self.state = state
        self.function: Callable[..., Any] = state.test
        self.strategies: dict[str, Any] = state.stuff.given_kwargs
        self.positional: tuple[Any, ...] = state.stuff.args
        self.fixed: dict[str, Any] = state.stuff.kwargs
        self.owner: object = state.stuff.selfy
        self.executor: Callable[[Any, Callable[[Any], Any]], Any] | None = (
            None if state.test_runner is _core.default_executor else state.test_runner
        )
        self.context = _LeanContext(ConjectureData.for_choices([]), wrapped_test=state.wrapped_test)
        self.is_state_machine = not state.print_given_args
        self.examples = self._explicit_examples()
        state.settings = hypothesis.settings(
            state.settings, deadline=None, verbosity=hypothesis.Verbosity.normal
        )

    def _explicit_examples(self) -> list[dict[str, Any]]:
        parameters = inspect.signature(self.function).parameters.values()
        names = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
        examples = []
        for example in reversed(
            getattr(self.state.wrapped_test, "hypothesis_explicit_examples", ())
        ):
            by_position = zip(names[-len(example.args) :], example.args, strict=False)
            arguments = {**dict(by_position), **example.kwargs}
            if arguments.keys() != self.strategies.keys() or len(example.args) > len(names):
                raise InvalidArgument("An @example has other arguments than the test's @given.")
            if example.raises is None:
                examples.append({name: arguments[name] for name in self.strategies})
        return examples if Phase.explicit in self.state.settings.phases else []

    @contextlib.contextmanager
    def lean_session(self) -> Iterator[None]:
        """Everything that Hypothesis sets up for each execution and that can be set up once."""
        with (
            free_frames(),
            local_settings(self.state.settings),
            _current_build_context.with_value(self.context),
        ):
            yield

    def reseed(self) -> None:
        # A new seeder each time: in some versions one may not run twice without its restorer.
        entropy.get_seeder_and_restorer(0)[0]()

    def random_states(self) -> list[object]:
        """Of the generators that Hypothesis reseeds for each execution."""
        managed = list(entropy.RANDOMS_TO_MANAGE.values())
        return [
            repr(each.getstate()) if each is not random else random.getstate() for each in managed
        ]

    def run_as_hypothesis(
        self, choices: Sequence[Choice], arguments: dict[str, Any] | None, notes: list[str]
    ) -> Any:
        """One execution through Hypothesis's own machinery, as for its final report."""
        data = ConjectureData.for_choices(choices)
        with with_reporter(lambda note: notes.append(str(note))):
            return self.state.execute_once(data, is_final=True, example_kwargs=arguments)
