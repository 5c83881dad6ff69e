"""`edgewise run` with several jobs. Tests meet at files, so that none of this relies on timing."""

import json
import os
import signal
import socket
import subprocess
import time

from support.command import (
    COMMAND,
    FAILS,
    HEADER,
    HOLDS,
    counterexamples,
    edgewise,
    environment,
    run_json,
)
from support.node import write_node_project
from support.projects import write_project

MAY_WRITE = {"pyproject.toml": "[tool.edgewise.allow]\nwrite = ['marks']", "marks/keep": ""}
MEETING = """
    import pathlib, time

    def mark(name):
        pathlib.Path("marks", name).touch()

    def wait_for(name):
        while not pathlib.Path("marks", name).exists():
            time.sleep(0.02)
"""


def test_campaigns_run_side_by_side_and_are_reported_in_order(tmp_path):
    late = """
        import pytest
        from hypothesis import given, strategies as st
        from meeting import wait_for

        @pytest.fixture(autouse=True, scope="module")
        def after_the_last():
            wait_for("last")

        @given(st.integers())
        def test_first(n): pass
    """
    last = "from meeting import mark\n@given(st.integers())\ndef test_last(n):\n    mark('last')\n"
    files = {"test_a.py": late, "test_b.py": FAILS, "test_c.py": HEADER + last}
    write_project(tmp_path, {**MAY_WRITE, "meeting.py": MEETING, **files})
    outcome = run_json(tmp_path, "--jobs", 2)
    assert list(outcome.verdicts.items()) == [
        ("test_a.py::test_first", "no-counterexample"),
        ("test_b.py::test_fails", "counterexample"),
        ("test_c.py::test_last", "no-counterexample"),
    ]
    (witness,) = counterexamples(outcome.json["campaigns"][1])
    assert (outcome.status, witness["arguments"], outcome.err) == (1, "n=50", "")


def test_a_shared_port_raises_no_alarm(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    source = f"""
        import socket, pytest
        from hypothesis import given, strategies as st
        from meeting import mark, wait_for

        def listen():
            return socket.create_server(("127.0.0.1", {port}))

        @pytest.fixture(scope="module")
        def holding():
            with listen():
                mark("held")
                wait_for("last")
                yield

        @pytest.fixture(scope="module")
        def once_held():
            wait_for("held")

        @pytest.fixture(scope="module")
        def server(once_held):
            with listen():
                yield

        @given(st.integers())
        def test_holds_the_port(holding, n): pass

        @given(st.integers())
        def test_needs_it_in_set_up(server, n): pass

        @given(st.integers())
        def test_needs_it_in_the_check(once_held, n):
            listen().close()

        @given(st.integers())
        def test_last(n):
            mark("last")
    """
    write_project(tmp_path, {**MAY_WRITE, "meeting.py": MEETING, "test_it.py": source})
    outcome = run_json(tmp_path, "--jobs", 2, "--max-executions", 30)
    assert list(outcome.verdicts.values()) == ["no-counterexample"] * 4
    cleared = ["but not alone" in " ".join(c["notes"]) for c in outcome.json["campaigns"]]
    assert (outcome.status, cleared) == (0, [False, True, True, False])


def test_a_file_that_kills_its_importer_takes_no_other_with_it(tmp_path):
    files = {"test_a.py": "import os\nos._exit(3)\n" + HOLDS, "test_b.py": HOLDS}
    assert run_json(write_project(tmp_path, files).root, "--jobs", 2).verdicts == {
        "test_a.py": "definition-error",
        "test_b.py::test_holds": "no-counterexample",
    }


def test_properties_without_time_are_named(tmp_path):
    write_project(
        tmp_path, {"test_a.py": HOLDS, "test_b.py": "import time\ntime.sleep(3600)\n" + FAILS}
    )
    outcome = edgewise(tmp_path, "run", "--total-budget", 0.5)
    assert outcome.status == 2
    for name in ("test_a.py::test_holds", "test_b.py::test_fails"):
        assert f"{name}: inconclusive\n  The total budget ran out before its turn." in outcome.out
    assert "2 properties got no time." in outcome.out


def test_one_total_budget_serves_both_languages(tmp_path):
    script = """
        import test from "node:test";
        import fc from "fast-check";
        test("small", () => fc.assert(fc.property(fc.nat(), (n) => n < 50)));
    """
    write_project(tmp_path, {"test_it.py": HOLDS})
    write_node_project(tmp_path, {"it.test.ts": script})
    options = ["--total-budget", 400, "--jobs", 2, "--max-executions", 200, "--format", "json"]
    assert edgewise(tmp_path, "run", *options).verdicts == {
        "it.test.ts::small": "counterexample",
        "test_it.py::test_holds": "no-counterexample",
    }


def test_ctrl_c_keeps_what_every_job_has_found(tmp_path):
    marks = "from meeting import mark\n@given(st.integers())\ndef test_it(n):\n    mark(__name__)\n"
    files = {"test_a.py": FAILS, "test_b.py": HEADER + marks, "test_c.py": HEADER + marks}
    write_project(tmp_path, {**MAY_WRITE, "meeting.py": MEETING, **files})
    options = ["--total-budget", "3000", "--jobs", "2", "--exitfirst", "--output", "json=out.json"]
    with subprocess.Popen(
        [COMMAND, "run", *options],
        cwd=tmp_path,
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        while len(os.listdir(tmp_path / "marks")) < 3 and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate()
    document = json.loads((tmp_path / "out.json").read_text())
    failing, *stopped = document["campaigns"]
    assert (process.returncode, document["interrupted"], err) == (1, True, b"")
    assert [each["arguments"] for each in counterexamples(failing)] == ["n=50"]
    assert [each["ended"] for each in stopped] == ["stopped", "stopped"]
    assert b"Interrupted after" in out
