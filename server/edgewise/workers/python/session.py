"""A worker's life: guard, loader, and then the project's own pytest."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib.util
import os
import sys
from pathlib import Path

from _pytest.assertion.rewrite import rewrite_asserts
from _pytest.capture import DontReadFromInput

from edgewise.workers.python import output
from edgewise.workers.python.channel import Channel, Message
from edgewise.workers.python.collection import files_of
from edgewise.workers.python.guard import Guard
from edgewise.workers.python.loader import Loader, Rewrite
from edgewise.workers.python.plugin import Plugin
from edgewise.workers.python.pytest_running import prepare_for_tests, run_pytest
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
    build, selectors = configuration["build"], configuration["selectors"]
    files = [str(Path(root, file)) for file in files_of(selectors)]
    loader = Loader(
        root,
        configuration["cover"],
        configuration["buffers"],
        os.path.join(cache, "code"),
        build,
        _rewriter(build, files),
    )
    plugin = Plugin(channel, selectors, root, loader, guard, slate)
    if build == "trace":
        from edgewise.workers.python import tracing

        tracing.install(loader)
    loader.install()
    guard.install()
    run_pytest(plugin, scratch, configuration["arguments"], files)
    plugin.ended_early(output.take(LONGEST_REPORT))


def _rewriter(build: str, test_files: list[str]) -> Rewrite | None:
    if build == "trace":
        from edgewise.workers.python import tracing

        return tracing.rewrite
    return functools.partial(_explain_assertions, test_files) if build == "plain" else None


def _explain_assertions(test_files: list[str], tree: ast.Module, path: str) -> ast.Module:
    """Give test files pytest's assertion messages. Its own hook would bypass our loader."""
    if path in test_files:
        rewrite_asserts(tree, b"", path, None)
    return tree
