"""Launch configurations that run one witness, once, in the project's own runner."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from edgewise.campaign.report import Witness
from edgewise.digests import digest
from edgewise.home import cache_directory
from edgewise.project import Project
from edgewise.runtimes.node.process import give_buffers
from edgewise.runtimes.node.programs import SOURCES
from edgewise.runtimes.node.runtime import NodeRuntime
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.python.launcher import launcher_command, worker_settings

Configuration = dict[str, Any]


def plan_debugging(project: Project, property_id: str, witness: Witness) -> Configuration:
    """For debugpy or js-debug. It runs the files on disk, under the side-effect guard.

    `whileChecking` is a breakpoint condition that holds in the witness's check, and so keeps a
    breakpoint from stopping in imports, fixtures and generators.
    """
    scratch = cache_directory() / "debugging" / digest(str(project.root), project.language)
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    describe = _python if project.language == "python" else _node
    return {
        "name": f"Edgewise: witness {witness.id}",
        "request": "launch",
        "console": "internalConsole",
        **describe(project, property_id, witness.input, scratch.resolve()),
    }


def _python(project: Project, property_id: str, input_: Input, scratch: Path) -> Configuration:
    plan = worker_settings(project) | {
        "scratch": str(scratch),
        "property": property_id,
        "input": input_.model_dump(),
    }
    plan_file = scratch / "plan.json"
    plan_file.write_text(json.dumps(plan), "utf-8")
    (python, *options, program), environment = launcher_command(project)
    return {
        "type": "debugpy",
        "python": python,
        "pythonArgs": options,
        "program": program,
        "args": ["debug", str(plan_file)],
        "cwd": str(project.root),
        "env": _additions(environment),
        "justMyCode": not project.cover,
        "subProcess": False,
        "whileChecking": "edgewise_checking",
    }


def _node(project: Project, property_id: str, input_: Input, scratch: Path) -> Configuration:
    (scratch / "tmp").mkdir()
    give_buffers(scratch, {})
    with NodeRuntime(project) as runtime:
        runtime.use_buffers({})
        in_full = runtime.needs_earlier_calls(property_id)
        (node, *arguments), cwd, environment = runtime.command(
            "plain", property_id, scratch, witness=input_.model_dump(), inFull=in_full
        )
    return {
        "type": "node",
        "runtimeExecutable": node,
        "runtimeArgs": arguments,
        "cwd": str(cwd),
        "env": _additions(environment),
        "outputCapture": "std",
        "pauseForSourceMap": True,
        "skipFiles": ["<node_internals>/**", "**/node_modules/**", f"{SOURCES}/**"],
        "whileChecking": "__edgewise.checking",
    }


def _additions(environment: dict[str, str]) -> dict[str, str]:
    """The debugger starts from the editor's environment, as the server did."""
    return dict(environment.items() - os.environ.items())
