"""The whole product, in an interpreter from which the calls that Windows lacks are removed."""

import contextlib
import json
import subprocess
import sysconfig
import venv
from pathlib import Path

import psutil
import pytest

from support import lsp_client
from support.bilingual import write_property
from support.command import counterexamples, edgewise
from support.processes import living, wait_until
from support.projects import write_project

REMOVAL = f"""
import _signal, _socket, os, posix, site, subprocess, sys

site.addsitedir({sysconfig.get_path("purelib")!r})
del _socket.socketpair  # The standard library then makes one as it does on Windows.
import platformdirs, psutil, signal, socket  # The first two have other code for other systems.

subprocess.Popen.kill = lambda process: process.send_signal(9)  # Windows has its own.

def remove(modules, names):
    for module in modules:
        for name in names.split():
            vars(module).pop(name, None)

remove([os, posix], "fork forkpty register_at_fork killpg setsid setpgid getpgid nice setpriority "
       "getuid geteuid pread pwrite mkfifo sched_getaffinity posix_spawn posix_spawnp")
remove([signal, _signal], "SIGKILL SIGALRM SIGVTALRM SIGHUP SIGPIPE setitimer alarm pthread_kill")
remove([socket, _socket], "AF_UNIX send_fds recv_fds SCM_RIGHTS")
sys.modules.update(resource=None, fcntl=None, pwd=None, pty=None)
"""
SUITE = """
import itertools, os
import pytest
from hypothesis import example, given, strategies as st

@given(st.integers(), st.integers())
def test_solved(a, b):
    assert not hasattr(os, "fork")
    assert not (3 * a + 7 * b == 1_000_000 and 5 * a - 11 * b == -372_132)

@example(7)
@given(st.integers(0, 5))
def test_exits(n):
    if n == 7:
        os._exit(3)

@given(st.integers(0, 5))
def test_writes(n):
    if n == 3:
        open("written.txt", "w")
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("without-posix")
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "removal.py").write_text(REMOVAL)
    (packages / "removal.pth").write_text("import removal\n")
    return folder / "bin" / "python"


def command(python, folder, *arguments):
    home = str(python.parents[1])
    return edgewise(folder, "-m", "edgewise", *arguments, command=python, VIRTUAL_ENV=home)


def campaigns(python, folder, *arguments):
    done = command(python, folder, "run", "--budget", 100, "--format", "json", *arguments)
    assert done.out, done.err
    return {each["property"].partition("::")[2]: each for each in done.json["campaigns"]}


def test_campaigns_solve_contain_guard_and_replay(python, tmp_path):
    write_project(tmp_path, {"test_it.py": SUITE})
    found = campaigns(python, tmp_path, "--max-executions", 4000, "--exitfirst")
    assert found["test_solved"]["verdict"] == "counterexample", found["test_solved"]
    [witness] = counterexamples(found["test_solved"])
    assert witness["arguments"] == "a=123457, b=89947"
    assert "z3" in command(python, tmp_path, "explain", "test_solved", "--verbose").out
    for name, incident in [("test_exits", ("crash", "n=7")), ("test_writes", ("blocked", "n=3"))]:
        assert [(each["kind"], each["arguments"]) for each in found[name]["incidents"]] == [
            incident
        ]
    assert command(python, tmp_path, "replay", witness["id"]).status == 1


CONTAINED = """
import json, sys
from pathlib import Path
from edgewise.campaign.campaign import Campaign
from edgewise.campaign.deadline import Deadline
from edgewise.campaign.options import Options
from edgewise.project import Project
from edgewise.runtimes import launch, worker

Deadline.patience, worker.MEMORY_CAP = 3.0, 300 << 20
project = Project(root=Path.cwd(), executable=Path(sys.executable))
with launch.launch(project) as runtime:
    with Campaign(runtime, "test_it.py::test_it", Options(max_executions=10)) as campaign:
        print(campaign.run(300).model_dump_json())
"""


def test_a_loop_is_a_timeout_and_memory_is_capped(python, tmp_path):
    body = """
        while n == 7:
            pass
        if n == 8:
            kept.append(b"x" * (400 << 20))
            time.sleep(600)
    """
    write_property(tmp_path, "python", body, examples=[8, 7])
    report = json.loads(subprocess.check_output([python, "-c", CONTAINED], cwd=tmp_path))
    details = {each["arguments"]: each["detail"] for each in report["incidents"]}
    assert "out of memory" in details["n=8"] and "still running" in details["n=7"]
    assert report["executions"] == 10


def test_the_server_takes_consent_and_shows_a_counterexample(python, tmp_path, monkeypatch):
    monkeypatch.setattr(lsp_client, "SERVER", [python, "-m", "edgewise", "serve"])
    write_property(tmp_path, "python", "assert n != 4")
    assert command(python, tmp_path, "trust").status == 0
    options = {"python": str(python), "budget": 80, "maxExecutions": 100}
    with contextlib.closing(lsp_client.Client(tmp_path, options)) as editor:
        editor.open("test_it.py")
        editor.focus("test_it.py", "assert")
        editor.wait(lambda: "n=4" in str(editor.published))
        family = psutil.Process(editor.process.pid).children(recursive=True)
    wait_until(lambda: not living(family), seconds=30)


def test_a_javascript_campaign_runs(python, tmp_path):
    write_property(tmp_path, "node", "return n !== 4;")
    [witness] = counterexamples(campaigns(python, tmp_path, "--exitfirst")["it"])
    assert witness["arguments"] == "[4]"
