"""`pytest --edgewise`. Every pytest run loads this module, so it imports nothing of ours."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

STARTING_PATH = tuple(sys.path)
"""The import path before any of the project's files has added to it."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("edgewise", "Edgewise")
    group.addoption(
        "--edgewise", action="store_true", help="run an Edgewise campaign on each Hypothesis test"
    )
    group.addoption(
        "--edgewise-budget",
        metavar="SECONDS",
        help="for each property, start-up included (default: the setting, or 10)",
    )
    group.addoption("--edgewise-max-executions", metavar="N", help="a bound that repeats exactly")
    group.addoption("--edgewise-seed", type=int, default=0, metavar="N", help="default: 0")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.edgewise:
        from edgewise.pytest_plugin.campaigns import Campaigns
        from edgewise.pytest_plugin.summary import Summary

        config.pluginmanager.register(Campaigns(config), "edgewise-campaigns")
        config.pluginmanager.register(Summary(), "edgewise-summary")
