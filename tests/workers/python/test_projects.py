"""Projects whose pytest set-up is not the default one."""

import pytest

from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Open
from support.projects import explore, write_project

FAILING = """
from hypothesis import given, strategies as st

@given(st.integers())
def test_it(n):
    assert n < 10
"""


@pytest.mark.parametrize(
    "options",
    [
        "filterwarnings = error\nasyncio_default_fixture_loop_scope = function",
        "addopts = --strict-markers --strict-config -x --pdb",
        "addopts = -p no:cacheprovider",
        "addopts = --junitxml=report.xml\nlog_file = test.log\nlog_cli = true",
        "addopts = --import-mode=importlib --doctest-modules",
        "addopts = --hypothesis-verbosity=debug --hypothesis-show-statistics",
    ],
)
def test_pytest_options_change_nothing_and_write_nothing(tmp_path, options):
    files = {"test_it.py": FAILING, "pytest.ini": f"[pytest]\n{options}\n"}
    report = explore(write_project(tmp_path, files), "test_it.py", exit_first=True)
    assert (report.verdict, report.message, report.incidents) == ("counterexample", "", [])
    assert report.witnesses[0].arguments == "n=10"
    assert {path.name for path in tmp_path.iterdir()} == {*files, ".hypothesis"}


def test_a_plugin_that_fails_is_named_in_one_line(tmp_path):
    conftest = "def pytest_configure():\n    raise LookupError('no licence')\n"
    project = write_project(tmp_path, {"test_it.py": FAILING, "conftest.py": conftest})
    report = explore(project, "test_it.py::test_it")
    assert report.message == (
        "test_it.py cannot be loaded: A pytest plugin raised LookupError: no licence"
    )


BLOCKED_AT_IMPORT = """
from hypothesis import given, strategies as st

try:
    with open("table.txt", "w") as table:
        LIMIT = 10**100
except OSError:
    LIMIT = None

@given(st.integers(0, 100))
def test_it(n):
    assert {check}
"""


@pytest.mark.parametrize(
    ("check", "verdict"), [("n < LIMIT", "inconclusive"), ("n < 10", "counterexample")]
)
def test_a_failure_that_a_block_in_set_up_explains_is_no_counterexample(tmp_path, check, verdict):
    project = write_project(tmp_path, {"test_it.py": BLOCKED_AT_IMPORT.format(check=check)})
    report = explore(project, "test_it.py", max_executions=200)
    assert (report.verdict, [each.kind for each in report.incidents]) == (verdict, ["blocked"])


def test_an_option_of_a_missing_plugin_is_named(tmp_path):
    files = {"test_it.py": FAILING, "pytest.ini": "[pytest]\naddopts = --flakes\n"}
    report = explore(write_project(tmp_path, files), "test_it.py::test_it")
    assert report.message.endswith("does not know the option --flakes. A plugin may be missing.")


STAMPING_PLUGIN = """
import contextlib

def pytest_configure():
    with contextlib.suppress(OSError):
        open("stamp", "w")
"""


@pytest.mark.parametrize(("folder", "incidents"), [("site-packages", 0), ("tools", 1)])
def test_a_block_that_an_installed_plugin_gets_over_is_not_reported(tmp_path, folder, incidents):
    files = {"test_it.py": FAILING, f"{folder}/stamping.py": STAMPING_PLUGIN}
    environment = {"PYTHONPATH": str(tmp_path / folder), "PYTEST_PLUGINS": "stamping"}
    project = write_project(tmp_path, files, environment=environment)
    report = explore(project, "test_it.py", exit_first=True)
    assert (report.verdict, len(report.incidents)) == ("counterexample", incidents)
    assert not (tmp_path / "stamp").exists()


def notes_on_opening(project):
    with launch(project) as runtime:
        name = "test_it.py::test_it"
        request = Open(property=name, seed=0, patience=10)
        return runtime.start("probe", name).open(request, 60).notes


@pytest.mark.parametrize(("cover", "count"), [((), 1), (("shop",), 0)])
def test_an_installed_copy_of_the_project_is_pointed_out(tmp_path, cover, count):
    files = {"test_it.py": f"import shop{FAILING}", "src/shop.py": "", "site-packages/shop.py": ""}
    environment = {"PYTHONPATH": str(tmp_path / "site-packages")}
    notes = notes_on_opening(write_project(tmp_path, files, environment=environment, cover=cover))
    assert ["--cover shop" in note for note in notes] == [True] * count


@pytest.mark.parametrize(("name", "count"), [("python-dateutil", 1), ("gone.x", 1), ("wave", 0)])
def test_a_name_to_cover_that_is_no_module_is_pointed_out(tmp_path, name, count):
    notes = notes_on_opening(write_project(tmp_path, {"test_it.py": FAILING}, cover=(name,)))
    assert [f"no module `{name}`" in note for note in notes] == [True] * count


def test_a_file_that_pytest_cannot_collect_is_named_without_the_banner(tmp_path):
    report = explore(write_project(tmp_path, {"notes.cfg": ""}), "notes.cfg::test_it")
    assert report.message.startswith("notes.cfg cannot be loaded: not found")


TWO_INSIDE = """
from hypothesis import given, strategies as st

def test_it():
    @given(st.integers())
    def first(n): pass

    @given(st.integers())
    def second(n): pass

    first()
    second()
"""


def test_a_test_with_two_properties_inside_says_which_is_explored(tmp_path):
    [note] = notes_on_opening(write_project(tmp_path, {"test_it.py": TWO_INSIDE}))
    assert "Only `first` was explored" in note
