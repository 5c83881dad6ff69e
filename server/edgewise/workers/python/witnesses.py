"""Confirming, shrinking, pinning and saving one input."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from edgewise.choices import decode_choices, encode_choices
from edgewise.workers.python import clock, literals, output, probes
from edgewise.workers.python.adapter import database, shrinking
from edgewise.workers.python.adapter.given_test import free_frames
from edgewise.workers.python.descriptions import arguments_source, describe_run, show_arguments
from edgewise.workers.python.execution import ADMITTED, Execution, Runner
from edgewise.workers.python.failures import format_traceback

if TYPE_CHECKING:
    from edgewise.workers.python.channel import Message
    from edgewise.workers.python.watcher import Watcher

LONGEST_OUTPUT = 8000
MOST_NOTES = 400
WORK_PER_SHRINK_CALL = 400


def examine(runner: Runner, request: Message) -> Message:
    choices, example = decode_choices(request["input"]["choices"]), request["input"]["example"]
    if example is not None and example >= len(runner.given.examples):
        detail = "that @example is no longer in the test"
        gone = {"origin": "replay", "status": "skipped", "detail": detail}
        return {"run": {"input": request["input"], **gone}}
    notes: list[str] = []
    arguments = None if example is None else runner.given.examples[example]
    with output.recording():
        execution = runner.run_as_hypothesis(choices, arguments, notes)
    run = describe_run(runner, execution, choices, example, "replay")
    reply: Message = {
        "run": run,
        "notes": [note[:LONGEST_OUTPUT] for note in notes[:MOST_NOTES]],
        "output": output.take(LONGEST_OUTPUT),
    }
    if execution.failure is not None:
        reply["traceback"] = format_traceback(execution.failure)
    if request["save"] and execution.status == "failed":
        reply.update(_save(runner, choices, example))
    with runner.session():
        run["shown"] = show_arguments(runner, choices, example)
        if execution.status in ADMITTED:
            reply.update(_pin(runner, choices, example, _key(runner, execution)))
    run["source"] = reply.get("pin", {}).get("arguments")
    return reply


def _pin(runner: Runner, choices: list[Any], example: int | None, key: str | None) -> Message:
    try:
        source = arguments_source(runner, choices, example)
    except literals.NoSource as refusal:
        return {"pin_refusal": str(refusal)}
    again = runner.run_as_hypothesis([], source.rebuild(), [])
    if again.status not in ADMITTED or _key(runner, again) != key:
        return {"pin_refusal": "Written as an @example, the input gave another result."}
    return {"pin": {"arguments": source.text, "imports": source.imports}}


def _save(runner: Runner, choices: list[Any], example: int | None) -> Message:
    if example is not None:
        return {"save_note": "It is an @example of the test, so pytest already fails on it."}
    try:
        with runner.guard.lifted():
            database.save(runner.given.state, choices)
    except database.NotSaved as reason:
        return {"save_note": f"Not saved for pytest: {reason}."}
    return {"saved": True}


def _key(runner: Runner, execution: Execution) -> str | None:
    failure = execution.failure
    return None if failure is None else f"{execution.status} {runner.failures.key(failure)}"


def shrink(runner: Runner, request: Message, watcher: Watcher | None) -> Message:
    end = clock.monotonic() + request["seconds"]
    probe = request["probe"]
    calls = 0
    wanted: list[str | None] = []

    def keeps(data: Any) -> bool | None:
        nonlocal calls
        calls += 1
        with free_frames():  # The shrinker's own frames come out of the session's.
            execution = runner.run(data, watcher)
        probes.apart.clear()
        shows = watcher is not None and watcher.conclude(execution.status, data.choices, "shrink")
        if execution.status == "discarded":
            return None
        if watcher is not None or probe is not None:
            return execution.status in ADMITTED and (shows or probe in execution.hits)
        if not wanted:
            wanted.append(_key(runner, execution))
        return wanted[0] is not None and _key(runner, execution) == wanted[0]

    saved = runner.always_reseed, runner.publishes_choices, runner.interrupter.limit
    runner.always_reseed, runner.publishes_choices = True, False
    runner.interrupter.limit = max(0.1, min(saved[2], request["seconds"] / 2))
    try:
        choices, finished = shrinking.shrink(
            decode_choices(request["input"]["choices"]),
            keeps,
            lambda: calls < request["calls"] and clock.monotonic() < end,
        )
    finally:
        runner.always_reseed, runner.publishes_choices, runner.interrupter.limit = saved
    return {
        "input": {"choices": encode_choices(choices)},
        "finished": finished,
        "work": calls * WORK_PER_SHRINK_CALL,
    }
