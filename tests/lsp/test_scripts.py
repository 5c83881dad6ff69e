"""What a script or a plain client may send, or lack."""

from edgewise import consent
from support.lsp_samples import FAILING, PROPERTY


def test_an_argument_that_is_not_understood_does_not_fall_on_the_focus(connect):
    editor = connect(FAILING, automatic=False)
    editor.explore(PROPERTY)
    wrong = ["test_fee", "test_fees.py", 5, {"test": PROPERTY}, {"uri": editor.uri("fees.py")}]
    for argument in wrong:
        editor.command("edgewise.run", argument)
    assert len(editor.messages()) == len(wrong)
    assert editor.states() == ["running", "idle"]
    assert "error" in editor.reply(editor.begin("workspace/executeCommand", command="edgewise.no"))


def test_ids_from_an_earlier_session_work_in_a_nested_project(connect):
    files = {f"app/{name}": text for name, text in (FAILING | {"pyproject.toml": ""}).items()}
    report, _ = connect(files, automatic=False).explore({"property": PROPERTY})
    assert report["property"] == PROPERTY
    [witness] = [w for w in report["witnesses"] if w["kind"] == "counterexample"]

    later = connect(files, automatic=False)
    assert later.command("edgewise.replay", witness["id"][:6])["reproduced"]


def test_one_bad_option_does_not_cost_the_others(connect):
    editor = connect(FAILING, budget=0)
    assert editor.explore(PROPERTY)[0]["verdict"] == "counterexample"
    [message] = editor.messages()
    assert "budget was ignored" in message


def test_a_malformed_focus_is_logged_and_the_cursor_is_still_inferred(connect):
    editor = connect(FAILING)
    editor.notify("edgewise/focus", uri=editor.uri("test_fees.py"))
    editor.hover("test_fees.py", "assert")
    editor.wait(lambda: editor.diagnostics("test_fees.py", "counterexample"))
    assert editor.messages() == []
    assert "takes {textDocument, position}" in editor.log()[0]


def test_consent_is_given_and_withdrawn_with_no_property_in_focus(connect):
    editor = connect(FAILING, trusted=False)
    editor.command("edgewise.trust")
    assert consent.is_trusted(editor.root)
    editor.command("edgewise.revoke")
    assert not consent.is_trusted(editor.root)


def test_a_client_without_versioned_edits_gets_a_plain_one(connect):
    editor = connect(FAILING, automatic=False, can={"workspace": {"applyEdit": True}})
    editor.explore(PROPERTY)
    editor.command("edgewise.pin")
    assert list(editor.sent("workspace/applyEdit")[0]["edit"]) == ["changes"]
    assert "@example(n=1001)\n" in editor.text("test_fees.py")


def test_a_client_that_takes_no_edits_is_told_what_to_add(connect):
    editor = connect(FAILING, automatic=False, can={})
    editor.explore(PROPERTY)
    editor.command("edgewise.pin")
    assert "`@example(n=1001)`" in editor.messages()[-1]
