"""Edgewise as it is shipped, outside the checkout, on both demos."""

import shutil
import subprocess
import sys
import venv
from importlib.metadata import version

import pytest

from support.command import CHECKOUT, counterexamples, edgewise, run_json
from support.node import RUNNERS
from support.tools import npm_packages

TEST_TOOLS = [f"{name}=={version(name)}" for name in ("pytest", "hypothesis")]
BOUND = 100_000


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def environment_with(folder, *requirements):
    venv.create(folder, symlinks=True)
    pip("--python", folder / "bin" / "python", "install", "--no-compile", *requirements)
    return folder / "bin"


def wheel(folder):
    pip("wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
    return next(folder.glob("edgewise-*.whl"))


def git_url(folder):
    """Of the present files, committed or not, without what git ignores."""
    git = ["git", f"--git-dir={folder}/edgewise.git", "-c", "user.name=-", "-c", "user.email=-@-"]
    subprocess.run([*git, "init", "--quiet", "--bare"], check=True)
    for command in (["add", "."], ["commit", "--quiet", "--no-gpg-sign", "--message=All"]):
        subprocess.run([*git, "--work-tree=.", *command], cwd=CHECKOUT, check=True)
    return f"git+{folder.as_uri()}/edgewise.git"


def copy_of(demo, folder):
    leftovers = shutil.ignore_patterns(".*", "__pycache__", "node_modules")
    return shutil.copytree(CHECKOUT / "fixtures" / demo, folder / demo, ignore=leftovers)


def check_finds_the_bug(demo, selector, programs):
    options = [selector, "--exitfirst", "--max-executions", BOUND, "--output=html=report.html"]
    outcome = run_json(demo, *options, command=programs / "edgewise", VIRTUAL_ENV="")
    (campaign,) = outcome.json["campaigns"]
    assert (outcome.status, campaign["faults"], outcome.err) == (1, [], ""), campaign
    assert counterexamples(campaign)[0]["id"] in (demo / "report.html").read_text()


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_edgewise_runs_the_demos(tmp_path, source):
    programs = environment_with(tmp_path / "tool", source(tmp_path), *TEST_TOOLS)

    python_demo, test = (
        copy_of("demo", tmp_path),
        "tests/test_billing.py::test_day_numbers_round_trip",
    )
    environment_with(python_demo / ".venv", *TEST_TOOLS)
    check_finds_the_bug(python_demo, test, programs)

    node_demo = copy_of("demo-ts", tmp_path)
    (node_demo / "node_modules").symlink_to(npm_packages("fast-check@4.11.0", *RUNNERS["vitest"]))
    listed = edgewise(node_demo, "list", command=programs / "edgewise").out.splitlines()
    check_finds_the_bug(node_demo, listed[0], programs)

    options = ["--edgewise", "--edgewise-budget=120", f"--edgewise-max-executions={BOUND}"]
    outcome = edgewise(python_demo, test, *options, command=programs / "pytest", CI="1")
    assert (outcome.status, "counterexample: 1" in outcome.out) == (1, True)
