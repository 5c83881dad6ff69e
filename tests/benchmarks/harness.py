"""What the benchmarks share: cached packages, the real command, the plain frameworks, tables."""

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


def installed(requirements, cache):
    """A folder that holds exactly these packages."""
    name = hashlib.sha256(" ".join(requirements).encode()).hexdigest()[:12]
    folder = cache.resolve() / "packages" / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        if requirements:
            pip("install", "--no-deps", "--target", draft, *requirements)
        draft.rename(folder)
    return folder


def node_packages(requirements, cache):
    """A node_modules folder with these `name@version`s, fast-check and tsx."""
    specs = sorted([*requirements, *NODE_TOOLS])
    folder = cache.resolve() / "npm" / hashlib.sha256(" ".join(specs).encode()).hexdigest()[:12]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
        command = ["npm", "install", "--prefix", draft, *flags, *specs]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        draft.rename(folder)
    return folder / "node_modules"


def make_node_project(folder, packages):
    """Its tests run under node:test, with tsx."""
    manifest = {"type": "module", "scripts": {"test": "node --import tsx --test"}}
    (folder / "package.json").write_text(json.dumps(manifest))
    (folder / "node_modules").symlink_to(packages)


def run_edgewise(folder, arguments, cache, command=EDGEWISE):
    """The campaigns of one `edgewise run`. Its complaints go to our standard error."""
    done = subprocess.run(
        [command, "run", "--fresh", "--format", "json", *map(str, arguments)],
        cwd=folder,
        env=environment(cache),
        stdout=subprocess.PIPE,
    )
    return json.loads(done.stdout)["campaigns"] if done.stdout else []


def run_hypothesis(folder, module, test, *, seconds, seed, cache, packages=""):
    """What `plain_hypothesis.py` reports of one test."""
    script = Path(__file__).with_name("plain_hypothesis.py")
    variables = {
        "PYTHONPATH": os.pathsep.join([str(folder), str(packages or folder)]),
        "HYPOTHESIS_STORAGE_DIRECTORY": str(cache.resolve() / "hypothesis"),
    }
    subprocess.run(
        [sys.executable, script, module, test, str(seconds), str(seed), "peer.json"],
        cwd=folder,
        env=environment(cache) | variables,
        check=True,
    )
    return json.loads((folder / "peer.json").read_text())


def run_fast_check(folder, file, test, *, seconds, seed, cache):
    """What `plain_fast_check.mjs` reports of one test."""
    script = shutil.copy(Path(__file__).with_name("plain_fast_check.mjs"), folder)
    job = {"seconds": seconds, "seed": seed, "result": "peer.json"}
    subprocess.run(
        ["node", "--import=tsx", f"--import={script}", f"--test-name-pattern=^{test}$", file],
        cwd=folder,
        env=environment(cache) | {"PEER_JOB": json.dumps(job)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return json.loads((folder / "peer.json").read_text())


class Table:
    """Markdown, printed a row at a time so that a long run shows its progress."""

    def __init__(self, **widths):
        self._widths = list(widths.values())
        self.row(*(name.replace("_", " ") for name in widths))
        self.row(*("-" * width for width in self._widths))

    def row(self, *cells):
        padded = (str(cell).ljust(width) for cell, width in zip(cells, self._widths, strict=True))
        print(f"| {' | '.join(padded)} |", flush=True)
