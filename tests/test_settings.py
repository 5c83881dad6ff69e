import json
import sys
from pathlib import Path

import pytest

from edgewise.errors import UserError
from edgewise.settings import PythonSettings, load_project, load_settings

EVERYTHING = f"""
[tool.edgewise]
python = "{sys.executable}"
budget = 3
cover = ["hpack"]
pytest-args = ["-m", "property"]
env = {{ MODE = "tést" }}
exclude = ["slow"]
allow.write = ["out"]
allow.run = ["git"]
allow.connect = ["localhost:5432"]
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_settings_and_arguments_make_the_project(tmp_path, encoding, newline):
    (tmp_path / "pyproject.toml").write_text(EVERYTHING, encoding, newline=newline)
    project = load_project(tmp_path, cover=["idna", "hpack"], runner_arguments=["-x"])
    assert load_settings(tmp_path).budget == 3
    assert project.executable == Path(sys.executable)
    assert project.cover == ["hpack", "idna"]
    assert project.runner_arguments == ["-m", "property", "-x"]
    assert project.environment == {"MODE": "tést"}
    assert project.allow.model_dump() == {
        "write": ["out"],
        "run": ["git"],
        "connect": ["localhost:5432"],
    }


def test_the_option_overrides_the_setting_which_overrides_the_editor(tmp_path):
    for name in ("option", "setting", "editor"):
        (tmp_path / name).symlink_to(sys.executable)
    assert load_project(tmp_path, editor_python="./editor").executable.name == "editor"
    (tmp_path / "pyproject.toml").write_text("[tool.edgewise]\npython = './setting'")
    assert load_project(tmp_path, editor_python="./editor").executable.name == "setting"
    assert load_project(tmp_path, python="./option").executable.name == "option"


def test_a_project_needs_no_settings(tmp_path):
    assert load_settings(tmp_path).budget == 10
    (tmp_path / "pyproject.toml").write_text("[tool.other]\nbudget = 'x'")
    assert load_settings(tmp_path) == PythonSettings()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pytest_args = []", "pytest_args is not a setting. Did you mean pytest-args?"),
        ("allow.writes = []", "allow.writes is not a setting. Did you mean write?"),
        ("trusted = true", "trusted is not a setting. The settings are budget, cover,"),
        ("budget = '5'", "tool.edgewise.budget: should be a valid number, but it is '5'."),
        ("budget = 0", "should be greater than 0"),
        ("budget = inf", "should be a finite number"),
        ("cover = 'hpack'", "tool.edgewise.cover: should be a valid list"),
        ("env.PORT = 80", "tool.edgewise.env.PORT: should be a valid string"),
        ("allow = true", "tool.edgewise.allow: should be a table"),
        ("budget = ", "cannot be read: Invalid value (at line 2, column 10)"),
    ],
)
def test_a_mistake_is_named(tmp_path, line, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.edgewise]\n{line}\n")
    with pytest.raises(UserError) as error:
        load_settings(tmp_path)
    assert message in str(error.value)
    assert str(tmp_path / "pyproject.toml") in str(error.value)


@pytest.mark.parametrize(
    ("pattern", "excluded"),
    [
        ("tests/", True),
        ("./tests/test_a.py", True),
        ("tests/test_a.py::TestA", True),
        ("*::test_b", True),
        ("tests/test_a.py::TestA::test_b[x-1]", True),
        ("tests/test_a.py::TestA::test_b[x-2]", False),
        ("tests/test_a.py::Test", False),
        ("test", False),
    ],
)
def test_exclusion_matches_whole_parts_of_an_id(pattern, excluded):
    assert (
        PythonSettings(exclude=[pattern]).excludes("tests/test_a.py::TestA::test_b[x-1]")
        is excluded
    )


def test_a_javascript_project_has_its_settings_in_package_json(tmp_path):
    (tmp_path / "node22/bin").mkdir(parents=True)
    (tmp_path / "node22/bin/node").touch(0o755)
    (tmp_path / "pyproject.toml").write_text("[tool.edgewise]\ncover = ['hpack']")
    settings = {"node": "node22", "runner": "jest", "runner-args": ["-i"], "cover": ["@a/b"]}
    (tmp_path / "package.json").write_text(json.dumps({"edgewise": settings}), "utf-8-sig")
    project = load_project(tmp_path, language="node", python="absent", runner_arguments=["-x"])
    assert (project.language, project.executable) == ("node", tmp_path / "node22/bin/node")
    assert (project.runner, project.runner_arguments) == ("jest", ["-i", "-x"])
    assert project.cover == ["@a/b"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('{"runnerArgs": []}', "edgewise.runnerArgs is not a setting. Did you mean runner-args?"),
        ('{"python": "x"}', "edgewise.python is not a setting"),
        ('{"runner": "ava"}', "edgewise.runner: should be 'vitest', 'jest', 'mocha' or 'node'"),
        ('{"allow": {"wrte": []}}', "edgewise.allow.wrte is not a setting. Did you mean write?"),
        ("null", "edgewise: should be an object"),
        ("{,}", "package.json cannot be read"),
        ('{"node": "./absent"}', "./absent does not exist"),
    ],
)
def test_a_mistake_in_package_json_is_named(tmp_path, settings, message):
    (tmp_path / "package.json").write_text(f'{{"edgewise": {settings}}}')
    with pytest.raises(UserError) as raised:
        load_project(tmp_path, language="node")
    assert message in str(raised.value)
