"""One run of the project's test runner, with the worker preloaded."""

import json
import os
import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from edgewise.errors import UserError
from edgewise.home import cache_directory
from edgewise.project import Project
from edgewise.runtimes.node.files import read_json
from edgewise.runtimes.node.parser import parser_module
from edgewise.runtimes.node.programs import SOURCES
from edgewise.runtimes.node.runners import Plan, find_package
from edgewise.runtimes.protocol import Build

HEAP_MEGABYTES = 2048
_STACK_KILOBYTES = {"plain": 1010, "probe": 2000, "narrated": 3000, "trace": 4000}
"""V8 allows 984. What fits there must also fit with our frames and rewritten functions."""
_FAST_CHECK_MAJORS = range(3, 6)
_INHERITED_FROM_A_RUNNER = re.compile("NODE_TEST_CONTEXT|NODE_V8_COVERAGE|VITEST.*|JEST_WORKER_ID")


class Command(NamedTuple):
    words: list[str]
    cwd: Path
    environment: dict[str, str]


def prepare_run(
    project: Project,
    plan: Plan,
    build: Build,
    patterns: Sequence[str],
    folder: Path,
    **details: Any,
) -> Command:
    """`folder` is the run's own, and has a `tmp` in it.

    `details` are the rest of the worker's `Configuration`, in workers/node/types.d.ts.
    """
    cache, scratch = cache_directory().resolve(), folder / "tmp"
    configuration = {
        "build": build,
        "runner": plan.runner,
        "root": str(project.root.resolve()),
        "workspace": str(plan.workspace.resolve()),
        "file": str(plan.file.resolve()),
        "cache": str(cache),
        "folder": str(folder),
        "scratch": str(scratch),
        "parser": str(parser_module()),
        "packages": f"fast-check {fast_check_version(plan.file)}",
        "cover": project.cover,
        "allow": project.allow.model_dump(),
        "epoch": time.monotonic() - time.time(),
        "property": None,
        **details,
    }
    (folder / "configuration.json").write_text(json.dumps(configuration))
    _keep_tsx_cache(cache, scratch)
    inherited = {k: v for k, v in os.environ.items() if not _INHERITED_FROM_A_RUNNER.fullmatch(k)}
    environment = {**inherited, **plan.environment, **project.environment}
    preload = json.dumps(str(SOURCES / "preload.js"), ensure_ascii=False)
    options = f"--require {preload} --max-old-space-size={HEAP_MEGABYTES}"
    environment |= {
        "NODE_OPTIONS": f"{options} {environment.get('NODE_OPTIONS', '')}",
        "EDGEWISE_WORKER": str(folder / "configuration.json"),
        "CI": "1",  # Runners then write no snapshots.
        "NO_COLOR": "1",
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
    }
    environment.pop("FORCE_COLOR", None)
    if build != "plain":
        environment["TS_NODE_LOG_ERROR"] = "true"  # Rewritten code need not type-check.
    command = plan.command(project.executable, patterns, cache)
    command.insert(1, f"--stack-size={_STACK_KILOBYTES[build]}")
    if plan.runner == "mocha":
        command.append(f"--require={SOURCES / 'runners' / 'mocha.js'}")
    if plan.runner == "node" and details.get("standsBy"):
        command.insert(-1, f"--import={_write_warm_up(plan, folder, command).as_uri()}")
    return Command(command, plan.folder, environment)


def _write_warm_up(plan: Plan, folder: Path, command: list[str]) -> Path:
    """A module that loads fast-check, and starts tsx's compiler, which an edit always needs."""
    package = _find_fast_check(plan.file)
    manifest = read_json(package / "package.json")
    entry = package / manifest.get("module", "lib/fast-check.js")
    has_tsx = any(re.match(r"--import=(.*/)?tsx\b", word) for word in command)
    module = folder / ("warm-up.mts" if has_tsx else "warm-up.mjs")
    module.write_text(f"await import({json.dumps(entry.as_uri())}).catch(() => {{}});\n")
    return module


def give_buffers(folder: Path, buffers: dict[str, str]) -> None:
    """Until this is called, the run waits when it comes to its test file."""
    draft = folder / "buffers.draft"
    draft.write_text(json.dumps({os.path.realpath(path): text for path, text in buffers.items()}))
    draft.replace(folder / "buffers.json")


def fast_check_version(file: Path) -> str:
    """Raises UserError if the file has no fast-check that Edgewise can work with."""
    package = _find_fast_check(file)
    version = str(read_json(package / "package.json")["version"])
    if int(version.partition(".")[0]) not in _FAST_CHECK_MAJORS:
        raise UserError(f"{package} is version {version}. Edgewise needs fast-check 3, 4 or 5.")
    return version


def _find_fast_check(file: Path) -> Path:
    # With pnpm it may be visible only to the package that wraps it.
    wrappers = (find_package(file.parent, f"@fast-check/{name}") for name in ("vitest", "jest"))
    starts = [file.parent, *(wrapper.resolve() for wrapper in wrappers if wrapper)]
    package = next(filter(None, (find_package(start, "fast-check") for start in starts)), None)
    if package is None:
        raise UserError(
            f"fast-check is not installed for {file}. Install the project's packages, "
            "or add it with `npm install --save-dev fast-check`."
        )
    return package


def _keep_tsx_cache(cache: Path, scratch: Path) -> None:
    """tsx keeps its cache in the temporary folder, which is new for each worker."""
    if hasattr(os, "geteuid"):
        (cache / "tsx").mkdir(parents=True, exist_ok=True)
        (scratch / f"tsx-{os.geteuid()}").symlink_to(cache / "tsx")
