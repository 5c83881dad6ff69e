import pytest

from support.lsp_samples import ENDLESS, PROPERTY, UNREACHABLE, workspace

SECOND = """

@given(st.integers(-100, 100))
def test_small(n):
    assert fee(n) < 101
"""
TWO = UNREACHABLE | {"test_fees.py": UNREACHABLE["test_fees.py"] + SECOND}


def test_marks_follow_the_property_in_which_the_cursor_rests(connect):
    editor = connect(TWO)
    editor.focus("test_fees.py", "def test_small")
    editor.focus("test_fees.py", "def test_fee")
    editor.settle()
    assert {status["property"] for status in editor.sent("edgewise/status")} == {PROPERTY}

    editor.focus("fees.py", "return n")
    editor.hover("test_fees.py", "def test_small")
    editor.linger()
    assert editor.states() == ["running", "idle"]
    assert editor.marked("fees.py", "uncovered-edge") == ["n < 0"]

    editor.focus("test_fees.py", "def test_small")
    editor.settle(after=2)
    assert editor.marked("fees.py", "uncovered-edge") == ["n > 1000"]


@pytest.mark.parametrize("request_kind", ["hover", "actions"])
def test_the_cursor_is_inferred_from_requests(connect, request_kind):
    editor = connect(UNREACHABLE)
    getattr(editor, request_kind)("test_fees.py", "assert")
    assert editor.wait(lambda: editor.marked("fees.py", "uncovered-edge")) == ["n < 0"]


def test_a_campaign_goes_idle_at_a_plateau_and_resumes(connect):
    editor = connect(workspace("def fee(n):\n    return n\n"), maxExecutions=None)
    first, _ = editor.explore(PROPERTY)
    assert first["ended"] == "plateau"
    assert "idle" in editor.status("test_fees.py")

    editor.act("test_fees.py", "assert", "Explore again")
    editor.wait(
        lambda: (
            editor.command("edgewise.explain")["campaigns"][0]["report"]["executions"]
            > first["executions"]
        )
    )


def test_a_stopped_campaign_resumes_only_when_the_cursor_comes_back(connect):
    editor = connect(ENDLESS, maxExecutions=None)
    editor.focus("test_fees.py", "assert")
    editor.wait(editor.states)
    editor.act("test_fees.py", "assert", "Stop")
    editor.focus("test_fees.py", "def test_fee")
    editor.linger()
    assert editor.states() == ["running", "stopped"]

    editor.focus("fees.py", "return")
    editor.linger()
    editor.focus("test_fees.py", "assert")
    editor.wait(lambda: editor.states() == ["running", "stopped", "running"])
