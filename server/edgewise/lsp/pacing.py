"""How long to wait for the cursor and for typing to rest."""

import asyncio
import time
from collections.abc import Awaitable, Callable

CURSOR_REST = 0.12
EDIT_REST = 0.02
TYPING_REST = 0.3
TYPING_PAUSE = 1.0


class Debounce:
    """Does the latest action once nothing new has come for a while."""

    def __init__(self) -> None:
        self._task: asyncio.Task[None] | None = None

    def call(self, seconds: float, action: Callable[[], Awaitable[None]]) -> None:
        async def later() -> None:
            await asyncio.sleep(seconds)
            await action()

        self.cancel()
        self._task = asyncio.create_task(later())

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()


class Typing:
    """A lone edit is run at once. One that overtakes the last one's results is part of a burst."""

    def __init__(self) -> None:
        self._unanswered_since: float | None = None

    def rest_after_edit(self) -> float:
        before, self._unanswered_since = self._unanswered_since, time.monotonic()
        in_burst = before is not None and self._unanswered_since - before < TYPING_PAUSE
        return TYPING_REST if in_burst else EDIT_REST

    def answered(self) -> None:
        self._unanswered_since = None
