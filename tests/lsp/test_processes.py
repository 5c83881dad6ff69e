import contextlib
import os
import signal
import subprocess
import sys
import time

import pytest

from support.lsp_client import PATIENCE
from support.lsp_processes import descendants, processes
from support.lsp_samples import ENDLESS, FAILING, PROPERTY, unreachable, workspace


def searching(connect, files=ENDLESS):
    editor = connect(files, maxExecutions=None)
    editor.command("edgewise.run", PROPERTY)
    editor.wait(lambda: " run" in editor.status("test_fees.py"))
    return editor


def assert_all_end(pids):
    deadline = time.monotonic() + PATIENCE
    while alive := set(pids) & set(processes()):
        assert time.monotonic() < deadline, alive
        time.sleep(0.1)


def test_the_server_imports_no_solver_and_no_test_framework():
    script = "import sys, edgewise.cli.main, edgewise.lsp.handlers; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pygls" in modules
    assert not {"z3", "hypothesis", "pytest", "edgewise.campaign.campaign"} & set(modules)


@pytest.mark.parametrize(
    ("statement", "mark"), [("os._exit(3)", "Crashed"), ("while True: pass", "Timed out")]
)
def test_a_worker_that_dies_or_hangs_is_replaced(connect, statement, mark):
    source = f"import os\ndef fee(n):\n    if n == 123456:\n        {statement}\n    return 5 - n\n"
    editor = connect(
        workspace(source, domain="st.integers(0, 9)", above="@example(123456)"), budget=12
    )
    report, _ = editor.explore(PROPERTY)

    assert report["verdict"] == "counterexample"
    [incident] = editor.diagnostics("test_fees.py", "incident")
    assert incident["message"].startswith(f"{mark}")
    assert "n=123456" in incident["message"]


def test_a_campaign_process_that_dies_is_replaced_and_the_search_goes_on(connect):
    editor = searching(connect)
    family = descendants(editor.process.pid)
    assert all(int(nice) > os.nice(0) for pid, (_, nice) in processes().items() if pid in family)
    os.kill(family[0], signal.SIGKILL)

    editor.wait(lambda: len(set(descendants(editor.process.pid)) - set(family)) >= 3)
    assert editor.states() == ["running"]
    assert_all_end(family)


def test_a_campaign_outlives_the_death_of_each_process_below_it(connect, language):
    editor = connect(unreachable(language), maxExecutions=None)
    editor.command("edgewise.run", language.property)
    editor.wait(lambda: editor.marked(language.source, "uncovered-edge"))
    for pid in descendants(descendants(editor.process.pid)[0]):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)

    def executions():
        return editor.sent("edgewise/status")[-1]["executions"]

    editor.linger(1)
    before = executions()
    editor.wait(lambda: executions() > before or editor.states()[-1] != "running")
    assert editor.states()[-1] in ("running", "idle")
    assert editor.diagnostics(language.test, "counterexample") == []


def test_a_campaign_process_that_hangs_is_ended_and_replaced(connect):
    editor = searching(connect)
    family = descendants(editor.process.pid)
    os.kill(family[0], signal.SIGSTOP)
    editor.open("fees.py")
    editor.edit("fees.py", ENDLESS["fees.py"], FAILING["fees.py"])

    editor.wait(lambda: editor.diagnostics("test_fees.py", "counterexample"))
    assert_all_end(family)


def test_no_process_outlives_a_killed_server(connect, language):
    editor = connect(unreachable(language), maxExecutions=None)
    editor.command("edgewise.run", language.property)
    editor.wait(lambda: editor.marked(language.source, "uncovered-edge"))
    family = descendants(editor.process.pid)
    assert len(family) >= 3
    editor.process.kill()
    assert_all_end(family)


def test_shutdown_ends_everything_and_a_noisy_test_does_not_break_the_protocol(connect):
    noise = "print('Content-Length: 3', flush=True)\n"
    editor = searching(connect, workspace(noise + ENDLESS["fees.py"], check=f"fee(n); {noise}"))
    family = descendants(editor.process.pid)
    editor.request("shutdown")
    editor.notify("exit")

    assert editor.process.wait(PATIENCE) == 0
    assert_all_end(family)
