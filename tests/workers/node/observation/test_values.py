"""Cells and formulas have JavaScript's semantics, and reading a value runs none of its code."""

import pytest

from edgewise.choices import decode_choice
from edgewise.inference.formulas import num, var
from edgewise.inference.messages import Cell
from edgewise.inference.table import Table
from support.rewritten import run_script

TRAPS = "{ get: spy, has: spy, ownKeys: spy, getPrototypeOf: spy, getOwnPropertyDescriptor: spy }"
# Its kind, type, number and length, and its text in a narration.
VALUES = {
    "-3": ("integer", "number", -3, None, "-3"),
    "-0": ("integer", "number", 0, None, "-0"),
    "0": ("integer", "number", 0, None, "0"),
    "NaN": ("float", "number", "nan", None, "NaN"),
    "2 ** 53": ("float", "number", 2.0**53, None, "9007199254740992"),
    "2n ** 64n": ("integer", "bigint", 2**64, None, "18446744073709551616n"),
    "null": ("null", "null", None, None, "null"),
    "undefined": ("null", "undefined", None, None, "undefined"),
    "'😀'": ("sized", "string", None, 2, '"😀"'),
    "'\\ud800'": ("sized", "string", None, 1, '"\\ud800"'),
    "[]": ("sized", "Array", None, 0, "[]"),
    "Array(2 ** 31)": ("sized", "Array", None, 2**31, None),
    "Uint8Array.of(1, 2)": ("sized", "Uint8Array", None, 2, "[1, 2]"),
    "{ a: 1, b: [2] }": ("record", "object", None, None, "{a: 1, b: [2]}"),
    "{ b: [2], a: 1 }": ("record", "object", None, None, "{b: [2], a: 1}"),
    "new Map([[1, 2]])": ("opaque", "Map", None, None, "Map(1)"),
    "Symbol('s')": ("opaque", "symbol", None, None, "Symbol(s)"),
    "((a) => ((a[0] = a), a))([])": ("sized", "Array", None, 1, "[[[[…]]]]"),
    "{ get a() { spy() }, toString: spy }": ("opaque", "object", None, None, None),
    "new (class K { get length() { spy() } })()": ("opaque", "K", None, None, "K {}"),
    f"new Proxy([], {TRAPS})": ("opaque", "Proxy", None, None, "<Proxy>"),
    f"Object.create(new Proxy({{}}, {TRAPS}))": ("opaque", "object", None, None, None),
}
FORMULAS = {
    ("result === a + b", "{ result: 0.3, a: 0.1, b: 0.2 }"): False,
    ("result === n", "{ result: NaN, n: NaN }"): False,
    ("result >= 0", "{ result: -0 }"): True,
    ("result === 2n * n + 1n", "{ result: 7n, n: 3n }"): True,
    ("result === 2n * n", "{ result: 6n, n: 3 }"): False,
    ("n % 2 === -1", "{ n: -3 }"): True,
    ("result == null", "{ result: undefined }"): True,
    ("result != null", "{ result: new Map() }"): True,
    ("result.length >= 0", "{ result: null }"): False,
    ("result.length === größe.length + 1", "{ result: '😀', größe: 'a' }"): True,
    ("this.n === old(this.n) + 1", "{ this: { n: 2 }, old: { this: { n: 1 } } }"): True,
    ("result[1] === seen.size", "{ result: [0, 1], seen: new Set([5]) }"): True,
    ("isDeepEqual(result, xs)", "{ result: [{ a: NaN }], xs: [{ a: NaN }] }"): True,
    ("isDeepEqual(result, xs)", "{ result: [0], xs: [-0] }"): False,
    ("isSorted(newest)", "{ newest: [2, 10] }"): True,
    ("new Set(nulls).size === nulls.length", "{ nulls: [1, 1] }"): False,
    ('typeof result === "bigint"', "{ result: 1n }"): True,
    (r"/^\d+$/.test(d)", "{ d: '12' }"): True,
    ("s === s.toLowerCase()", "{ s: 5 }"): False,
    ("o.a > 0", "{ o: { get a() { spy() } } }"): None,
    ("o > 0", "{ o: { valueOf: spy } }"): None,
    ("absent > 0", "{}"): None,
}


@pytest.fixture(scope="module")
def seen():
    given = {"values": list(VALUES), "formulas": list(FORMULAS)}
    return run_script("../observation/values.cjs", given)


@pytest.fixture(scope="module")
def cells(seen):
    return {source: Cell(*cell) for source, cell in zip(VALUES, seen["cells"], strict=True)}


@pytest.mark.parametrize("source", VALUES)
def test_a_value_is_described_as_javascript_sees_it(seen, cells, source):
    kind, type_name, number, length, text = VALUES[source]
    cell = cells[source]
    assert (cell.kind, cell.type, cell.length) == (kind, type_name, length)
    assert str(cell.number and decode_choice(cell.number)) == str(number)
    assert text in (None, seen["texts"][list(VALUES).index(source)])


def test_contents_are_equal_only_for_equal_values(cells):
    contents = [cell.content for cell in cells.values() if cell.content]
    assert cells["{ a: 1, b: [2] }"].content == cells["{ b: [2], a: 1 }"].content
    assert len(set(contents)) == len(contents) - 1


def test_the_core_fits_with_javascripts_truth_and_remainder(cells):
    table = Table([{"x": cells[source]} for source in ("NaN", "[]", "-3")])
    assert table.column(("truthy", var("x"))) == [False, True, True]
    assert table.column(("rem", var("x"), num(2)))[2] == -1


@pytest.mark.parametrize("case", FORMULAS, ids=str)
def test_a_formula_is_evaluated_as_it_is_shown(seen, case):
    assert seen["outcomes"][list(FORMULAS).index(case)] is FORMULAS[case]


def test_no_getter_trap_or_conversion_is_called(seen):
    assert seen["calls"] == 0
