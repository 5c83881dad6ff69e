"""Sets up the pinned JavaScript parser in Edgewise's cache."""

import shutil
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

from edgewise.digests import digest
from edgewise.errors import UserError
from edgewise.home import cache_directory
from edgewise.runtimes.node.programs import SOURCES, trusted_environment, trusted_program
from edgewise.runtimes.reaper import FAMILY, Reaper, end_tree

_MANIFESTS = [SOURCES / "parser" / name for name in ("package.json", "package-lock.json")]
_MODULE = "node_modules/@babel/parser/lib/index.js"
_INSTALL_SECONDS = 120
_GLANCE_SECONDS = 0.1
_RETRY_SECONDS = 30
"""An editor asks at every keystroke, and an offline machine is slow to refuse."""

_failures: dict[Path, tuple[float, str]] = {}
abandoned = Event()
"""Set by a process that is about to exit, and must not wait for npm in another thread."""


def parser_module() -> Path:
    """Installs the parser at the first use. Raises UserError, saying what is missing."""
    folder = cache_directory() / f"parser-{digest(_MANIFESTS[1].read_text('utf-8'))}"
    if not (folder / _MODULE).exists():
        retry_at, message = _failures.get(folder, (0.0, ""))
        if time.monotonic() < retry_at:
            raise UserError(message)
        trusted_program("node")
        npm = trusted_program("npm")
        try:
            _install(npm, folder)
        except (OSError, subprocess.SubprocessError) as error:
            message = (
                f"npm could not install the parser @babel/parser into {folder.parent}. Edgewise "
                f"needs to reach the npm registry once.\n{getattr(error, 'stderr', None) or error}"
            )
            _failures[folder] = time.monotonic() + _RETRY_SECONDS, message.strip()
            raise UserError(message.strip()) from error
    return folder / _MODULE


def _install(npm: Path, folder: Path) -> None:
    """The folder appears whole or not at all, so any number of processes may do this at once."""
    temporary = tempfile.mkdtemp(prefix="draft-", dir=folder.parent)
    with closing(Reaper(temporary)) as reaper:
        draft = Path(temporary, "parser").resolve()
        draft.mkdir()
        for manifest in _MANIFESTS:
            shutil.copyfile(manifest, draft / manifest.name)
        # With a prefix, npm does not look above it for a project and that project's .npmrc.
        command = [str(npm), "ci", "--prefix", str(draft), "--ignore-scripts", "--no-bin-links"]
        quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
        _run([*command, *quiet, "--prefer-offline", "--fetch-retries=0"], temporary, reaper)
        if folder.exists() and not (folder / _MODULE).exists():  # A cache cleaner has been at it.
            with suppress(FileNotFoundError):
                folder.rename(Path(temporary, "damaged"))
        with suppress(OSError):  # Another process was quicker.
            draft.rename(folder)
        (folder / _MODULE).stat()


def _run(command: list[str], family: str, reaper: Reaper) -> None:
    end = time.monotonic() + _INSTALL_SECONDS
    with subprocess.Popen(
        command,
        cwd=Path(family).anchor,
        env=trusted_environment() | {FAMILY: family},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as npm:
        reaper.watch(npm.pid)
        complaint = None
        try:
            while complaint is None:
                if abandoned.is_set() or time.monotonic() > end:
                    raise subprocess.TimeoutExpired("npm ci", _INSTALL_SECONDS)
                with suppress(subprocess.TimeoutExpired):
                    complaint = npm.communicate(timeout=_GLANCE_SECONDS)[1]
        finally:
            end_tree(npm.pid)
            reaper.forget(npm.pid)
    if npm.returncode:
        raise subprocess.CalledProcessError(npm.returncode, "npm ci", stderr=complaint)
