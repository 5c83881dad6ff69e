"""What the benchmarks share: cached packages, the real command, tables."""

import contextlib
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
EDGEWISE = Path(sys.executable).with_name("edgewise")
NODE_TOOLS = ("fast-check@4.11.0", "tsx@4.23.15")
FRAMEWORKS = {"python": "Hypothesis", "typescript": "fast-check"}


def add_machine_options(parser):
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(tempfile.gettempdir(), "edgewise-benchmarks"),
        help="for downloads and caches (default: %(default)s)",
    )
    parser.add_argument("--cpu", type=int, help="the core to run on (default: the last one)")


def pin_to_core(cpu):
    """Child processes inherit it."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0)) if cpu is None else cpu})


def environment(cache):
    """A developer's machine: bytecode is cached, and Hypothesis has its usual settings."""
    variables = {k: v for k, v in os.environ.items() if k not in ("CI", "PYTHONDONTWRITEBYTECODE")}
    return variables | {"EDGEWISE_HOME": str(cache.resolve() / "home")}


def pip(*arguments, python=sys.executable):
    command = [python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    subprocess.run(command, check=True)


@contextlib.contextmanager
def built_once(folder):
    """The folder, and a draft to fill if it is not there yet. A broken build leaves no folder."""
    if folder.exists():
        yield folder, None
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=folder.parent))
    try:
        yield folder, draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise another run was quicker.
                raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def installed(requirements, cache):
    """A folder that holds exactly these packages."""
    name = hashlib.sha256(" ".join(requirements).encode()).hexdigest()[:12]
    with built_once(cache.resolve() / "packages" / name) as (folder, draft):
        if draft and requirements:
            pip("install", "--no-deps", "--target", draft, *requirements)
    return folder


def node_packages(requirements, cache):
    """A node_modules folder with these `name@version`s, fast-check and tsx."""
    specs = sorted([*requirements, *NODE_TOOLS])
    name = hashlib.sha256(" ".join(specs).encode()).hexdigest()[:12]
    with built_once(cache.resolve() / "npm" / name) as (folder, draft):
        if draft:
            flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
            command = ["npm", "install", "--prefix", draft, *flags, *specs]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / "node_modules"


def make_node_project(folder, packages, settings=None):
    """Its tests run under node:test, with tsx."""
    manifest = {"type": "module", "scripts": {"test": "node --import tsx --test"}}
    (folder / "package.json").write_text(json.dumps(manifest | {"edgewise": settings or {}}))
    (folder / "node_modules").symlink_to(packages)


def run_edgewise(folder, arguments, cache, command=EDGEWISE, variables=None):
    """The campaigns of one `edgewise run`. Its complaints go to our standard error."""
    done = subprocess.run(
        [command, "run", "--fresh", "--format", "json", *map(str, arguments)],
        cwd=folder,
        env=variables or environment(cache),
        stdout=subprocess.PIPE,
    )
    return json.loads(done.stdout)["campaigns"] if done.stdout else []


class Table:
    """Markdown, printed a row at a time so that a long run shows its progress."""

    def __init__(self, **widths):
        self._widths = list(widths.values())
        self.row(*(name.replace("_", " ") for name in widths))
        self.row(*("-" * width for width in self._widths))

    def row(self, *cells):
        padded = (str(cell).ljust(width) for cell, width in zip(cells, self._widths, strict=True))
        print(f"| {' | '.join(padded)} |", flush=True)
