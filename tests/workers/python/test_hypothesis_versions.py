"""The adapter against real releases from across the supported range, and one before it."""

import pytest

from edgewise.errors import UserError
from edgewise.runtimes.launch import launch
from edgewise.workers.python.adapter.compatibility import OLDEST
from support.projects import explore, install, write_project

SOURCE = """
from hypothesis import example, given, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

@example([], {"size": 0})
@given(st.lists(st.text()), st.fixed_dictionaries({"size": st.integers()}))
def test_solved(words, options):
    assert len(words) < 2 or options["size"] * 3 != 370_370_367

class Counter(RuleBasedStateMachine):
    total = 0

    @rule(data=st.data())
    def add(self, data):
        self.total += data.draw(st.integers(0, 3))
        assert self.total < 7

TestCounter = Counter.TestCase
"""


def project_with(version, tmp_path):
    environment = install(tmp_path / "packages", f"hypothesis=={version}")
    return write_project(tmp_path / "project", {"test_it.py": SOURCE}, environment=environment)


@pytest.mark.parametrize("version", ["{}.{}.0".format(*OLDEST), "6.165.0"])
def test_a_supported_release_finds_shrinks_and_saves(tmp_path, version):
    project = project_with(version, tmp_path)
    solved = explore(project, "test_it.py::test_solved", exit_first=True).witnesses[0]
    assert solved.arguments == "words=['', ''], options={'size': 123456789}"
    machine = explore(project, "test_it.py::TestCounter", exit_first=True).witnesses[0]
    assert machine.notes.count("state.add(data=data(...))") == 3
    assert solved.saved and machine.saved


def test_an_older_release_is_refused_with_the_supported_range(tmp_path):
    with pytest.raises(
        UserError, match=r"has Hypothesis 6\.131\.0; Edgewise supports .* 6\.148 to"
    ):
        launch(project_with("6.131.0", tmp_path))
