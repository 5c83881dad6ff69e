"""The parser sets itself up, and runs nothing that a workspace names."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from edgewise.runtimes.node.programs import SOURCES
from support.command import CHECKOUT, HOLDS, edgewise
from support.lsp_client import Client
from support.processes import living, wait_until
from support.projects import write_project

PROPERTY = 'import fc from "fast-check"; it("holds", () => fc.assert(p));'
TWO_FILES = {"package.json": "{}", "a.test.ts": PROPERTY, "b.test.ts": PROPERTY}
LISTED = "a.test.ts::holds\nb.test.ts::holds\n"


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_it_is_the_version_that_our_code_is_type_checked_against():
    checked = json.loads((CHECKOUT / "package.json").read_text())["devDependencies"]
    lock = json.loads((SOURCES / "parser/package-lock.json").read_text())["packages"]
    assert lock["node_modules/@babel/parser"]["version"] == checked["@babel/parser"]
    assert all("integrity" in entry for name, entry in lock.items() if name)


def test_several_first_uses_at_once_ignore_all_that_the_workspace_names(tmp_path):
    ran = tmp_path / "ran"
    files = {
        **TWO_FILES,
        "package.json": json.dumps({"edgewise": {"node": "./node"}, "workspaces": ["**"]}),
        ".npmrc": f"cache={ran}\ndry-run=true\n",
        "hook.cjs": f"require('fs').mkdirSync({json.dumps(str(ran))})",
    }
    write_project(tmp_path, files)
    for name in ("node", "npm", "node_modules/.bin/node", "node_modules/.bin/npm"):
        script(tmp_path / name, f"mkdir {ran}")
    variables = {
        "EDGEWISE_HOME": str(tmp_path / "home"),
        "PATH": f".:{tmp_path}/node_modules/.bin:{os.environ['PATH']}",
        "NODE_OPTIONS": f"--require {tmp_path}/hook.cjs",
    }
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda _: edgewise(tmp_path, "list", **variables), range(3)))
    assert [(each.out, each.err) for each in outcomes] == [(LISTED, "")] * 3
    assert not ran.exists()
    assert len(list((tmp_path / "home/cache").glob("*-*"))) == 1


@pytest.mark.parametrize(
    ("present", "message"),
    [
        ([], "need node, which was not found. Install Node.js 20 or later"),
        (["node"], "need npm, which was not found. Install Node.js 20 or later"),
        (["node", "npm"], "needs to reach the npm registry once.\nno network"),
    ],
)
def test_what_is_missing_is_said_once(tmp_path, present, message):
    write_project(tmp_path, TWO_FILES)
    for name in present:
        script(tmp_path / "bin" / name, "echo no network >&2; exit 1")
    variables = {"PATH": str(tmp_path / "bin"), "EDGEWISE_HOME": str(tmp_path / "home")}
    for command in ("list", "run"):
        outcome = edgewise(tmp_path, command, **variables)
        assert (outcome.status, (outcome.out + outcome.err).count(message)) == (2, 1), outcome


@pytest.mark.parametrize("killed", [False, True], ids=["closed", "killed"])
def test_an_installation_ends_with_the_server_and_leaves_nothing(tmp_path, monkeypatch, killed):
    write_project(tmp_path / "project", TWO_FILES)
    script(tmp_path / "bin/npm", f"sleep 600 & echo $$ $! > {tmp_path}/pids; wait")
    (pids := tmp_path / "pids").touch()
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("EDGEWISE_HOME", str(tmp_path / "home"))
    editor = Client(tmp_path / "project", {})
    editor.open("a.test.ts")
    installers = [psutil.Process(int(pid)) for pid in wait_until(pids.read_text).split()]
    if killed:
        editor.process.kill()
    editor.close()
    wait_until(lambda: not living(installers))
    wait_until(lambda: not any((tmp_path / "home/cache").glob("draft-*")))


def test_a_python_project_with_other_javascript_needs_no_node(tmp_path):
    files = {"test_a.py": HOLDS, "app.js": "(", "app.test.js": 'import "./app"; it("a", f)'}
    write_project(tmp_path, files)
    outcome = edgewise(tmp_path, "list", PATH=str(tmp_path))
    assert (outcome.status, outcome.out) == (0, "test_a.py::test_holds\n")


def test_it_comes_back_when_killed_and_ends_with_its_parent(tmp_path):
    # Each Node reports its process, and holds this test's pipe open for as long as it lives.
    reading, writing = os.pipe()
    pipe = f"/proc/{os.getpid()}/fd/{writing}"
    script(tmp_path / "node", f'exec 9>{pipe}; echo $$ >&9; exec {shutil.which("node")} "$@"')
    program = f"""if True:
        import os, pathlib, sys
        from edgewise.runtimes.discovery import find_properties
        from edgewise.runtimes.node.parser import parser_module
        parser_module()
        os.environ["PATH"] = {str(tmp_path)!r}
        for _ in sys.stdin:
            print(len(find_properties(pathlib.Path("a.ts"), {PROPERTY!r})), flush=True)
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with (
        subprocess.Popen([sys.executable, "-c", program], **pipes) as parent,
        open(reading) as nodes,
    ):
        for last in (False, True):
            print(file=parent.stdin)
            assert parent.stdout.readline() == "1\n"
            node = int(nodes.readline())
            os.kill(parent.pid if last else node, signal.SIGKILL)
        os.close(writing)
        assert nodes.read() == ""
