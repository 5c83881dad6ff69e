from pathlib import Path
from textwrap import dedent

import pytest

from edgewise.runtimes.discovery import find_properties, read_source

GIVEN = "from hypothesis import given\n"
MACHINE = "from hypothesis.stateful import *\nclass Cart(RuleBasedStateMachine):\n    pass\n"


def find(source):
    return find_properties(Path("test_it.py"), source)


def selectors(source):
    return [found.selector_name for found in find(source)]


@pytest.mark.parametrize(
    ("imports", "decorator"),
    [
        ("from hypothesis import given", "given(s)"),
        ("from hypothesis import given as for_all", "for_all(s)"),
        ("from hypothesis import *", "given(s)"),
        ("import hypothesis", "hypothesis.given(s)"),
        ("import hypothesis as h", "h.given(s)"),
        ("from hypothesis.core import given", "given(s)"),
        ("from .helpers import given", "given(s)"),
        ("from helpers import *", "given(s)"),
        ("try:\n  from hypothesis import given as g\nexcept ImportError:\n  g = None", "g(s)"),
        ("import pytest\nh = pytest.importorskip('hypothesis')", "h.given(s)"),
        (GIVEN + "each = given", "each(s)"),
        (GIVEN + "numbers = given(s)", "numbers"),
    ],
)
def test_given_is_found_under_any_spelling(imports, decorator):
    source = f"{imports}\n@{decorator}\ndef test_a(x): pass\ndef test_plain(): pass"
    assert selectors(source) == ["test_a"]


def test_steps_of_a_bdd_library_are_not_properties():
    assert find("from pytest_bdd import given\n@given('a cart')\ndef cart(): pass") == []


def test_methods_nested_classes_and_coroutines():
    source = """
        class TestOuter:
            @given(s)
            async def test_a(self, x): pass
            class TestInner:
                @given(s)
                def test_b(self, x): pass
        class Legacy(unittest.TestCase):
            @given(s)
            def test_c(self, x): pass
        if condition:
            test_d = given(s)(check)
    """
    assert selectors(GIVEN + dedent(source)) == [
        "TestOuter::test_a",
        "TestOuter::TestInner::test_b",
        "Legacy::test_c",
        "test_d",
    ]


def test_inherited_properties_belong_to_the_classes_that_run_them():
    source = """
        class Laws:
            @given(s)
            def test_a(self, x): pass
        class TestList(Laws): pass
        class TestSet(Laws):
            def test_a(self): pass
        class Case(unittest.TestCase, Laws): pass
        class Subcase(Case): pass
    """
    expected = ["TestList::test_a", "Case::test_a", "Subcase::test_a"]
    assert selectors(GIVEN + dedent(source)) == expected


def test_a_redefinition_replaces_the_property():
    (found,) = find(GIVEN + "@given(s)\ndef test_a(x): pass\n@given(s)\ndef test_a(y): pass")
    assert found.span.line == 5


def test_a_property_inside_a_test_belongs_to_that_test():
    (found,) = find(GIVEN + "def test_a():\n  @given(s)\n  def check(x): pass\n  check()")
    assert (found.name, found.kind) == ("test_a", "inner")


@pytest.mark.parametrize(
    ("source", "name", "selector"),
    [
        ("TestCart = Cart.TestCase", "TestCart", "TestCart::runTest"),
        ("class TestCart(Cart.TestCase): pass", "TestCart", "TestCart::runTest"),
        ("def test_cart(): run_state_machine_as_test(Cart)", "test_cart", "test_cart"),
    ],
)
def test_state_machines(source, name, selector):
    (found,) = find(MACHINE + source)
    assert (found.name, found.selector_name, found.kind) == (name, selector, "state-machine")


def test_a_state_machine_includes_its_rules():
    (found,) = find(MACHINE + "TestCart = Cart.TestCase")
    assert (found.first_line, found.span.line, found.last_line) == (2, 4, 4)


def test_an_ordinary_test_case_is_no_state_machine():
    assert find("import unittest\nBase = unittest.TestCase\nclass TestA(Base): pass") == []


@pytest.mark.parametrize(
    ("header", "encoding", "newline"),
    [
        ("#", "utf-8", "\n"),
        ("#", "utf-8-sig", "\r\n"),
        ("#", "utf-8", "\r"),
        ("# coding: latin-1", "latin-1", "\n"),
        ("# \x0c \u2028", "utf-8", "\n"),
    ],
)
def test_positions_are_the_same_in_every_encoding(tmp_path, header, encoding, newline):
    source = f"{header}\n{GIVEN}class TestÄ:\n\t@slow\n\t@given(s)\n\tdef  test_é(x):\n\t\tpass\n"
    path = tmp_path / "test_it.py"
    path.write_text(source, encoding, newline=newline)
    (found,) = find(read_source(path))
    assert (found.name, found.first_line, found.last_line) == ("TestÄ::test_é", 4, 7)
    assert (found.span.line, found.span.column, found.span.end_column) == (6, 7, 13)


@pytest.mark.parametrize(
    "source",
    ["def (", "x = '\0'", "x = '\ud800'", "x = " + "-" * 100_000],
    ids=["unfinished", "null", "surrogate", "deep"],
)
def test_text_that_does_not_parse_is_a_syntax_error(source):
    with pytest.raises(SyntaxError):
        find(source)


def test_undecodable_bytes_are_a_syntax_error(tmp_path):
    (tmp_path / "bad.py").write_bytes(b"\n\n\nx = '\xff'")
    with pytest.raises(SyntaxError):
        read_source(tmp_path / "bad.py")
