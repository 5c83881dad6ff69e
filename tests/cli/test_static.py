"""The commands that run nothing of the project: list and trust."""

from edgewise.consent import is_trusted
from support.command import FAILS, HOLDS, edgewise
from support.projects import write_project


def test_list_prints_selectors_and_runs_nothing(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    files = {
        "conftest.py": trap,
        "argparse.py": trap,
        "pyproject.toml": "[tool.edgewise]\nexclude = ['*::test_fails']",
        "checks/laws.py": trap + HOLDS,
        "test_it.py": FAILS,
    }
    outcome = edgewise(write_project(tmp_path, files).root / "checks", "list")
    assert outcome.out == "../test_it.py::test_fails  (excluded)\nlaws.py::test_holds\n"
    assert outcome.status == 0
    assert not (tmp_path / "ran").exists()


def test_list_as_json_goes_on_past_an_unreadable_file(tmp_path):
    write_project(tmp_path, {"test_bad.py": HOLDS + "def (", "test_good.py": HOLDS})
    outcome = edgewise(tmp_path, "list", "--format", "json")
    (found,) = outcome.json["properties"]
    assert (found["property"], found["line"]) == ("test_good.py::test_holds", 3)
    assert outcome.status == 2
    assert "test_bad.py cannot be read" in outcome.err


def test_trust_is_given_and_revoked_for_the_project(tmp_path):
    write_project(tmp_path, {"tests/test_it.py": HOLDS})
    assert str(tmp_path) in edgewise(tmp_path / "tests", "trust").out
    assert is_trusted(tmp_path)
    assert edgewise(tmp_path, "trust", "--revoke").status == 0
    assert not is_trusted(tmp_path)


def test_a_run_is_consent_for_that_run_alone(tmp_path):
    write_project(tmp_path, {"test_it.py": HOLDS})
    assert edgewise(tmp_path, "run", "--budget", 120, "--max-executions", 10).status == 0
    assert not is_trusted(tmp_path)
