import pytest

from edgewise.runtimes.discovery import find_root, property_files

PROPERTY = "from hypothesis import given\n@given(s)\ndef test_a(x): pass\n"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_files_are_chosen_by_content_and_environments_are_left_out(tmp_path):
    wanted = ["a b/é-laws.py", "src/module.py", "tests/test_a.py"]
    foreign = [".tox/test_a.py", "node_modules/test_a.py", "env/lib/test_a.py", "notes.txt"]
    write(tmp_path, dict.fromkeys(wanted + foreign, PROPERTY))
    write(tmp_path, {"env/pyvenv.cfg": "", "tests/test_plain.py": "# given\ndef test_a(): pass"})
    (tmp_path / "dangling.py").symlink_to("gone")
    (tmp_path / "src" / "loop").symlink_to(tmp_path)
    assert list(property_files(tmp_path)) == [tmp_path / name for name in wanted]


def test_a_test_file_that_does_not_parse_is_left_to_the_runner(tmp_path):
    write(tmp_path, {"test_a.py": PROPERTY + "def (", "template.py": "given {{ name"})
    assert list(property_files(tmp_path)) == [tmp_path / "test_a.py"]


@pytest.mark.parametrize("marker", ["pyproject.toml", "setup.cfg", "pytest.ini", ".git"])
def test_the_nearest_root_wins(tmp_path, marker):
    write(tmp_path, {"pyproject.toml": "", f"inner/{marker}": "", "inner/tests/test_a.py": ""})
    assert find_root(tmp_path / "inner/tests/test_a.py") == tmp_path / "inner"
    assert find_root(tmp_path / "inner") == tmp_path / "inner"
    assert find_root(tmp_path / "unsaved.py") == tmp_path


def test_an_unmarked_project_ends_at_the_workspace_or_above_its_packages(tmp_path):
    write(tmp_path, {"app/shop/__init__.py": "", "app/shop/tests/test_a.py": ""})
    test = tmp_path / "app/shop/tests/test_a.py"
    assert find_root(test, tmp_path) == tmp_path
    assert find_root(test, tmp_path / "other") == find_root(test) == tmp_path / "app"
