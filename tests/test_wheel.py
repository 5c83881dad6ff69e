"""Edgewise as it is shipped, beside a project that has only pytest and Hypothesis."""

import subprocess
import sys
import venv
from importlib.metadata import version

from support.command import CHECKOUT, counterexamples, run_json
from support.projects import write_project

NEEDS_THE_SOLVER = """
    import importlib.util
    from hypothesis import given, strategies as st

    assert importlib.util.find_spec("pydantic") is None

    @given(st.integers())
    def test_code(n):
        assert 7 * n + 3 != 864_197_526
"""


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def environment_with(folder, *requirements):
    venv.create(folder, symlinks=True)
    pip("--python", folder / "bin" / "python", "install", "--no-compile", *requirements)
    return folder


def test_the_installed_wheel_runs_a_campaign_in_another_environment(tmp_path):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
    tool = environment_with(tmp_path / "tool", *tmp_path.glob("edgewise-*.whl"))
    root = write_project(tmp_path / "project", {"test_it.py": NEEDS_THE_SOLVER}).root
    environment_with(root / ".venv", *(f"{n}=={version(n)}" for n in ("pytest", "hypothesis")))
    options = ["--exitfirst", "--max-executions", 20_000]
    outcome = run_json(root, *options, command=tool / "bin" / "edgewise", VIRTUAL_ENV="")
    (campaign,) = outcome.json["campaigns"]
    assert [each["arguments"] for each in counterexamples(campaign)] == ["n=123456789"], campaign
    assert (outcome.status, campaign["faults"]) == (1, [])
