import pytest

from support.lsp_samples import PROPERTY, typescript_workspace, workspace

SOURCE = """\
\ufeffLABEL = "form\ffeed and line\u2028separator"
def fee(n):
    größe = len("😀é") if n >= 0 and len("😀") > n + 5 else n
    return größe
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_ranges_are_right_after_emoji_form_feeds_and_crlf(connect, encoding):
    files = workspace(SOURCE, check="assert fee(n) < 7, '😀'", above="# 😀\f\u2028")
    files = {name: text.replace("\n", "\r\n") for name, text in files.items()}
    editor = connect(files, encoding=encoding, automatic=False)
    assert editor.capabilities["positionEncoding"] == encoding
    editor.open("fees.py")
    editor.edit("fees.py", "😀é", "😀éx")
    editor.explore(PROPERTY)

    assert editor.marked("fees.py", "uncovered-edge") == ["n >= 0", 'len("😀") > n + 5']
    assert editor.marked("test_fees.py", "counterexample") == ["assert fee(n) < 7, '😀'"]
    assert editor.hover("fees.py", 'len("😀") >').startswith('`len("😀") > n + 5`')
    assert editor.hover("fees.py", "if n >= 0") is None

    editor.act("test_fees.py", "assert", "Pin the counterexample")
    assert editor.text("test_fees.py").replace("@example(n=7)\r\n", "") == files["test_fees.py"]
    assert editor.text("test_fees.py") != files["test_fees.py"]


TYPESCRIPT = """\
\ufeffconst label = "form\ffeed and line\u2028separator";
export function fee(n: number): number {
  const größe = "😀é" && n >= 0 && "😀".length > n + 5 ? label.length : n;
  return größe;
}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_typescript_ranges_are_right_after_emoji_form_feeds_and_crlf(connect, encoding):
    files = typescript_workspace(TYPESCRIPT, check='assert.ok(fee(n) < 7, "😀")')
    files["fees.test.ts"] = files["fees.test.ts"].replace(
        'test("fee"', '/* 😀\f\u2028 */ test("fee"'
    )
    files = {name: text.replace("\n", "\r\n") for name, text in files.items()}
    editor = connect(files, encoding=encoding, automatic=False)
    editor.open("fees.ts")
    editor.edit("fees.ts", "😀é", "😀éx")
    editor.explore("fees.test.ts::fee")

    assert editor.marked("fees.ts", "uncovered-edge")[-2:] == ["n >= 0", '"😀".length > n + 5']
    assert editor.marked("fees.test.ts", "counterexample") == ['assert.ok(fee(n) < 7, "😀");']
    assert editor.hover("fees.ts", '"😀".length').startswith('`"😀".length > n + 5`')
    assert "fee" in editor.quote("fees.test.ts", editor.lenses("fees.test.ts")[0]["range"])

    editor.act("fees.test.ts", "assert.ok", "Pin the counterexample")
    pinned = editor.text("fees.test.ts")
    assert "examples: [[7]]" in pinned
    assert "\n" not in pinned.replace("\r\n", "")
