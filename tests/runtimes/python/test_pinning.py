import subprocess
import sys
from pathlib import Path

import pytest

from edgewise.errors import UserError
from edgewise.runtimes.discovery import find_properties
from edgewise.runtimes.edits import apply_edits
from edgewise.runtimes.protocol import Pin
from edgewise.runtimes.python.pinning import pin_edits

HEAD = "from hypothesis import given, strategies as st\n"
TEST = '@given(st.none())\ndef test_it(x):\n    assert x is None, f"pinned {x!a}"\n'
METHOD = "class TestIt:\n" + "".join(
    f"\t{line}\n" for line in TEST.replace("(x)", "(self, x)").replace("    ", "\t").splitlines()
)
PIN = Pin(arguments="x=[Fraction(1, 3), 'é€']", imports=("from fractions import Fraction",))

FILES = {
    "plain": HEAD + TEST,
    "crlf": (HEAD + TEST).replace("\n", "\r\n"),
    "bom": "\ufeff" + HEAD + TEST,
    "tabs": HEAD + METHOD,
    "latin1": "# coding: latin-1\n" + HEAD + "é = '\f'\n" + TEST,
    "future": '"""Words."""\nfrom __future__ import annotations\n' + HEAD + TEST,
    "alias": "import hypothesis as h, hypothesis.strategies as st\n" + TEST.replace("@", "@h."),
    "star": "from hypothesis import *\nfrom hypothesis import strategies as st\n" + TEST,
    "brackets": "from hypothesis import (\n    given,\n    strategies as st,\n)\n" + TEST,
    "backslash": "from hypothesis import \\\n    given, strategies as st\n" + TEST,
    "semicolon": HEAD.strip() + "; numbers = [\n    1,\n]\n" + TEST,
    "taken": HEAD + "example = 1\n" + TEST + "assert example == 1\n",
    "taken_in_class": HEAD + METHOD.replace(":\n", ":\n\texample = 1\n", 1),
    "rebound": "from hypothesis import example\n" + HEAD + "def example(): pass\n" + TEST,
    "only_for_types": HEAD + "if False:\n    from fractions import Fraction\n" + TEST,
    "conditional": "\ufefftry:\n    " + HEAD + "finally:\n    pass\n" + TEST,
    "inner": HEAD + METHOD.replace("class TestIt", "def test_outer()").replace("self, ", "")
    + "\ttest_it()\n",
    "patched": HEAD + "from unittest import mock\n"
    + TEST.replace("\ndef", "\n@mock.patch('os.sep', '/')\ndef").replace("(st.", "(x=st."),
}  # fmt: skip


def pinned(text, pin=PIN):
    [found] = find_properties(Path("test_it.py"), text)
    return apply_edits(text, pin_edits(text, found, pin))


def test_pytest_runs_the_pinned_example_in_every_kind_of_file(tmp_path):
    for name, text in FILES.items():
        encoding = "latin-1" if name == "latin1" else "utf-8"
        (tmp_path / f"test_{name}.py").write_bytes(pinned(text).encode(encoding))
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-vv", "--tb=no"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    failed = {
        line.split()[1].partition(".py")[0].removeprefix("test_")
        for line in done.stdout.splitlines()
        if line.startswith("FAILED") and "pinned [Fraction(1, 3), '\\xe9\\u20ac']" in line
    }
    assert failed == set(FILES), done.stdout


def test_the_edit_reads_as_if_typed():
    assert pinned(HEAD + TEST).splitlines()[:4] == [
        "from hypothesis import example, given, strategies as st",
        "from fractions import Fraction",
        "@given(st.none())",
        "@example(x=[Fraction(1, 3), 'é€'])",
    ]
    assert "\n@h.example(" in pinned(FILES["alias"])
    assert "(\n    example,\n    given,\n" in pinned(FILES["brackets"])
    assert "\n\t@example(" in pinned(FILES["tabs"])
    assert pinned(FILES["crlf"]) == pinned(FILES["plain"]).replace("\n", "\r\n")


def test_a_second_pin_follows_the_first_and_repeats_no_import():
    huge = Pin(arguments=f"x=Fraction({2**25000:#x})", imports=PIN.imports)
    text = pinned(pinned(HEAD + TEST), huge)
    assert text == pinned(HEAD + TEST).replace("def ", f"@example({huge.arguments})\ndef ")


@pytest.mark.parametrize("present", ["example(x = 0x1)", "example(1)", "example(1).via('a user')"])
def test_an_identical_example_is_not_added_again(present):
    text = f"from hypothesis import example\n{HEAD}@{present}\n{TEST}"
    with pytest.raises(UserError, match="already has this example"):
        pinned(text, Pin(arguments="x=1"))
    assert "@example(x=True)" in pinned(text, Pin(arguments="x=True"))


@pytest.mark.parametrize(
    ("text", "pin", "reason"),
    [
        (HEAD + TEST + "class Late: pass\n", Pin(arguments="x=Late()"), "not defined above"),
        (HEAD + METHOD.replace(":\n", ":\n\tset = 1\n", 1), Pin(arguments="x=set()"), "else"),
        (HEAD + "Fraction = 1\n" + TEST, PIN, "`Fraction` is taken"),
        ("# coding: ascii\n" + HEAD + TEST, Pin(arguments="é=1"), "as ascii"),
        (HEAD + TEST, Pin(arguments="x=1); print(1"), "not a list of arguments"),
        ("TestIt = Machine.TestCase\n", PIN, "state machine"),
        (HEAD + "test_it = given(st.none())(print)\n", PIN, "no single `@given`"),
    ],
)
def test_refusals_say_why(text, pin, reason):
    with pytest.raises(UserError, match=reason):
        pinned(text, pin)
