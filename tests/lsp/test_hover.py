import re

from support.lsp_samples import PROPERTY, UNREACHABLE, typescript_workspace, workspace


def test_hovers_give_both_outcomes_of_a_condition_and_the_campaigns_summary(connect):
    editor = connect(UNREACHABLE, automatic=False)
    assert editor.hover("fees.py", "n > 1000") is None
    report, _ = editor.explore(PROPERTY)

    text = editor.hover("fees.py", "n > 1000")
    outcomes = re.findall(r"\*\*(true|false)\*\*: ([\d,]+) runs?, such as `n=(\d+)`", text)
    assert {outcome: int(n) > 1000 for outcome, _, n in outcomes} == {"true": True, "false": False}
    assert sum(int(count.replace(",", "")) for _, count, _ in outcomes) == report["executions"]
    assert "**true**: 0 runs. " in editor.hover("fees.py", "n < 0")

    summary = editor.hover("test_fees.py", "test_fee(")
    assert f"{report['executions']:,} runs · 3/6 edges" in summary
    assert "no counterexample" in summary


def test_markup_in_a_witness_stays_text(connect):
    markup = "``` [run](command:quit) <img src=x> \\ud800"
    source = "def fee(n):\n    raise ValueError(n)\n"
    editor = connect(workspace(source, domain=f"st.just('{markup}')"), automatic=False)
    editor.explore(PROPERTY)

    hover = editor.hover("test_fees.py", "assert")
    assert f"````text\nn='{markup}'\n````" in hover
    assert "<img" not in re.sub(r"(?s)````text\n.*?\n````", "", hover)
    assert "- Fails with n='\\`\\`\\` \\[run\\](command:quit) \\<img src=x\\>" in editor.hover(
        "test_fees.py", "test_fee("
    )
    editor.act("test_fees.py", "assert", "Replay the counterexample")
    assert "[run] (command:quit)" in editor.messages()[-1]
    [error] = editor.diagnostics("test_fees.py", "counterexample")
    assert error["message"].endswith("\\ud800")


def test_a_client_without_markdown_gets_plain_text(connect):
    text = "**a** `b` \\\\* https://example.test $(zap)"
    source = "def fee(n):\n    raise ValueError\n"
    plain = {"textDocument": {"hover": {"contentFormat": ["plaintext"]}}}
    editor = connect(workspace(source, domain=f"st.just('{text}')"), automatic=False, can=plain)
    editor.explore(PROPERTY)

    place = {"textDocument": {"uri": editor.uri("test_fees.py")}}
    hover = editor.request(
        "textDocument/hover", **place, position=editor.position("test_fees.py", "assert")
    )["contents"]
    assert hover["kind"] == "plaintext"
    assert hover["value"].startswith(f"Counterexample to `test_fee`\n\nn='{text}'\n\nTraceback")
    assert not any("$(" in title for title in editor.titles("test_fees.py"))


def test_markup_in_a_typescript_witness_stays_text(connect):
    markup = "``` [run](command:quit) <img src=x> https://example.test"
    source = "export function fee(n: string): number {\n  throw new Error(n);\n}\n"
    files = typescript_workspace(source, domain=f'fc.constant("{markup}")')
    editor = connect(files, automatic=False)
    editor.explore("fees.test.ts::fee")

    name = editor.quote("fees.test.ts", editor.lenses("fees.test.ts")[0]["range"])
    for hover in (editor.hover("fees.ts", "throw"), editor.hover("fees.test.ts", name + ",")):
        assert "img src=x" in hover
        outside_code = re.sub(r"(?s)(`{4,})text\n.*?\n\1|\\.", "", hover)
        assert not re.search(r"<img|\[run|://", outside_code)
    editor.command("edgewise.replay")
    assert "](command:" not in "".join(editor.messages())
