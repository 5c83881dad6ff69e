"""Running the project's own pytest, in this process and with nothing written or measured."""

from __future__ import annotations

import importlib
import os
import random
import sys
import tempfile
from collections.abc import Generator, Sequence
from typing import Any

import pytest

_toml: Any = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")

# Options of pytest and its plugins that would fork, measure, prompt or write reports.
_SWITCHED_OFF = {
    "numprocesses": 0,
    "dist": "no",
    "tx": [],
    "no_cov": True,
    "cov_source": [],
    "forked": False,
    "usepdb": False,
    "trace": False,
    "xmlpath": None,
    "log_file": None,
    "htmlpath": None,
    "report_log": None,
    "reruns": 0,
    "lf": False,
    "stepwise": False,
    "collectonly": False,
    "edgewise": False,
    "debug": None,
    "pastebin": None,
    "cacheclear": False,
    "failedfirst": False,
    "looponfail": False,
    "setuponly": False,
    "setupplan": False,
}


def prepare_for_tests(root: str, temporary: str) -> None:
    tempfile.tempdir = temporary
    os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary))
    random.seed(0)  # So that every worker makes the same constants and parameters at import.
    # After everything that the environment provides, so that only failing imports change.
    sys.path += [root, *filter(os.path.isdir, [os.path.join(root, "src")])]


def run_pytest(plugin: object, scratch: str, options: Sequence[str], last: Sequence[str]) -> None:
    """Our own options override the project's `options`, and `last` ends with what to collect."""
    own = [
        "--assert=plain",
        "--capture=no",
        "--color=no",
        f"--basetemp={scratch}/pytest",
        f"--override-ini=cache_dir={scratch}/pytest-cache",
        f"--override-ini=log_file={os.devnull}",
        "--override-ini=log_cli=false",
        "--override-ini=faulthandler_timeout=0",
    ]
    sys.argv = ["pytest", *options, *own, *last]
    pytest.main(sys.argv[1:], plugins=[plugin, _Adjustments()])


class _Adjustments:
    def __init__(self) -> None:
        self._config: pytest.Config | None = None
        # pytest refuses a byte-order mark in pyproject.toml, even if that holds only our settings.
        self._loads = _toml.loads
        _toml.loads = lambda text, **options: self._loads(text.removeprefix("\ufeff"), **options)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None]:
        _toml.loads = self._loads
        self._config = early_config
        _switch_off(early_config.known_args_namespace)
        yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_cmdline_parse(self) -> Generator[None]:
        yield
        if self._config:  # Before pytest itself acts on `--debug`.
            _switch_off(self._config.option)

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool:
        return True


def _switch_off(options: object) -> None:
    for name, value in _SWITCHED_OFF.items():
        if hasattr(options, name):
            setattr(options, name, value)
