"""How each peer is installed and started."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import version
from pathlib import Path

import harness

from contest.meter import RUNNERS
from edgewise.digests import digest

sys.path.append(str(harness.CHECKOUT / "tests"))

from support.tools import conda_programs

_HYPOTHESIS = f"hypothesis=={version('hypothesis')}"
RELEASES = {
    "hypothesis": [_HYPOTHESIS],
    "crosshair": [_HYPOTHESIS, "hypothesis-crosshair==0.0.33", "crosshair-tool==0.0.118"],
    "atheris": [_HYPOTHESIS, "atheris==3.0.0"],
    "fast-check": [*harness.NODE_TOOLS],
    "jazzer": [*harness.NODE_TOOLS, "@jazzer.js/core@4.0.0"],
}
PEERS = {"python": ["hypothesis", "crosshair", "atheris"], "typescript": ["fast-check", "jazzer"]}
"""The framework comes first."""
BUNDLING = ["--bundle", "--packages=external", "--platform=node", "--format=esm"]
_SETUPTOOLS = "setuptools==65.5.0"
"""Old packages import its `pkg_resources` without asking for it."""
_JAZZER_GLIBC = (2, 38)


def prepare(mode, project, job):
    """The command, and the variables that it needs."""
    job = {"mode": mode, "targets": project.targets, **job}
    if project.language == "python":
        return _python(mode, project, job)
    return _node(mode, project, job)


def _fuzzer_flags(seed, longest):
    """Value profiles let libFuzzer approach a comparison. Inputs may be long from the start."""
    return [f"-seed={seed}", "-use_value_profile=1", "-len_control=0", f"-max_len={longest}"]


def _python(mode, project, job):
    if project.suite:
        module = Path(project.test.partition("::")[0])
        runner = [RUNNERS / "pytest_peer.py"]
        job |= {
            "targets": [*project.targets, module.parts[0]],
            "pytest_arguments": [project.test, *project.suite.pytest_arguments],
            "pytest_folder": sysconfig.get_path("purelib"),
        }
    else:
        (module,) = project.folder.glob("test_*.py")
        runner = ["-P", RUNNERS / "python_peer.py"]
    seed = job.get("seed", 0)
    job |= {"module": module.stem, "test": project.test or "test_property"}
    job |= {"fuzzer_flags": _fuzzer_flags(seed, 4096)}
    variables = {
        "PEER_JOB": json.dumps(job),
        "PYTHONPATH": f"{project.folder}:{project.packages}",
        "PYTHONHASHSEED": str(seed),
        "HYPOTHESIS_STORAGE_DIRECTORY": str(project.cache / "hypothesis"),
    }
    python = _fuzzing_python(project.cache) if mode in ("crosshair", "atheris") else sys.executable
    return [python, *runner], variables


def _fuzzing_python(cache):
    releases = sorted({*RELEASES["crosshair"], *RELEASES["atheris"]})
    with harness.built_once(cache / "peers" / digest(sys.version, *releases)) as (folder, draft):
        if draft:
            venv.create(draft, symlinks=True)
            harness.pip("--python", draft / "bin/python", "install", *releases, _SETUPTOOLS)
    return folder / "bin/python"


def _node(mode, project, job):
    _compile(project)
    test = (project.test or "property").split("::", 1)[-1]
    variables = {"PEER_JOB": json.dumps(job | {"test": test})}
    if mode != "jazzer":
        return ["node", "node_peer.mjs"], variables
    jazzer = harness.node_packages(RELEASES["jazzer"][-1:], project.cache) / "@jazzer.js/core"
    covered = ["/compiled-case.mjs", *(f"/node_modules/{name}/" for name in project.targets)]
    options = ["--sync", "--disableBugDetectors=.*", "--timeout=600000", "--excludes=<nothing>"]
    options += [f"--includes={part}" for part in covered]
    fuzzer = [jazzer / "dist/cli.js", project.folder / "node_peer.mjs", *options]
    return [*_jazzer_node(), *fuzzer, "--", *_fuzzer_flags(job["seed"], 512)], variables


def _compile(project):
    """The test file as JavaScript that hands its property over, beside the runner."""
    if project.suite:
        test, capture = project.folder / project.test.partition("::")[0], "capture_vitest"
        # Every import is evaluated, as it is under vitest.
        flags = ["--tree-shaking=false", "--ignore-annotations"]
        flags += [f"--define:{name}=true" for name in project.suite.flags]
    else:
        (test,), capture, flags = project.folder.glob("*.test.ts"), "capture", []
    esbuild = project.packages / ".bin/esbuild"
    compiled = subprocess.check_output([esbuild, test, *BUNDLING, *flags], text=True)
    replaced = r'from "(fast-check|node:test|vitest|@fast-check/vitest)"'
    compiled = re.sub(replaced, f'from "./{capture}.mjs"', compiled)
    (project.folder / "compiled-case.mjs").write_text(compiled)
    for script in RUNNERS.glob("*.mjs"):
        shutil.copy(script, project.folder)


def _jazzer_node():
    """Where the system's glibc is too old for the addon, Node starts on conda-forge's."""
    library, release = platform.libc_ver()
    if library != "glibc" or tuple(map(int, release.split("."))) >= _JAZZER_GLIBC:
        return ["node"]
    prefix = conda_programs("sysroot_linux-64=2.39", "libstdcxx").parent
    glibc = prefix / "x86_64-conda-linux-gnu/sysroot/lib64"
    node = subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip()
    return [glibc / "ld-linux-x86-64.so.2", "--library-path", f"{glibc}:{prefix}/lib", node]
