import textwrap

import pytest

from support.probed import Probed

CASES = {
    "if a: COVER\n if b: pass\nif c: pass": {"a: true", "b: true", "b: false"},
    "if a: pass\nelse: COVER\n x = b or 1": {"a: false", "b: true", "b: false"},
    "if a:\n raise E COVER": {"a: true"},
    "if a: raise E COVER": {"a: true"},
    "if a:\n x = 1 COVER\n if b: pass": {"a: true"},
    "if a:\n x = 1\n y = 2 COVER": set(),
    "if a and b:\n raise E COVER": {"b: true"},
    "if a and b: COVER\n pass": {"a: true", "b: true", "b: false"},
    "if (\n a\n): COVER\n pass": {"a: true"},
    "if a: BRANCH\n if b: pass": {"a: true", "a: false"},
    "for _ in a: BRANCH\n break": {"a: entered", "a: left"},
    "for _ in a: break\nelse: COVER\n pass": {"a: left"},
    "x = a or b COVER\ny = c or b": {"a: true", "a: false"},
    "try: pass\nexcept A: COVER\n pass\nexcept B: pass": {"A: caught"},
    "try: pass\nexcept A:\n raise COVER": {"A: caught"},
    "match a:\n case 0: pass\n case _: COVER\n  pass": {"_: case 2"},
    "match a:\n case 0: BRANCH\n  pass": {"0: case 1", "a: no match"},
    "if a:\n if True:\n  pass COVER": set(),
    "if a: x = '# pragma: no cover'": set(),
    "if a:\n COVER\n pass": set(),
    "if a:  # noqa  #PRAGMA NO COVER: never\n pass": {"a: true"},
}


def marked(source):
    return Probed(
        source.replace(" COVER\n", " # pragma: no cover\n").replace("BRANCH", "# pragma: no branch")
    )


@pytest.mark.parametrize(("body", "ignored"), CASES.items())
def test_in_a_function(body, ignored):
    assert marked(f"def f():\n{textwrap.indent(body, ' ')}\n").ignored() == ignored


@pytest.mark.parametrize(
    "source",
    [
        "def f(): COVER\n x = 1\n if a: pass",
        "def f(\n x,\n): COVER\n if a: pass",
        "@id COVER\n@id\ndef f():\n if a: pass",
        "class C: COVER\n def f():\n  if a: pass",
        "if __name__: COVER\n def f():\n  if a: pass",
    ],
)
def test_round_a_function(source):
    assert marked(f"{source}\ndef g():\n if b: pass\n").ignored() == {"a: true", "a: false"}
