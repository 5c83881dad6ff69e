import textwrap

import pytest

from edgewise.errors import UserError
from edgewise.runtimes.discovery import find_properties, property_files
from edgewise.runtimes.found import LARGEST_SOURCE, NODE_SUFFIXES
from support.projects import write_project

IMPORT = 'import fc from "fast-check";\n'
P = "fc.assert(p)"


@pytest.fixture
def find(tmp_path):
    def find(source, files=None, name="it.test.ts"):
        write_project(tmp_path, files or {})
        return find_properties(tmp_path / name, textwrap.dedent(source))

    return find


def names(found):
    return [each.name for each in found]


@pytest.mark.parametrize(
    ("header", "call"),
    [
        ('import f from "fast-check"', "f.assert(p)"),
        ('import * as f from "fast-check"', "await f.assert(p)"),
        ('import { assert as holds } from "fast-check"', "return holds(p)"),
        ('const f = require("fast-check")', 'f["assert"](p)'),
        ('const { assert } = require("fast-check")', "assert(p)"),
        ('import f = require("fast-check")', "f.assert<[number]>(p)"),
        ('const { default: f } = await import("fast-check")', "f.assert(p)"),
        ('import { fc as f } from "@fast-check/jest"', "f.assert(p)"),
        ('import f from "fast-check"; const run = f.assert', "run(p)"),
        ('import * as f from "~checks"', "f.assert(f.property(a, b))"),
        ("", "fc.assert(p)"),
    ],
)
def test_any_spelling_of_the_import(find, header, call):
    assert names(find(f'{header};\nit("a", async () => {{ {call}; }});')) == ["a"]


def test_other_asserts_and_mere_mentions_are_no_properties(find):
    source = """
        import assert from "node:assert";
        function unused() { fc.assert(p); }
        it("a", () => { assert(1); console.assert(1); fc.sample(a); "fc.assert(p)"; });
        it("b", () => { const fc = { assert() {} }; fc.assert(p); }); // fc.assert(p)
    """
    assert find(IMPORT + source) == []


@pytest.mark.parametrize("suffix", NODE_SUFFIXES)
def test_every_kind_of_file(find, suffix):
    extra = "<b />;" if suffix.endswith("x") else "<number>n;" if "t" in suffix else ""
    assert names(find(f'{IMPORT}it("a", () => {P}); {extra}', name=f"laws{suffix}")) == ["a"]


def test_groups_and_ordinals(find):
    found = find(f"""\
        {IMPORT.strip()}
        describe("outer", () => {{
          context("😀 inner", function () {{
            it("two", () => {{
              {P};
              setUp();
              {P};
            }});
          }});
          test("parent", async (t) => {{ await t.test("child", () => {P}); }});
          it("twin", () => {P}); it("twin", () => {P});
        }});
        {P};
    """)
    assert [(f.name, f.ordinal, f.first_line, f.last_line, f.subtest) for f in found] == [
        ("outer > 😀 inner > two", 1, 4, 5, False),
        ("outer > 😀 inner > two#2", 2, 6, 8, False),
        ("outer > parent > child", 1, 10, 10, True),
        ("outer > twin", 1, 11, 11, False),
        ("outer > twin#2", 2, 11, 11, False),
        ("(top level)", 1, 13, 13, False),
    ]
    assert found[1].titles == ("outer", "😀 inner", "two")
    assert [(f.span.line, f.span.column, f.span.end_column) for f in found[:2]] == [
        (4, 8, 13),
        (7, 7, 16),
    ]
    assert all(each.certain and not each.skipped for each in found)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_positions_are_in_code_points_and_editor_lines(find, ending):
    (found,) = find(f'\ufeff/* \u2028\f */{ending}/*😀*/\tit("a", () => {P});')
    assert (found.span.line, found.span.column) == (2, 10)


@pytest.mark.parametrize(
    ("source", "name", "titles"),
    [
        (f'it.each([1])("n=%i", (n) => {P})', "n=%i", (None,)),
        (f'describe.each`a\n${{1}}`("$a", () => it("b", () => {P}))', "$a > b", (None, "b")),
        (f"for (const n of ns) it(`is ${{n}}`, () => {P})", "is ${n}", (None,)),
        (f'describe(sort.name, () => it("a", () => {P}))', "sort.name > a", (None, "a")),
        (f'wrapped("a", () => {P})', "a", (None,)),
        (f'it("a", () => ns.forEach(() => {P}))', "a", ("a",)),
        (f'it("a", () => {{ if (x) {P}; }})', "a", ("a",)),
        (f'it.skipIf(x)("a", () => {P})', "a", ("a",)),
        (f'it.only("b", f); it("a", () => {P})', "a", ("a",)),
        (f'beforeEach(() => {P}); it("a", () => {P})', "a", ("a",)),
    ],
)
def test_what_only_a_run_can_settle(find, source, name, titles):
    (found,) = find(IMPORT + source)
    assert (found.name, found.titles, found.certain, found.skipped) == (name, titles, False, None)


@pytest.mark.parametrize(
    "source",
    [
        'import { test } from "@fast-check/vitest"; test.prop([a])("a", f)',
        'import { it as t } from "@fast-check/jest"; t.concurrent.prop({ a }, {})("a", f)',
        'import { test } from "@fast-check/jest"; const law = test.prop([a], {}); law("a", f)',
        'import { testProp } from "@fast-check/jest"; testProp("a", [a], f)',
        'import { test } from "@fast-check/vitest"; test("a", ({ g }) => {}); test("b", () => {})',
    ],
)
def test_tests_that_are_properties(find, source):
    assert [(f.name, f.kind, f.certain) for f in find(source)] == [("a", "prop", True)]


@pytest.mark.parametrize(
    "source",
    [
        f'import t from "node:test"; t("a", {{ timeout: 1, skip: false }}, () => {P})',
        f'import {{ test as base }} from "vitest"; const t = base.extend({{}}); t("a", () => {P})',
        f'it("a", () => setup(() => {P}))',
        f'const title = "a"; function body() {{ {P}; }} it(title, body)',
        f'const law = (f) => () => {P}; it("a", law(() => true))',
        f'function law(name, f) {{ it(name, () => {P}); }} law("a", () => true)',
        f'function t(name, f) {{ it(name, f); }} t("a", () => {P})',
        f'const laws = {{ one() {{ {P}; }} }}; it("a", () => laws.one())',
        f'function again(n) {{ {P}; if (n) again(n - 1); }} it("a", () => again(2))',
        f'it("a", () => {{ try {{ {P}; }} finally {{ end(); }} }})',
        f'it("a", () => {{ try {{ {P}; }} catch (e) {{ log(e); throw e; }} }})',
        f'it("a", () => expect(() => {P}).not.toThrow())',
        f'it("a", (done) => {{ {P}.then(() => done(), done); }})',
    ],
)
def test_one_ordinary_property(find, source):
    assert [(f.name, f.titles, f.skipped) for f in find(IMPORT + source)] == [("a", ("a",), None)]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (f'it.skip("a", () => {P})', "marked as skip"),
        (f'xdescribe("d", () => it("a", () => {P}))', "marked as skip"),
        (f'test("a", {{ todo: "soon" }}, () => {P})', "marked as todo"),
        ('test.skip.prop([a])("a", f)', "marked as skip"),
        (f'test.fails("a", () => {P})', "expected to fail"),
        (f'it.failing("a", () => {P})', "expected to fail"),
        (f'it("a", () => {{ try {{ {P}; }} catch {{}} }})', "expected to fail"),
        (f'it("a", () => expect(() => {P}).toThrow())', "expected to fail"),
        (f'it("a", () => {{ const f = () => {P}; expect(f).to.throw(); }})', "expected to fail"),
        (f'it("a", () => expect({P}).rejects.toBeDefined())', "expected to fail"),
        (f'it("a", () => assert.throws(() => {P}))', "expected to fail"),
        (f'it("a", () => assert.rejects({P}))', "expected to fail"),
        (f'it("a", () => {P}.catch((error) => seen.push(error)))', "expected to fail"),
        ('it("a", () => fc.check(p))', "fc.check"),
    ],
)
def test_the_reason_to_skip(find, source, reason):
    (found,) = find(IMPORT + source)
    assert reason in found.skipped


def test_only_calls_that_reach_assert_take_up_an_ordinal(find):
    source = f'it.skip("a", () => {P}); it("a", () => {{ fc.check(p); {P}; }})'
    assert [f.name for f in find(IMPORT + source) if not f.skipped] == ["a"]


CALLS = f"{IMPORT}export function holds(p) {{ {P}; }} export function other() {{}}"


@pytest.mark.parametrize(
    ("files", "header", "call"),
    [
        ({"h.ts": 'export { default as f } from "fast-check"'}, '{ f } from "./h"', "f.assert(p)"),
        ({"h.ts": 'export * from "fast-check"'}, '{ assert } from "./h.js"', "assert(p)"),
        ({"h.ts": 'export * as f from "fast-check"'}, '* as h from "./h.ts"', "h.f.assert(p)"),
        ({"h.ts": f"{IMPORT}export default fc"}, 'f from "./h"', "f.assert(p)"),
        ({"h.ts": CALLS}, '{ holds, other } from "./h"', "other(); holds(p)"),
        (
            {"h.cjs": f'const fc = require("fast-check"); module.exports = {{ holds: () => {P} }}'},
            '{ holds } from "./h.cjs"',
            "holds(p)",
        ),
        (
            {"h/index.ts": 'export * from "./a"; export * from "."', "h/a.ts": CALLS},
            '{ holds } from "./h"',
            "holds(p)",
        ),
        (
            {
                "tsconfig.json": '{"extends": "./base"}',
                "base.json": '{"compilerOptions": {"paths": {"@/*": ["./s/*"], // Ours.\n}}}',
                "s/h.ts": CALLS,
            },
            '{ holds } from "@/h"',
            "holds(p)",
        ),
        (
            {"package.json": '{"imports": {"#h": "./h.mjs"}}', "h.mjs": CALLS},
            '{ holds } from "#h"',
            "holds(p)",
        ),
    ],
)
def test_helpers_in_other_files(find, files, header, call):
    (found,) = find(f'import {header};\nit("a", () => {{ {call}; }});\nit("b", () => {{}});', files)
    assert (found.name, found.span.line) == ("a", 2)


def test_a_shared_suite_belongs_to_the_file_that_calls_it(find, tmp_path):
    files = {
        "laws.ts": f'{IMPORT}export function laws() {{ it("x", () => {P}); it("y", () => {P}) }}',
        "a.spec.ts": 'import { laws } from "./laws";\ndescribe("set", () => {\n  laws();\n});',
    }
    found = find(files["a.spec.ts"], files)
    assert [(f.name, f.first_line) for f in found] == [("set > x", 3), ("set > y", 3)]
    assert list(property_files(tmp_path)) == [tmp_path / "a.spec.ts"]


def test_an_edited_helper_is_read_again(find):
    source = 'import { holds } from "./h"; it("a", () => holds(p));'
    assert find(source, {"h.ts": CALLS})
    assert not find(source, {"h.ts": f"{IMPORT}export function holds() {{}}"})
    assert not find(source, {"h.ts": f"{IMPORT}export function ("})


def test_a_syntax_error_has_its_place(find):
    with pytest.raises(SyntaxError) as raised:
        find(f'{IMPORT}it("a", (;')
    assert (raised.value.lineno, raised.value.offset) == (2, 10)


def test_hard_input_gets_an_answer(find):
    with pytest.raises(SyntaxError, match="nested too deeply"):
        find(IMPORT + "[" * 100_000)
    with pytest.raises(UserError, match="more than 2,000,000 characters"):
        find(IMPORT + ";" * LARGEST_SOURCE)
    doubling = "".join(f"function f{n}(k) {{ f{n + 1}(g); f{n + 1}(g); }}" for n in range(60))
    assert names(
        find(f'{IMPORT}const g = () => {{}}; {doubling} it("\\ud800", () => {{ f0(); {P} }})')
    ) == ["\ufffd"]
