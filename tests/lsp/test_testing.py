"""What an editor's view of tests, its gutter and its debugger are given."""

from pathlib import Path

from pygls.uris import to_fs_path

from support.lsp_client import CAPABILITIES
from support.lsp_samples import ENDLESS, FAILING, LANGUAGES, PROPERTY, failing, unreachable

PYTHON, TYPESCRIPT = LANGUAGES.values()


def statuses(editor, name, decisions):
    return {editor.quote(name, each["range"]): each["status"] for each in decisions}


def test_a_mixed_workspace_is_listed_and_its_tests_run_in_turn(connect):
    editor = connect(failing(TYPESCRIPT) | unreachable(PYTHON))
    (editor.root / "test_closed.py").write_text(FAILING["test_fees.py"])
    listed = editor.request("edgewise/properties")
    assert [(each["property"], each["language"], each["titles"]) for each in listed] == [
        (TYPESCRIPT.property, "node", ["fee"]),
        ("test_closed.py::test_fee", "python", ["test_fee"]),
        (PROPERTY, "python", ["test_fee"]),
    ]
    assert editor.quote("test_fees.py", listed[2]["selectionRange"]) == "test_fee"
    assert editor.quote("test_fees.py", listed[2]["range"]).startswith("@given(")

    requests = [editor.begin("edgewise/test", uri=p["uri"], name=p["name"]) for p in listed[::2]]
    editor.focus("test_closed.py", "assert")
    failed, passed = (editor.reply(request)["result"] for request in requests)
    assert (failed["outcome"], passed["outcome"]) == ("failed", "passed")
    assert {status["property"] for status in editor.sent("edgewise/status")} == {
        TYPESCRIPT.property,
        PROPERTY,
    }
    [problem] = failed["problems"]
    assert editor.quote(TYPESCRIPT.test, problem["location"]["range"]).startswith("assert.ok")
    assert problem["frames"][-1]["location"]["uri"] == editor.uri(TYPESCRIPT.source)
    assert editor.command("edgewise.replay", problem["subject"])["reproduced"]
    for result, name in [(failed, TYPESCRIPT.source), (passed, PYTHON.source)]:
        [file] = result["coverage"]
        assert statuses(editor, name, file["decisions"]) == {
            "n < 0": "partial",
            "n > 1000": "covered",
        }


def test_a_test_run_can_be_cancelled_and_a_wrong_one_is_refused(connect):
    editor = connect(ENDLESS, maxExecutions=None)
    request = editor.begin("edgewise/test", property=PROPERTY)
    editor.wait(editor.states)
    editor.notify("$/cancelRequest", id=request)
    assert editor.reply(request)["error"]["code"] == -32800
    assert editor.states() == ["running", "stopped"]

    refusal = editor.reply(editor.begin("edgewise/test", property="test_fees.py::test_no"))["error"]
    assert refusal["code"] == -32803
    assert "no property test_no" in refusal["message"]
    assert editor.messages() == []

    editor.edit("test_fees.py", "def ", "def (")
    assert (
        editor.request("edgewise/properties", textDocument={"uri": editor.uri("test_fees.py")})
        is None
    )


def test_the_gutters_decisions_follow_an_edit(connect):
    editor = connect(unreachable(PYTHON), coverage=True, automatic=False)
    editor.open("fees.py")
    editor.explore(PROPERTY)
    editor.edit("fees.py", "def fee", "import os\ndef fee")
    editor.lenses("fees.py")

    latest = editor.sent("edgewise/coverage")[-1]
    assert (latest["uri"], latest["version"]) == (editor.uri("fees.py"), 2)
    assert statuses(editor, "fees.py", latest["decisions"]) == {
        "n < 0": "partial",
        "n > 1000": "covered",
    }


def test_the_report_is_written_outside_the_workspace_and_opened(connect):
    can = CAPABILITIES | {"window": {"showDocument": {"support": True}}}
    editor = connect(FAILING, automatic=False, can=can)
    editor.explore(PROPERTY)
    uri = editor.act("test_fees.py", "assert", "Open the report")["uri"]

    assert editor.sent("window/showDocument") == [{"uri": uri, "external": True}]
    page = Path(to_fs_path(uri))
    assert not page.is_relative_to(editor.root)
    assert "n=1001" in page.read_text()


def test_debugging_is_offered_to_a_client_that_asks_and_stops_where_it_matters(connect):
    editor = connect(failing(PYTHON), automatic=False, debug=True)
    editor.explore(PROPERTY)

    for place, title, stop in [
        ("raise", "Debug the counterexample", "raise"),
        ("n < 0", "Debug the input that makes `n < 0` false", "n < 0"),
    ]:
        plan = editor.act("fees.py", place, title)
        line = editor.position("fees.py", stop)["line"]
        assert plan["stop"] == {"uri": editor.uri("fees.py"), "line": line}
        assert plan["configuration"]["request"] == "launch"
