"""Answering the core's requests from inside the test's call, with its fixtures set up."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from edgewise.choices import decode_choices
from edgewise.workers.python import witnesses
from edgewise.workers.python.descriptions import show_arguments
from edgewise.workers.python.search import Search

if TYPE_CHECKING:
    from edgewise.workers.python.channel import Channel, Message
    from edgewise.workers.python.execution import Runner
    from edgewise.workers.python.loader import Loader
    from edgewise.workers.python.watcher import Watcher


class Service:
    def __init__(self, runner: Runner, loader: Loader, tidy: Callable[[], None]) -> None:
        self._runner = runner
        self._loader = loader
        self._tidy = tidy

    @cached_property
    def _search(self) -> Search:
        return Search(self._runner, self._loader)

    def serve(self, channel: Channel) -> None:
        while (request := channel.receive()) and request["op"] != "close":
            try:
                reply = self._answer(request)
            except BaseException:
                reply = {"tool_error": traceback.format_exc()}
            channel.send(reply)
            self._tidy()
            _forget_log_records()

    def _answer(self, request: Message) -> Message:
        runner, op = self._runner, request["op"]
        if op == "examine":
            return witnesses.examine(runner, request)
        watcher = _make_watcher(request["watch"]) if request.get("watch") else None
        with runner.session():
            if op == "search":
                return self._search.search(request, watcher)
            if op == "replay":
                return self._search.replay(request, watcher)
            if op == "shrink":
                return witnesses.shrink(runner, request, watcher)
            if op == "show":
                choices, example = request["input"]["choices"], request["input"]["example"]
                return {"text": show_arguments(runner, decode_choices(choices), example)}
            if op == "trace":
                from edgewise.workers.python import tracing

                return tracing.serve(request, runner, watcher)
            if op == "narrate":
                from edgewise.workers.python import narration

                return narration.serve(request, runner, self._loader)
            from edgewise.workers.python import observation

            return observation.serve(request, self._loader)


def _make_watcher(watch: Message) -> Watcher:
    from edgewise.workers.python import observation

    return observation.make_watcher(watch)


def _forget_log_records() -> None:
    """pytest keeps a test's records until it ends, and this one runs millions of times."""
    for handler in logging.root.handlers:
        if type(handler).__name__ == "LogCaptureHandler":
            handler.reset()  # type: ignore[attr-defined]
