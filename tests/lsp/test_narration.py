from support.lsp_client import CAPABILITIES
from support.lsp_samples import PROPERTY, failing, workspace

WITH_HINTS = CAPABILITIES | {
    "workspace": CAPABILITIES["workspace"] | {"inlayHint": {"refreshSupport": True}}
}


def test_a_replay_shows_its_path_and_values_as_hints_until_an_edit(connect, language):
    editor = connect(failing(language), automatic=False, can=WITH_HINTS)
    editor.open(language.source)
    editor.explore(language.property)
    assert editor.hints(language.source) == []
    editor.act(language.test, language.check, "Replay the counterexample")

    first, second, raised = editor.hints(language.source)
    assert "n < 0" in first[0]
    assert "n > 1000" in second[0]
    assert (first[1], second[1]) == ("1. n=1001 → false", "2. n=1001 → true")
    assert raised[0] == language.raises
    assert raised[1].endswith("Error: too much")
    [(_, headline)] = editor.hints(language.test)
    assert headline.startswith(f"{language.arguments(1001)}: It still fails")
    assert editor.sent("workspace/inlayHint/refresh")
    assert editor.diagnostics(language.source, "replay") == []

    editor.edit(language.source, "return n", "return n + 0")
    assert editor.hints(language.source) == editor.hints(language.test) == []


def test_an_editor_that_cannot_refresh_hints_gets_diagnostics_and_an_action_to_clear(connect):
    source = """\
def fee(n):
    for step in range(3):
        if step and n > 1000:
            n = -1
    return n
"""
    editor = connect(workspace(source), automatic=False)
    editor.explore(PROPERTY)
    editor.command("edgewise.replay")

    notes = editor.diagnostics("fees.py", "replay")
    assert [(editor.quote("fees.py", note["range"]), note["message"]) for note in notes] == [
        ("range(3)", "9. → left (entered 3 times, left once)"),
        ("step", "7. step=2 → `step` true (false once, true 2 times)"),
        ("n > 1000", "8. n=-1 → `n > 1000` false (true once, false once)"),
    ]
    assert "5. n=1001 → `n > 1000` true" in editor.hover("fees.py", "n > 1000")

    editor.act("test_fees.py", "def test_fee", "Clear the replay")
    assert editor.diagnostics("fees.py", "replay") == []


def test_a_client_that_draws_replays_itself_is_sent_the_notes(connect):
    files = workspace("def fee(n):\n    return -1 if n > 1000 else n\n")
    editor = connect(files, automatic=False, narration="client")
    editor.explore(PROPERTY)
    editor.command("edgewise.replay")
    editor.command("edgewise.clear")

    told, cleared = editor.sent("edgewise/narration")
    [note] = [note for note in told["notes"] if note["uri"] == editor.uri("fees.py")]
    assert (editor.quote("fees.py", note["range"]), note["text"]) == (
        "n > 1000",
        "1. n=1001 → true",
    )
    assert cleared == {"notes": []}
    assert editor.diagnostics("fees.py", "replay") == []
