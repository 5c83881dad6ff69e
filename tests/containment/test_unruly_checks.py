"""Whatever one input does, it is shown under its own outcome and the others still run."""

import pytest

from edgewise.campaign.deadline import Deadline
from support.bilingual import PROPERTY, shown, write_property
from support.command import run_json
from support.projects import explore

RUNS = 12


def run(project, executions=RUNS):
    name = PROPERTY[project.language]
    return explore(project, name, budget=300, max_executions=executions, policy="coverage")


def explore_when_seven(root, language, fault, **domain):
    body = f"if n == 7:\n    {fault}" if language == "python" else f"if (n === 7) {{ {fault} }}"
    project = write_property(root, language, body, **domain)
    return run(project)


def assert_contained(report, language, kind):
    assert (report.verdict, report.executions) == ("no-counterexample", RUNS), report.message
    [incident] = report.incidents
    assert (incident.kind, incident.arguments) == (kind, shown(language, 7))
    assert incident.repeatable
    return incident.detail


SWALLOWS_INTERRUPTS = (
    "while n:\n        with contextlib.suppress(BaseException):\n            while n: pass"
)


@pytest.mark.parametrize(
    ("language", "fault"),
    [
        ("python", SWALLOWS_INTERRUPTS),
        ("python", "sum(itertools.repeat(0))"),
        ("python", "while n: os.write(1, bytes(1 << 16))"),
        ("node", "for (;;);"),
        ("node", "await new Promise(() => {});"),
        ("node", "for (;;) await null;"),
        ("node", 'for (;;) console.log("x".repeat(65536));'),
    ],
)
def test_a_hang_is_a_timeout(tmp_path, monkeypatch, language, fault):
    monkeypatch.setattr(Deadline, "patience", 2.5)
    # As an example outside the domain, so that it is waited for once and not in every slice.
    report = explore_when_seven(tmp_path, language, fault, examples=[7])
    assert_contained(report, language, "timeout")


@pytest.mark.parametrize(
    ("language", "fault", "detail"),
    [
        ("python", "os.abort()", "SIGABRT"),
        ("python", "os._exit(0)", "exit code 0"),
        ("python", "while n: kept.append(bytes(1 << 28))", "memory"),
        ("python", "while n: kept.append(open(os.devnull))", "file descriptors"),
        ("node", "process.exit(3);", "3"),
        ("node", "process.abort();", "abort"),
        ("node", 'process.kill(process.pid, "SIGSEGV");', "SIGSEGV"),
    ],
)
def test_ending_the_process_or_meeting_a_cap_is_a_crash(tmp_path, language, fault, detail):
    report = explore_when_seven(tmp_path, language, fault, most=9)
    assert detail in assert_contained(report, language, "crash")


@pytest.mark.parametrize(
    ("language", "fault", "exception"),
    [
        ("python", "(deeper := lambda: deeper() + 1)()", "RecursionError"),
        ("python", "sys.stdout.write('x' * (1 << 25)); sys.exit(4)", "SystemExit"),
        ("node", "const deeper = () => deeper() + 1; deeper();", "RangeError"),
        ("node", 'console.log("x".repeat(2 ** 25)); throw new TypeError();', "TypeError"),
    ],
)
def test_what_also_fails_a_plain_run_is_a_counterexample(tmp_path, language, fault, exception):
    witness = explore_when_seven(tmp_path, language, fault, examples=[7]).witnesses[0]
    assert (witness.arguments, witness.failure.exception) == (shown(language, 7), exception)


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "assert os.read(0, 1) == b''; os.write(1, b'{}\\n')"),
        ("python", "threading.Thread(target=time.sleep, args=(3600,)).start()"),
        ("node", 'fs.writeSync(1, "{}\\n"); return fs.readFileSync(0).length === 0;'),
        ("node", "setInterval(() => {}, 1000);"),
    ],
)
def test_standard_streams_and_what_is_left_running_disturb_nothing(tmp_path, language, body):
    project = write_property(tmp_path, language, body)
    report = run(project)
    assert (report.verdict, report.statuses) == ("no-counterexample", {"passed": RUNS})


@pytest.mark.parametrize(
    ("language", "leak"),
    [
        ("python", "kept.extend(os.open(os.devnull, os.O_RDONLY) for _ in range(100))"),
        ("python", "kept.append(bytes(1 << 26))"),
        ("node", 'for (let i = 0; i < 1000; i++) fs.openSync("/dev/null");'),
    ],
)
def test_a_leak_that_adds_up_over_many_runs_is_not_the_tests_failure(tmp_path, language, leak):
    project = write_property(tmp_path, language, leak)
    report = run(project, 90)
    assert (report.verdict, report.executions) == ("no-counterexample", 90), report.message
    assert not any(each.repeatable for each in report.incidents)


GENERATOR_DIES = """
import os
from hypothesis import given, strategies as st

@given(st.integers(0, 9).map(lambda n: os._exit(1) if n == 7 else n))
def test_it(n):
    pass
"""


def test_a_crash_in_a_generator_is_not_blamed_on_the_input_before(tmp_path):
    project = write_property(tmp_path, "python", "pass")
    (tmp_path / "test_it.py").write_text(GENERATOR_DIES)
    report = run(project, 40)
    [incident] = report.incidents
    assert (incident.kind, incident.arguments) == ("crash", None)


TEARDOWN_WRITES = """
import pytest

@pytest.fixture(autouse=True, scope="session")
def summary():
    yield
    open("summary.txt", "w")
"""


def test_a_block_in_teardown_is_reported(tmp_path):
    write_property(tmp_path, "python", "pass")
    (tmp_path / "conftest.py").write_text(TEARDOWN_WRITES)
    [campaign] = run_json(tmp_path, "--max-executions", RUNS).json["campaigns"]
    assert [each["detail"].partition(" would")[0] for each in campaign["incidents"]] == [
        "In teardown, open('summary.txt')"
    ]
    assert not (tmp_path / "summary.txt").exists()
