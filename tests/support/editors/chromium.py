"""Chromium from PATH, or else Debian's, unpacked into .tools by any user."""

import os
import shutil
import subprocess

from filelock import FileLock

from support.tools import TOOLS

PACKAGES = ["chromium", "fonts-dejavu-core"]
FONTS = "<fontconfig><dir>{0}/usr/share/fonts</dir><cachedir>{0}/fonts</cachedir></fontconfig>"


def chromium():
    """The program, and the environment that it runs in."""
    if program := shutil.which("chromium") or shutil.which("chromium-browser"):
        return program, dict(os.environ)
    folder = TOOLS / "chromium"
    TOOLS.mkdir(exist_ok=True)
    with FileLock(TOOLS / "chromium.lock"):
        if not (folder / "fonts.conf").exists():
            _unpack(folder)
            (folder / "fonts.conf").write_text(FONTS.format(folder))
    libraries = [*folder.glob("**/lib/*-linux-gnu"), *folder.glob("usr/lib/*-linux-gnu/pulseaudio")]
    own = {
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries)),
        "FONTCONFIG_FILE": str(folder / "fonts.conf"),
    }
    return str(folder / "usr/lib/chromium/chromium"), os.environ | own


def _unpack(folder):
    """apt fetches what the system lacks, into folders of ours, so it needs no root."""
    state = TOOLS / "cache/apt"
    for name in ("lists/partial", "archives/partial"):
        (state / name).mkdir(parents=True, exist_ok=True)
    options = [f"Dir::State::Lists={state}/lists", f"Dir::Cache={state}", "Debug::NoLocking=1"]
    apt = ["apt-get", "-qq", *(f"-o{each}" for each in options)]
    # One unreachable source fails this, although Debian's own may have answered.
    subprocess.run([*apt, "update"], check=False)
    install = ["install", "--download-only", "--reinstall", "--no-install-recommends", *PACKAGES]
    subprocess.run([*apt, *install], check=True)
    for package in state.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
