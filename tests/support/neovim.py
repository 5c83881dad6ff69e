"""Installs conda-forge's Neovim into the checkout's ignored `.tools/` folder."""

import asyncio
from pathlib import Path

import rattler

TOOLS = Path(__file__).parents[2] / ".tools"
NEOVIM = "nvim 0.12.*"


def neovim():
    program = TOOLS / "neovim/bin/nvim"
    if not program.exists():
        asyncio.run(_install(TOOLS / "neovim"))
    return program


async def _install(prefix):
    packages = await rattler.solve(
        ["conda-forge"],
        [NEOVIM],
        gateway=rattler.Gateway(cache_dir=TOOLS / "cache/index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=TOOLS / "cache/packages", show_progress=False)
