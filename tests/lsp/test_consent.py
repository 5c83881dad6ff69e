from edgewise import consent
from support.lsp_samples import ENDLESS, FAILING, PROPERTY


def tripwires(tmp_path):
    """A workspace whose files all tell if they are run."""
    trip = f"open({str(tmp_path / 'tripped')!r}, 'w').close()\n"
    shadows = ["conftest", "sitecustomize", "json", "attrs", "pydantic", "z3", "edgewise/__init__"]
    return (
        {f"{name}.py": trip for name in shadows}
        | {name: trip + text for name, text in FAILING.items()}
        | {"pyproject.toml": f"[tool.edgewise.allow]\nwrite = [{str(tmp_path)!r}]\n"}
    )


def test_nothing_runs_without_consent_and_the_safe_answer_is_first(connect, tmp_path):
    editor = connect(tripwires(tmp_path), trusted=False, answer="Not now")
    editor.notify("workspace/didChangeConfiguration", settings={"edgewise": {"trusted": True}})
    assert editor.titles("test_fees.py") == ["Explore", "Edgewise: needs your consent to run"]

    editor.focus("test_fees.py", "assert")
    [question] = editor.wait(lambda: editor.sent("window/showMessageRequest"))
    assert [action["title"] for action in question["actions"]] == ["Not now", "Allow"]

    editor.focus("test_fees.py", "def test_fee")
    editor.command("edgewise.replay", {"case": PROPERTY, "witness": "abc"})
    editor.linger(1.5)
    assert len(editor.sent("window/showMessageRequest")) == 1
    assert "not allowed" in editor.messages()[-1]
    assert editor.states() == []
    assert not (tmp_path / "tripped").exists()

    editor.command("edgewise.trust")
    editor.wait((tmp_path / "tripped").exists)


def test_consent_is_remembered_outside_the_workspace(connect):
    editor = connect(FAILING, trusted=False, answer="Allow")
    editor.focus("test_fees.py", "assert")
    editor.wait(lambda: editor.diagnostics("test_fees.py", "counterexample"))
    assert consent.is_trusted(editor.root)

    later = connect(FAILING, trusted=False, answer="Not now")
    assert later.explore(PROPERTY)[0]["verdict"] == "counterexample"
    assert later.sent("window/showMessageRequest") == []


def test_an_editor_that_cannot_ask_grants_by_code_action_and_can_revoke(connect):
    editor = connect(ENDLESS, maxExecutions=None, trusted=False, answer=NotImplementedError())
    editor.focus("test_fees.py", "assert")
    assert "code action" in editor.wait(editor.messages)[0]

    editor.act("test_fees.py", "assert", "Allow Edgewise")
    editor.wait(lambda: editor.states() == ["running"])

    editor.command("edgewise.revoke")
    assert editor.states() == ["running", "stopped"]
    assert not consent.is_trusted(editor.root)
    assert "consent" in editor.status("test_fees.py")


def test_revoking_elsewhere_stops_a_running_campaign(connect):
    editor = connect(ENDLESS, maxExecutions=None, trusted=False, answer="Allow")
    editor.command("edgewise.run", PROPERTY)
    consent.revoke(editor.root)
    editor.wait(lambda: editor.states() == ["running", "stopped"])
    assert "consent" in editor.status("test_fees.py")
