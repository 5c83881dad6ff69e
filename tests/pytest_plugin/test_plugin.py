import shlex
import socket
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.command import HEADER, HOLDS, edgewise
from support.projects import write_project

PYTEST = Path(sys.executable).with_name("pytest")
ON = ("--edgewise", "--edgewise-budget=120", "--edgewise-max-executions=20")
THOROUGH = (*ON, "--edgewise-max-executions=20000")
HARD = HEADER + (
    "@given(st.integers())\n"
    "def test_hard(n):\n"
    "    note('a note')\n"
    "    assert 7 * n + 3 != 864_197_526\n"
)

AS_HYPOTHESIS_DOES = """
    import itertools, time, unittest, pytest, hypothesis
    from hypothesis import Phase, assume, example, given, settings, strategies as st
    from hypothesis.stateful import RuleBasedStateMachine, rule

    few = settings(max_examples=3, phases=[Phase.explicit, Phase.generate])
    calls = itertools.count()

    def test_passes_without_being_a_property(): pass

    @example(n="text")
    @given(st.integers())
    def test_fails_on_an_example(n): n + 1

    @example(n=1).xfail()
    @given(st.integers())
    def test_fails_as_an_example_does_not(n): pass

    @settings(few, deadline=1)
    @given(st.integers())
    def test_fails_its_deadline(n): time.sleep(0.01)

    @pytest.fixture
    def each_time(): pass

    @given(st.integers())
    def test_fails_a_health_check(each_time, n): pass

    @given(st.nothing())
    def test_fails_to_draw(n): pass

    @given(st.integers())
    def test_fails_once(n): assert next(calls) != 30

    @given(st.integers(1, 0))
    def test_fails_on_an_invalid_argument(n): pass

    @pytest.fixture(scope="module")
    def broken(): raise OSError

    @given(st.integers())
    def test_errs_in_a_fixture(broken, n): pass

    @pytest.mark.xfail
    @given(st.integers())
    def test_skipped_as_expected(n): assert False

    @pytest.mark.xfail(strict=True)
    @given(st.integers())
    def test_fails_by_passing(n): pass

    @pytest.mark.skip
    @given(st.integers())
    def test_skipped_by_a_mark(n): assert False

    @given(st.integers())
    def test_skipped_by_itself(n): pytest.skip()

    @hypothesis.reproduce_failure("0", b"")
    @given(st.integers())
    def test_fails_to_reproduce(n): pass

    @settings(phases=[Phase.explicit])
    @example(n=1)
    @given(st.integers())
    def test_passes_on_its_examples_alone(n): assert n == 1

    class Case(unittest.TestCase):
        @given(st.integers())
        def test_passes_in_a_class(self, n): pass
"""

BEYOND_HYPOTHESIS = """
    import os, pytest, hypothesis
    from hypothesis import given, settings, strategies as st
    from hypothesis.stateful import RuleBasedStateMachine, rule

    @hypothesis.seed(1)
    @given(st.integers())
    def test_seeded(n): assert 7 * n + 3 != 864_197_526

    @pytest.mark.xfail(raises=KeyError)
    @given(st.integers())
    def test_another_exception(n): assert 7 * n + 3 != 864_197_526

    class Machine(RuleBasedStateMachine):
        @rule(n=st.integers())
        def step(self, n): assert 7 * n + 3 != 864_197_526

    TestMachine = Machine.TestCase
    TestMachine.settings = settings(max_examples=5, stateful_step_count=3)
"""


def run_pytest(folder, *arguments, **variables):
    report = folder / "junit.xml"
    arguments = [*arguments, f"--junitxml={report}", "-p", "no:asyncio"]
    outcome = edgewise(folder, *arguments, command=PYTEST, **variables)
    assert report.exists(), outcome
    endings = {
        case.get("name"): next((each.tag for each in case), "passed")
        for case in ElementTree.parse(report).iter("testcase")
    }
    return outcome, endings


def test_a_counterexample_fails_the_test_itself_even_without_a_database(tmp_path):
    write_project(tmp_path, {"test_it.py": HARD, "pytest.ini": "[pytest]\nfilterwarnings = error"})
    assert run_pytest(tmp_path, CI="1")[0].status == 0
    outcome, _ = run_pytest(tmp_path, *THOROUGH, CI="1")
    assert outcome.status == 1
    assert ">       assert 7 * n + 3 != 864_197_526\nE  " in outcome.out
    assert "n=123456789," in outcome.out
    assert "a note" in outcome.out
    replay = outcome.out.partition("Replay: edgewise ")[2].splitlines()[0]
    assert edgewise(tmp_path, *shlex.split(replay)).status == 1


def test_every_test_ends_as_it_does_under_plain_hypothesis(tmp_path):
    write_project(tmp_path, {"test_it.py": AS_HYPOTHESIS_DOES})
    outcome, endings = run_pytest(tmp_path, *ON)
    named = {"passes": "passed", "fails": "failure", "errs": "error", "skipped": "skipped"}
    assert endings == {name: named[name.split("_")[1]] for name in endings}
    assert len(endings) == 16
    assert "test_passes_on_its_examples_alone: no campaign: " in outcome.out


def test_seeds_expected_failures_and_machines_do_not_hide_a_counterexample(tmp_path):
    write_project(tmp_path, {"test_it.py": BEYOND_HYPOTHESIS})
    outcome, endings = run_pytest(tmp_path, *THOROUGH)
    assert list(endings.values()) == ["failure"] * 3
    assert "state.step(n=123456789)" in outcome.out


def test_what_edgewise_cannot_run_fails_or_is_named(tmp_path):
    source = """
        import os, pathlib, pytest
        from hypothesis import given, strategies as st

        @given(st.integers())
        def test_blocked(n): pathlib.Path("written").touch()

        @pytest.mark.parametrize("k", [os.getpid()])
        @given(st.integers())
        def test_renamed(k, n): pass

        @given(st.integers())
        def test_excluded(n): pass
    """
    files = {
        "test_it.py": source,
        "pyproject.toml": "[tool.edgewise]\nexclude = ['*::test_excluded']",
        "wrong/pyproject.toml": "[tool.edgewise]\nbugdet = 1",
        "wrong/test_wrong.py": HOLDS,
    }
    outcome, endings = run_pytest(write_project(tmp_path, files).root, *ON)
    assert list(endings.values()) == ["failure", "failure", "passed", "failure"]
    for expected in ("blocked", "give them fixed `ids`", "left out by `exclude`", "mean budget?"):
        assert expected in outcome.out


def test_workers_get_the_command_line_and_do_not_start_campaigns_of_their_own(tmp_path):
    source = """
        import pytest
        from hypothesis import given, strategies as st

        @pytest.mark.slow
        @given(st.integers())
        def test_configured(pytestconfig, extra, n):
            assert open(pytestconfig.option.data).read() == "present"
            assert pytestconfig.getini("console_output_style") == "count"
    """
    files = {
        "other.ini": "[pytest]\nmarkers = slow\npythonpath = .\naddopts = --edgewise -m 'not slow'",
        "pyproject.toml": "[tool.edgewise]\npytest-args = ['-k', 'nothing']",
        "extras.py": "import pytest\n@pytest.fixture(scope='session')\ndef extra(): pass",
        "conftest.py": "def pytest_addoption(parser): parser.addoption('--data')",
        "inner/data.txt": "present",
        "inner/slow/test_it.py": source,
    }
    write_project(tmp_path, files)
    options = ["-c", "../other.ini", "-p", "extras", "-o", "console_output_style=count"]
    options += ["-m", "slow", "slow", "--data=data.txt", "--lf", *ON[1:]]
    outcome, endings = run_pytest(tmp_path / "inner", *options)
    assert endings == {"test_configured": "passed"}
    assert "20 runs. no counterexample found: 1" in outcome.out


def test_a_test_keeps_its_campaign_in_any_shard_and_under_debug(tmp_path):
    shard = "def pytest_collection_modifyitems(items): items[:] = items[1::2]"
    write_project(tmp_path, {"conftest.py": shard, "test_a.py": HOLDS, "test_b.py": HOLDS})
    outcome, endings = run_pytest(tmp_path, *ON, "--debug=debug.log")
    assert endings == {"test_holds": "passed"}
    assert "20 runs. no counterexample found: 1" in outcome.out


def test_a_port_that_a_session_fixture_holds_raises_no_alarm(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    source = f"""
        import socket, pytest
        from hypothesis import given, strategies as st

        @pytest.fixture(scope="session")
        def server():
            with socket.create_server(("127.0.0.1", {port})):
                yield

        def test_plain(server): pass

        @given(st.integers())
        def test_property(server, n): pass
    """
    outcome, _ = run_pytest(write_project(tmp_path, {"test_it.py": source}).root, *ON)
    assert outcome.status == 0
    assert "no counterexample found: 1" in outcome.out


@pytest.mark.parametrize("elsewhere", [False, True], ids=["processes", "gateway"])
def test_xdist_spreads_campaigns(tmp_path, elsewhere):
    own_worker = """
        import os, pytest
        from hypothesis import given, strategies as st

        @pytest.mark.xdist_group("group")
        @given(st.none())
        def test_worker(worker_id, n):
            assert worker_id == os.environ["PYTEST_XDIST_WORKER"]
    """
    files = {"test_a.py": HARD, "test_b.py": own_worker}
    root = write_project(tmp_path / "project", files).root
    write_project(tmp_path / "remote", files)
    gateway = ["--tx", f"popen//chdir={tmp_path / 'remote'}"]
    spread = gateway if elsewhere else ["-n", "2"]
    outcome, endings = run_pytest(root, *THOROUGH, "--dist=loadgroup", *spread)
    assert endings == {"test_hard": "failure", "test_worker": "passed"}
    assert "counterexample: 1, no counterexample found: 1" in outcome.out
    assert any((tmp_path / ("remote" if elsewhere else "project")).rglob(".hypothesis/examples/*"))
    assert (root / ".hypothesis/examples").exists() != elsewhere


def test_without_the_flag_nothing_else_is_loaded(tmp_path):
    source = """
        import sys

        def test_modules():
            ours = {name for name in sys.modules if name.startswith(("edgewise", "pydantic"))}
            assert ours == {"edgewise", "edgewise.pytest_plugin"}
    """
    outcome, _ = run_pytest(write_project(tmp_path, {"test_it.py": source}).root)
    assert outcome.status == 0
    assert "Edgewise" not in outcome.out


def test_a_wrong_budget_is_a_usage_error(tmp_path):
    outcome = edgewise(tmp_path, "--edgewise", "--edgewise-budget=nan", command=PYTEST)
    assert outcome.status == 4
    assert "not a positive number of seconds" in outcome.err
