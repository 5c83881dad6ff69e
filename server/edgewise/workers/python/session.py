"""A worker's life: guard, loader, and then the project's own pytest."""

from __future__ import annotations

import ast
import contextlib
import faulthandler
import functools
import importlib.util
import os
import random
import sys
import tempfile
from collections.abc import Callable

import pytest
from _pytest.capture import DontReadFromInput

from edgewise.workers.python import output
from edgewise.workers.python.channel import Channel, Message
from edgewise.workers.python.guard import Guard
from edgewise.workers.python.loader import Loader
from edgewise.workers.python.marked_settings import MarkedSettings
from edgewise.workers.python.plugin import Plugin
from edgewise.workers.python.resources import limit_resources
from edgewise.workers.python.slate import Slate

LONGEST_REPORT = 1 << 20


def preload() -> None:
    """Do in the launcher what every `pytest.main` would do again."""
    from _pytest.config import default_plugins

    for name in default_plugins:
        with contextlib.suppress(ImportError):
            importlib.import_module(f"_pytest.{name}")
    is_async = any(map(importlib.util.find_spec, ("pytest_asyncio", "anyio")))
    for name in ("pdb", "_sqlite3", *["asyncio"] * is_async):
        with contextlib.suppress(ImportError):
            importlib.import_module(name)


def work(channel: Channel, configuration: Message) -> None:
    root, cache, scratch = configuration["root"], configuration["cache"], configuration["folder"]
    slate = Slate(configuration["slate"])
    output.start_log(os.path.join(scratch, "output"))
    sys.stdin = DontReadFromInput()  # As under pytest's capture, which is off.
    limit_resources()
    prepare_for_tests(root, configuration["scratch"])

    guard = Guard(root, [scratch, cache], configuration["allow"])
    build = configuration["build"]
    loader = Loader(
        root,
        configuration["cover"],
        configuration["buffers"],
        os.path.join(cache, "code"),
        build,
        _rewriter(build, lambda: plugin.config),
    )

    def go_quiet() -> None:
        faulthandler.disable()
        output.silence()

    plugin = Plugin(channel, configuration["selectors"], root, loader, guard, slate, go_quiet)
    if build == "trace":
        from edgewise.workers.python import tracing

        tracing.install(loader)
    loader.install()
    guard.install()
    files = dict.fromkeys(each.partition("::")[0] for each in configuration["selectors"])
    arguments = [*configuration["arguments"], *own_arguments(scratch)]
    sys.argv = ["pytest", *arguments, *(os.path.join(root, file) for file in files)]
    pytest.main(sys.argv[1:], plugins=[plugin, MarkedSettings()])
    plugin.ended_early(output.take(LONGEST_REPORT))


def prepare_for_tests(root: str, temporary: str) -> None:
    tempfile.tempdir = temporary
    os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary))
    random.seed(0)  # So that every worker makes the same constants and parameters at import.
    # After everything that the environment provides, so that only failing imports change.
    sys.path += [root, *filter(os.path.isdir, [os.path.join(root, "src")])]


def own_arguments(scratch: str) -> list[str]:
    return [
        "--assert=plain",
        "--capture=no",
        "--color=no",
        f"--basetemp={scratch}/pytest",
        f"--override-ini=cache_dir={scratch}/pytest-cache",
        f"--override-ini=log_file={os.devnull}",
        "--override-ini=log_cli=false",
        "--override-ini=faulthandler_timeout=0",
    ]


def _rewriter(
    build: str, config: Callable[[], pytest.Config | None]
) -> Callable[[ast.Module, str], ast.Module] | None:
    if build == "trace":
        from edgewise.workers.python import tracing

        return tracing.rewrite
    return functools.partial(_explain_assertions, config) if build == "plain" else None


def _explain_assertions(
    config: Callable[[], pytest.Config | None], tree: ast.Module, path: str
) -> ast.Module:
    """Give test files pytest's assertion messages. Its own hook would bypass our loader."""
    from _pytest.assertion.rewrite import rewrite_asserts

    running = config()
    if running is not None and path in running.stash.get(Plugin.TEST_FILES, ()):
        rewrite_asserts(tree, b"", path, None)
    return tree
