"""pytest refuses a byte-order mark in pyproject.toml, even where that holds only our settings."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Generator
from typing import Any

import pytest

_toml: Any = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")


class MarkedSettings:
    """Lets it pass while pytest reads its configuration, which is before any conftest runs."""

    def __init__(self) -> None:
        self._loads = _toml.loads
        _toml.loads = lambda text, **options: self._loads(text.removeprefix("\ufeff"), **options)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None]:
        _toml.loads = self._loads
        yield
