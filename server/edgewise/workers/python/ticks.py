"""Calling a function on the main thread now and then, whatever that thread is doing."""

from __future__ import annotations

import _thread
import signal
from collections.abc import Callable
from types import FrameType

TICK_SECONDS = 0.05
Handler = Callable[[int, FrameType | None], None]


class TimerTicks:
    """By the virtual timer, because tests own the real one."""

    def start(self, handler: Handler) -> None:
        signal.signal(signal.SIGVTALRM, handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, TICK_SECONDS, TICK_SECONDS)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class ThreadTicks:
    """By a thread that `threading` does not list. It sends no real signal."""

    def __init__(self) -> None:
        self._turn: object = None

    def start(self, handler: Handler) -> None:
        signal.signal(signal.SIGABRT, handler)
        self._turn = object()
        _thread.start_new_thread(self._tick, (self._turn,))

    def stop(self) -> None:
        self._turn = None

    def _tick(self, turn: object) -> None:
        never = _thread.allocate_lock()  # Tests patch `time.sleep`.
        never.acquire()
        while not never.acquire(timeout=TICK_SECONDS) and self._turn is turn:
            _thread.interrupt_main(signal.SIGABRT)


Ticks = TimerTicks if hasattr(signal, "setitimer") else ThreadTicks
