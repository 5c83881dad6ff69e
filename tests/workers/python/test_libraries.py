"""Properties that use libraries with ways of their own."""

import pytest

from support.projects import explore, install, write_project

SOURCE = """
import pathlib
from hypothesis import HealthCheck, assume, given, settings, strategies as st

with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

@with_fixtures
@given(n=st.integers(0, 20))
def test_fake_files(fs, n):
    pathlib.Path("/data").write_text(str(n))
    assert n < 10

@with_fixtures
@given(n=st.integers(0, 20))
def test_fake_files_precondition(fs, n):
    assume(1 / n)
"""
ARRAYS = """
import numpy as np
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays, from_dtype

@given(arrays("float64", (1, 2), elements=st.floats(0, 1)), from_dtype(np.dtype("int8")))
def test_filled(a, n):
    assert n < 3

@given(arrays("bool", (0, 2)))
def test_empty(a):
    assert a.size

@given(st.integers(0, 3))
def test_saves(n):
    savers = [np.save, np.savez, np.savetxt, lambda path, array: array.tofile(path)]
    savers[n]("saved", np.zeros(1))
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    environment = install(tmp_path_factory.mktemp("packages"), "numpy==2.2.6", "pyfakefs==6.3.2")
    files = {"test_files.py": SOURCE, "test_arrays.py": ARRAYS}
    return write_project(tmp_path_factory.mktemp("project"), files, environment=environment)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("test_filled", "a=np.array([[0.0, 0.0]], dtype='float64'), n=np.int8(3)"),
        ("test_empty", "a=np.array([], dtype='bool').reshape((0, 2))"),
    ],
)
def test_an_array_is_written_with_its_elements(project, name, arguments):
    report = explore(project, f"test_arrays.py::{name}", exit_first=True)
    assert report.witnesses[0].arguments == arguments


def test_saving_an_array_into_the_project_is_blocked(project):
    report = explore(project, "test_arrays.py::test_saves", max_executions=20)
    assert (report.verdict, list(report.statuses)) == ("inconclusive", ["blocked"])
    assert not list(project.root.glob("saved*"))


def test_under_a_fake_file_system_a_counterexample_is_found_and_not_called_saved(project):
    witness = explore(project, "test_files.py::test_fake_files", exit_first=True).witnesses[0]
    assert (witness.arguments, witness.saved) == ("n=10", False)
    assert "replaces the file system" in witness.save_note


def test_under_a_fake_file_system_a_precondition_is_still_told_from_the_check(project):
    report = explore(project, "test_files.py::test_fake_files_precondition", max_executions=300)
    assert report.verdict == "definition-error"
