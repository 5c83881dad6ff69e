"""Edgewise as a contestant, through its command line."""

import compileall
import shutil
import subprocess
import sys
import time

import harness

from contest.cases import TEST_FILES
from contest.outcome import Outcome
from edgewise.digests import digest

SUITE_ALLOWANCE = 5
"""Further seconds for a real suite's runner to start."""


def present_commit():
    """The last commit that changed the product, with a digest of any changes since."""

    def git(*arguments):
        command = ["git", *arguments, "--", "server"]
        return subprocess.check_output(command, cwd=harness.CHECKOUT, text=True).strip()

    untracked = git("ls-files", "--others", "--exclude-standard").splitlines()
    changes = git("diff", "HEAD") + "".join(
        (harness.CHECKOUT / path).read_text(errors="replace") for path in untracked
    )
    commit = git("log", "-1", "--format=%H")[:10]
    return f"{commit}+{digest(changes)}" if changes else commit


def freeze(cache):
    """Copies the product, so that edits cannot reach a run that takes hours. Returns its name."""
    commit = present_commit()
    with harness.built_once(cache / "builds" / commit) as (_, draft):
        if draft:
            shutil.copytree(harness.CHECKOUT / "server", draft, dirs_exist_ok=True)
            compileall.compile_dir(draft, quiet=1)
    return commit


def run(project, *arguments, commit=None):
    """The campaign's JSON, or None if there was none. A commit must have been frozen."""
    frozen = {"PYTHONPATH": str(project.cache / "builds" / commit)} if commit else {}
    arguments = [project.test if project.suite else TEST_FILES[project.language], *arguments]
    arguments += [f"--cover={target}" for target in project.targets]
    if project.language == "python":
        arguments += ["--python", sys.executable]
    campaigns = harness.run_edgewise(
        project.folder, arguments, project.cache, variables=project.environment | frozen
    )
    return campaigns[0] if campaigns else None


def search(commit, policy, project, seed, seconds, allowance):
    """`--budget` includes start-up, so it gets an allowance. What is found late does not count."""
    allowance += SUITE_ALLOWANCE if project.suite else 0
    launched = time.time()
    arguments = ["--exitfirst", "--policy", policy, "--seed", seed, "--budget", seconds + allowance]
    campaign = run(project, *arguments, commit=commit)
    if not campaign:
        return Outcome(started=launched, startup=0, seconds=seconds, note="no campaign")
    startup = campaign["startup_seconds"]
    measured = {"started": launched + startup, "startup": startup}
    measured["executions"] = campaign["executions"]
    failures = [each for each in campaign["witnesses"] if each["kind"] == "counterexample"]
    if not failures:
        searched = campaign["seconds"] - startup
        return Outcome(**measured, seconds=searched, note=_trouble(campaign, searched, seconds))
    first = min(failures, key=lambda witness: witness["found_after"])
    source = first["pin"] or {"arguments": first["arguments"] or first["shown"]}
    return Outcome(
        **measured, **source, seconds=first["found_after"] - startup, origin=first["origin"]
    )


def _trouble(campaign, searched, seconds):
    if campaign["verdict"] != "no-counterexample":
        return f"{campaign['verdict']}: {campaign['message']}"
    return f"searched for only {searched:.1f} s" if searched < seconds else ""
