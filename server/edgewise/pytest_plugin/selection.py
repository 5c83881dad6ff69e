"""A plugin for a campaign's workers, which keeps the test that the user's pytest has selected.

A worker collects one file, so a plugin that splits a suite into shards would choose other tests.
"""

from collections.abc import Generator

import pytest


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> Generator[None]:
    collected = list(items)
    yield
    kept = {item.nodeid for item in items}
    items += (item for item in collected if item.nodeid not in kept)
