"""Programs and packages that tests need, installed once into the checkout's .tools folder."""

import asyncio
import contextlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import rattler
from filelock import FileLock

from edgewise.digests import digest

TOOLS = Path(__file__).parents[2] / ".tools"


def npm_packages(*specs):
    """A node_modules folder that holds these `name@version`s. Nothing may write into it."""
    folder = TOOLS / "npm" / digest(*sorted(specs))
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        wanted = dict(spec.rsplit("@", 1) for spec in specs)
        (draft / "package.json").write_text(json.dumps({"private": True, "dependencies": wanted}))
        flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--legacy-peer-deps"]
        subprocess.run(["npm", "install", "--loglevel=error", *flags], cwd=draft, check=True)
        with contextlib.suppress(OSError):  # Another test process was quicker.
            draft.rename(folder)
        shutil.rmtree(draft, ignore_errors=True)
    return folder / "node_modules"


def conda_programs(*specs):
    """The folder of the programs in these conda-forge packages."""
    prefix = TOOLS / "conda" / digest(*sorted(specs))
    prefix.parent.mkdir(parents=True, exist_ok=True)
    # A conda prefix cannot be moved into place, so test processes take turns.
    with FileLock(prefix.with_suffix(".lock")):
        if not (prefix / "complete").exists():
            asyncio.run(_install(specs, prefix))
            (prefix / "complete").touch()
    return prefix / "bin"


async def _install(specs, prefix):
    packages = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=TOOLS / "cache/index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=TOOLS / "cache/packages", show_progress=False)
