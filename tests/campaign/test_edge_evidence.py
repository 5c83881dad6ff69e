"""What counts as covered, and what is said of an edge that is not."""

from support.projects import campaign_on, explore, write_project

HEADER = "import os\nfrom hypothesis import assume, given, strategies as st\n"


def edges(tmp_path, source, executions=3000):
    project = write_project(tmp_path, {"test_it.py": HEADER + source})
    report = explore(project, "test_it.py", max_executions=executions)
    return {(edge.text, edge.outcome): edge for edge in report.edges}


def test_preconditions_generators_fixtures_and_imports_cover_nothing(tmp_path):
    found = edges(
        tmp_path,
        """
import pytest

def sign(n):
    return "minus" if n < 0 else "plus"

sign(-1)

@pytest.fixture(scope="module")
def prepared():
    return sign(-1)

@st.composite
def signs(draw):
    return sign(-draw(st.integers(1, 9)))

@given(signs(), st.data())
def test_it(prepared, drawn, data):
    assume(sign(-1))
    data.draw(signs())
    sign(1)
""",
    )
    assert found["n < 0", "false"].count == 3000
    assert found["n < 0", "true"].status == "uncovered"
    assert "generator, fixture or import took it" in found["n < 0", "true"].why


def test_each_uncovered_edge_says_what_never_happened_and_why(tmp_path):
    found = edges(
        tmp_path,
        """
DEBUG = False

@given(st.integers(0, 1000))
def test_it(n):
    if n > 900:
        assume(False)
    if DEBUG:
        if n == 5:
            pass
    if n * 2 == 7:
        pass
""",
    )
    assert found["n > 900", "true"].reason == "discarded"
    assert found["DEBUG", "true"].reason == "constant"
    assert found["n * 2 == 7", "true"].reason == "infeasible"
    assert found["n * 2 == 7", "true"].never == "`n * 2 == 7` was never true in 3,000 runs"
    assert (found["n == 5", "true"].reason, found["n == 5", "true"].frontier) == ("behind", False)


def test_an_edge_that_was_not_tried_says_so(tmp_path):
    source = "@given(st.integers())\ndef test_it(n):\n    if n * 3 == 370_370_367:\n        pass\n"
    assert edges(tmp_path, source, executions=1)["n * 3 == 370_370_367", "true"].reason == "untried"


def test_evidence_lost_in_a_crash_is_unknown_rather_than_uncovered(tmp_path):
    source = "@given(st.integers(0, 400))\ndef test_it(n):\n    if n == 77:\n        os._exit(3)\n"
    found = edges(tmp_path, source, executions=300)
    assert (found["n == 77", "true"].status, found["n == 77", "true"].frontier) == (
        "unknown",
        False,
    )
    assert found["n == 77", "false"].status == "covered"


def test_an_edge_witness_is_shrunk_replayed_and_replayed_first_next_time(tmp_path):
    source = "@given(st.integers(), st.integers(0))\ndef test_it(a, b):\n"
    source += "    if a * 3 == 370_370_367:\n        pass\n"
    project = write_project(tmp_path, {"test_it.py": HEADER + source})
    report = explore(project, "test_it.py", max_executions=3000)
    (witness,) = [each for each in report.witnesses if each.about.endswith("true")]
    assert (witness.origin, witness.arguments) == ("solver", "a=123456789, b=0")

    with campaign_on(project, "test_it.py") as later:
        replayed = later.replay(witness.id)
    assert replayed.reproduced
    assert replayed.witness.pin.arguments == "a=123456789, b=0"

    again = explore(project, "test_it.py", max_executions=20)
    assert (again.evidence, {each.origin for each in again.witnesses}) == ("full", {"stored"})
    assert explore(project, "test_it.py", max_executions=1, fresh=True).evidence == "partial"
