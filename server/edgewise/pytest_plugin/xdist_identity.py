"""A plugin for a campaign's workers, which makes them pass for the pytest-xdist worker they serve.

Fixtures often choose a port or a database by `worker_id`. Without this, all would get the same.
"""

import json
import os

import pytest

VARIABLE = "EDGEWISE_XDIST_INPUT"


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    vars(config).update(workerinput=json.loads(os.environ[VARIABLE]), workeroutput={})
