"""An execution as the core wants to hear of it."""

from __future__ import annotations

import inspect
from typing import Any

from edgewise.choices import encode_choices
from edgewise.workers.python import clock, literals
from edgewise.workers.python.channel import Message
from edgewise.workers.python.execution import Execution, Runner
from edgewise.workers.python.failures import message_of
from edgewise.workers.python.watchdog import Timeout


def describe_run(
    runner: Runner, execution: Execution, choices: list[Any], example: int | None, origin: str
) -> Message:
    """Call it before anything else runs, while the execution's probes are still there."""
    run: Message = {
        "input": {"choices": encode_choices(choices), "example": example},
        "origin": origin,
        "status": execution.status,
        "probes": list(set(execution.hits)),
        "at": clock.monotonic(),
        "detail": execution.block,
    }
    error = execution.error
    if execution.failure is not None:
        run["failure"] = runner.failures.describe(execution.failure)
    elif error is not None and execution.status in ("skipped", "timeout", "crash"):
        run["detail"] = message_of(error) or type(error).__name__
    return run


def show_arguments(runner: Runner, choices: list[Any], example: int | None) -> str:
    try:
        with runner.arguments(choices, example) as (arguments, used):
            if runner.given.is_state_machine:
                return f"a run of the state machine ({len(choices)} choices)"
            shown = literals.show(arguments)
            if len(arguments) < len(runner.strategies):
                return f"{shown} (generation stopped at the choices {_listed(choices)})".lstrip()
            return f"{shown}, then drew {_listed(choices[used:])}" if choices[used:] else shown
    except Timeout:
        return f"the choices {_listed(choices)}"


def arguments_source(runner: Runner, choices: list[Any], example: int | None) -> literals.Source:
    """Raises NoSource, with the reason, where no explicit example can stand for the input."""
    if runner.given.is_state_machine:
        raise literals.NoSource("A state machine's steps cannot be written as an @example.")
    calls: literals.Calls = {}
    try:
        with runner.arguments(choices, example, calls) as (arguments, used):
            if len(arguments) < len(runner.strategies):
                raise literals.NoSource("The generators did not produce every argument.")
            if used < len(choices) or any(
                repr(each) == "data()" for each in runner.strategies.values()
            ):
                raise literals.NoSource(
                    "The test draws values while it runs, as with st.data(), "
                    "and an @example cannot supply those."
                )
            namespace = getattr(inspect.unwrap(runner.test), "__globals__", {})
            return literals.to_source(arguments, namespace, calls)
    except Timeout as error:
        raise literals.NoSource("Writing the input as source took too long.") from error


def _listed(choices: list[Any]) -> str:
    return literals.show({"choices": choices}, 300).removeprefix("choices=")
