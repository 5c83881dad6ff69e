from support.lsp_samples import FAILING, PROPERTY, UNREACHABLE, workspace


def test_replay_shrink_and_pin_a_counterexample(connect):
    editor = connect(FAILING, automatic=False)
    editor.explore(PROPERTY)

    replayed = editor.act("fees.py", "raise", "Replay the counterexample")
    assert (replayed["reproduced"], replayed["status"]) == (True, "failed")
    assert editor.messages()[-1].startswith("Replayed n=1001")
    assert editor.command("edgewise.shrink", replayed["witness"]["id"])["arguments"] == "n=1001"

    editor.act("test_fees.py", "assert", "Pin the counterexample")
    assert "@example(n=1001)\n" in editor.text("test_fees.py")
    assert (editor.root / "test_fees.py").read_text() == FAILING["test_fees.py"]


def test_replay_runs_on_the_unsaved_fix(connect):
    editor = connect(FAILING, automatic=False)
    editor.explore(PROPERTY)
    editor.open("fees.py")
    editor.edit("fees.py", 'raise ValueError("too much")', "return 0")

    replayed = editor.act("test_fees.py", "assert", "Replay the counterexample")
    assert (replayed["reproduced"], replayed["status"]) == (False, "passed")


def test_an_edges_witness_is_shrunk_before_it_is_pinned(connect):
    editor = connect(UNREACHABLE, automatic=False)
    editor.explore(PROPERTY)
    editor.act("fees.py", "n > 1000", "Pin the input that makes `n > 1000` true")
    assert "@example(n=1001)\n" in editor.text("test_fees.py")


def test_a_witness_without_source_offers_replay_and_says_why_not_pin(connect):
    check = "assert fee(n.draw(st.integers(0, 5000))) >= 0"
    editor = connect(workspace(FAILING["fees.py"], check, domain="st.data()"), automatic=False)
    editor.explore(PROPERTY)

    verbs = {command["command"] for command in editor.actions("test_fees.py", "assert")}
    assert "edgewise.replay" in verbs
    assert "edgewise.pin" not in verbs
    editor.command("edgewise.pin")
    assert "cannot be pinned" in editor.messages()[-1]
    assert editor.sent("workspace/applyEdit") == []


def test_bad_arguments_and_settings_get_a_message(connect):
    editor = connect(FAILING, budget="soon")
    editor.command("edgewise.run")
    editor.command("edgewise.run", "missing.py::test_fee")
    editor.command("edgewise.run", "test_fees.py::test_other")
    editor.command("edgewise.replay", "0123")
    editor.command("edgewise.toggle", {"kind": "everything"})

    expected = ["budget", "in focus", "no file", "no property", "witness 0123", "argument is wrong"]
    for piece, message in zip(expected, editor.messages(), strict=True):
        assert piece in message
