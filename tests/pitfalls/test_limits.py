"""Past a stated limit there is a refusal or a recorded cut."""

import pytest

from support.bilingual import PROPERTY, write_property
from support.command import edgewise
from support.projects import explore, write_project

LANGUAGES = {"python": "#", "node": "//"}


def padded(root, language, characters):
    project = write_property(root, language, "if (n > 2): pass" if language == "python" else "n;")
    with (root / PROPERTY[language].partition("::")[0]).open("a") as file:
        file.write(f"{LANGUAGES[language]} {'x' * 96}\n" * (characters // 99))
    return project


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_huge_test_file_is_refused_by_name(tmp_path, language):
    padded(tmp_path, language, 2_100_000)
    name = PROPERTY[language].partition("::")[0]
    done = edgewise(tmp_path, "list", name)
    assert done.status == 2
    assert name in done.err and "more than 2,000,000 characters" in done.err


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_large_file_runs_without_edges_and_says_so(tmp_path, language):
    project = padded(tmp_path, language, 1_100_000)
    report = explore(project, PROPERTY[language], 300, max_executions=20)
    assert (report.verdict, report.evidence) == ("no-counterexample", "unsupported")
    assert "over a million characters" in report.scope


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "for step in range(9000):\n    n = n * 3 % 1009 + step\nassert n >= 0"),
        ("node", "for (let i = 0; i < 9000; i++) n = ((n * 3) % 1009) + i;\nreturn n >= 0;"),
    ],
)
def test_a_long_trace_is_cut_and_counted(tmp_path, language, body):
    project = write_property(tmp_path, language, body)
    report = explore(project, PROPERTY[language], 300, max_executions=200)
    assert report.verdict == "no-counterexample"
    assert any("too long" in note for note in report.notes), report.notes


OVERSIZED = """
from hypothesis import given, strategies as st

@given(st.booleans().flatmap(lambda big: st.tuples(*[st.floats()] * (2000 if big else 1))))
def test_it(numbers):
    assert len(numbers) == 1
"""


def test_an_input_that_the_framework_could_not_replay_is_discarded_and_counted(tmp_path):
    project = write_project(tmp_path, {"test_it.py": OVERSIZED})
    report = explore(project, "test_it.py", 300, max_executions=20)
    assert report.verdict == "no-counterexample"
    assert f"{report.statuses['discarded']} inputs grew past the limit" in " ".join(report.notes)


def test_what_a_worker_remembers_of_its_inputs_does_not_grow_with_their_number(tmp_path):
    body = """
        kept[:] = kept or [itertools.count(), sys.maxsize]
        number = next(kept[0])
        if number == 10_000:
            kept[1] = sys.getallocatedblocks() + 30_000
        assert number % 1000 or sys.getallocatedblocks() < kept[1]
    """
    project = write_property(tmp_path, "python", body, most=10**18)
    report = explore(project, PROPERTY["python"], 300, max_executions=70_000, policy="coverage")
    assert (report.verdict, report.executions) == ("no-counterexample", 70_000)
