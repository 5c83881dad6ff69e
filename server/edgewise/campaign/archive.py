"""A campaign's way to its store. Trouble there is reported, and never costs a result."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from edgewise.errors import UserError
from edgewise.evidence.database import Unusable
from edgewise.evidence.store import Store

Result = TypeVar("Result")


class Archive:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._store: Store | None = None
        self._unusable = False
        self._problems: dict[str, str] = {}
        """By what could not be done, until it has been."""

    @property
    def problem(self) -> str | None:
        return next(reversed(self._problems.values()), None)

    @property
    def store(self) -> Store:
        """Raises UserError."""
        self._store = self._store or Store(self._root)
        return self._store

    def read(self, query: Callable[[Store], Result]) -> Result | None:
        with contextlib.suppress(UserError):
            return self._try("reading", "Earlier evidence was not used.", query)
        return None

    def save(self, subject: str, change: Callable[[Store], None]) -> bool:
        """A failure stands until the same subject has been saved."""

        def whole(store: Store) -> None:
            with store.saving():
                change(store)

        with contextlib.suppress(UserError):
            self._try(subject, f"This campaign's {subject} were not saved.", whole)
            self.forget_failure(subject)
            return True
        return False

    def forget_failure(self, subject: str) -> None:
        self._problems.pop(subject, None)

    def _try(self, subject: str, loss: str, action: Callable[[Store], Result]) -> Result:
        if self._unusable:
            raise UserError(self.problem)
        try:
            return action(self.store)
        except UserError as error:
            self._unusable = isinstance(error, Unusable)
            loss = "Nothing is stored until then." if self._unusable else loss
            self._problems[subject] = f"{error} {loss}"
            raise

    def close(self) -> None:
        if self._store:
            self._store.close()
