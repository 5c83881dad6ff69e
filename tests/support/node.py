"""Small JavaScript and TypeScript projects on disk, with a real runner and fast-check."""

import json
import shutil
import textwrap
from pathlib import Path

from edgewise.project import Project
from support.tools import conda_programs, npm_packages

RUNNERS = {
    "node": ["tsx@4.23.15"],
    "vitest": ["vitest@4.1.12", "@fast-check/vitest@0.4.1"],
    "jest": ["jest@30.5.2", "ts-jest@29.4.16", "typescript@5.9.3", "@fast-check/jest@2.3.0"],
    "mocha": ["mocha@12.0.3", "tsx@4.23.15"],
}
TEST_SCRIPTS = {
    "node": "node --import tsx --test",
    "vitest": "vitest run",
    "jest": "jest",
    "mocha": "mocha --import tsx",
}


def node_program(major=22):
    return conda_programs(f"nodejs {major}.*") / "node"


def write_node_project(
    root, files, runner="node", fast_check="4.11.0", packages=(), manifest=None, **settings
):
    """It runs on the Node in PATH, unless `executable` names another."""
    specs = [f"fast-check@{fast_check}", *RUNNERS[runner], *packages]
    manifest = {
        "private": True,
        "type": "commonjs" if runner == "jest" else "module",
        "scripts": {"test": TEST_SCRIPTS[runner]},
        "devDependencies": dict(spec.rsplit("@", 1) for spec in specs),
        **(manifest or {}),
    }
    for name, source in {"package.json": json.dumps(manifest), **files}.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    if not (root / "node_modules").exists():
        (root / "node_modules").symlink_to(npm_packages(*specs))
    settings.setdefault("executable", Path(shutil.which("node")))
    return Project(root=root, language="node", **settings)
