import re

from support.lsp_samples import PROPERTY, workspace

CAPPED = workspace("def fee(n):\n    capped = min(n, 1000)\n    return capped\n")
CLAIM = "result <= n"


def test_a_hypothesis_has_a_hint_a_lens_a_record_and_can_become_an_assert(connect):
    editor = connect(CAPPED, automatic=False, maxExecutions=100_000)
    editor.open("fees.py")
    report, _ = editor.explore(PROPERTY)

    [hint] = [d for d in editor.diagnostics("fees.py", "hypothesis") if CLAIM in d["message"]]
    assert hint["severity"] == 4
    [lens] = editor.lenses("fees.py")
    assert lens["range"]["start"]["line"] == 0
    assert CLAIM in lens["command"]["title"]
    editor.act("fees.py", "def fee", lens["command"]["title"])
    assert f"{CLAIM}: held on return from fee" in editor.messages()[-1]

    [record] = [h for h in report["hypotheses"] if h["formula"] == CLAIM]
    hover = editor.hover("fees.py", editor.quote("fees.py", hint["range"]))
    for piece in (f"`{CLAIM}`", record["id"], f"{record['support']['random']:,} random"):
        assert piece in hover

    editor.act("fees.py", hint["range"]["start"], f"Insert as an assert: `{CLAIM}`")
    assert re.search(r"\n    assert \w+ <= n\n", editor.text("fees.py"))
    assert (editor.root / "fees.py").read_text() == CAPPED["fees.py"]


def test_challenging_a_hypothesis_puts_it_ahead_of_the_others(connect):
    editor = connect(CAPPED, maxExecutions=None)
    editor.command("edgewise.run", PROPERTY)
    [hint] = editor.wait(
        lambda: [d for d in editor.diagnostics("fees.py", "hypothesis") if CLAIM in d["message"]]
    )
    editor.act("fees.py", hint["range"]["start"], f"Challenge this hypothesis: `{CLAIM}`")

    [campaign] = editor.settle(after=1)["campaigns"]
    [record] = [h for h in campaign["report"]["hypotheses"] if h["formula"] == CLAIM]
    asked_for = {s["target"] for s in campaign["trace"]["steps"] if "user asked" in s["why"]}
    assert asked_for == {f"hypothesis:{record['id']}"}


def test_a_refuted_hypothesis_loses_its_hint_and_its_refutation_replays_and_shrinks(connect):
    # One input in a million adds 2, and no branch tells the search for edges about it.
    source = "def fee(n):\n    return n + 1 + (n * 7919 + 13) % 1_000_003 // 1_000_002\n"
    editor = connect(workspace(source), automatic=False, maxExecutions=100_000)
    report, _ = editor.explore(PROPERTY)

    refuted = next(h for h in report["hypotheses"] if h["status"] == "refuted")
    claim, place = refuted["formula"], {"line": refuted["span"]["line"] - 1, "character": 0}
    assert not any(f"`{claim}`" in hint["message"] for hint in editor.diagnostics("fees.py"))
    assert "refuted" in editor.titles("fees.py")[0]

    assert editor.act("fees.py", place, f"Replay the refutation of `{claim}`")["reproduced"]
    shrunk = editor.act("fees.py", place, f"Shrink the refutation of `{claim}`")
    assert (shrunk["kind"], shrunk["shrunk"]) == ("refutation", True)
    assert f"Broken by `{shrunk['arguments']}`" in editor.hover("fees.py", "return")
