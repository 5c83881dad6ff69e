"""Which edges each construct has, which of them a call takes, and what leads to each."""

import pytest

from support.rewritten import label, run_sources


def calling(body, arguments, parameters="a, b, c"):
    return f"function f({parameters}) {{ {body} }}\nexports.result = f({arguments})"


TAKEN = {
    calling("if (a > 1) b++", "2"): ["a > 1: true"],
    calling("if (a) b++; else if (!b) c++", "0, 0"): ["a: false", "!b: true"],
    calling("if (!(a && b) || c) return", "1, 1, 0"): ["a: true", "b: true", "c: false"],
    calling("return a ? b : c", "0"): ["a: false"],
    calling("if (a ? b : c) return", "1, 0"): ["a: true", "b: false"],
    calling("return a || b || c", "0, 0, 0"): ["a: false", "b: false"],
    calling("return (a && b) || c", "1, 1"): ["a: true", "b: true"],
    calling("return a ?? b ?? c", "null, 0"): ["a: nullish", "b: not nullish"],
    calling("if (a ?? b) return", "null, 0"): ["a: nullish", "a ?? b: false"],
    calling("while (a--);", "1"): ["a--: true", "a--: false"],
    calling("do b++; while (a--)", "0"): ["a--: false"],
    calling("for (;;) if (a) break", "1"): ["a: true"],
    calling("for (const x of a);", "[]"): ["a: left"],
    calling("for (const x in a) continue", "[1]"): ["a: entered", "a: left"],
    calling("for (const x of a) break", "[1]"): ["a: entered"],
    calling("for (const x of a) switch (x) { default: break }", "[1]"): [
        *("a: entered", "default: default", "a: left")
    ],
    calling("out: for (const x of a) for (const y of b) continue out", "[1], [1]"): [
        *("a: entered", "b: entered", "a: left")
    ],
    calling("out: for (const x of a) for (const y of b) break out", "[1], [1]"): [
        *("a: entered", "b: entered")
    ],
    calling("switch (a) { case 5: case 6: b++; default: c++ }", "5"): ["5: case 1"],
    calling("switch (a) { default: b++; case 6: c++ }", "5"): ["default: default"],
    calling("switch (a) { case 5: b++ }", "6"): ["a: no match"],
    calling("try { a.b } catch (error) {}", ""): ["error: caught"],
    calling("try { a.b } catch {} finally {}", ""): ["catch: caught"],
    calling("try { a.b } catch {}", "1"): [],
    calling("return a?.b.c?.d", "null"): ["a: nullish"],
    calling("return a?.b?.c", "{}"): ["a: not nullish", "a?.b: nullish"],
    calling("return a?.(b || c)", "null"): ["a: nullish"],
    calling("return a.b?.()", "{}"): ["a.b: nullish"],
    calling("return a?.b?.()", "null"): ["a: nullish"],
    calling("return a.b?.()?.c", "{ b() {} }"): ["a.b: not nullish", "a.b?.(): nullish"],
    calling("a ||= 1; b &&= 1; c ??= 1", "0, 0, 0"): ["a: false", "b: false", "c: not nullish"],
    calling("a.p ||= 1; a.p ||= 2; a.q ??= 1", "{}"): ["a.p: false", "a.p: true", "a.q: nullish"],
    calling("", "undefined, null", "a = 1, b = 2"): ["a = 1: defaulted", "b = 2: given"],
    calling("", "", "{ a = f ? 1 : 2 } = {}"): [
        *("{ a = f ? 1 : 2 } = {}: defaulted", "a = f ? 1 : 2: defaulted", "f: true")
    ],
    calling("const [x = 1, y = 2] = a", "[0]"): ["y = 2: defaulted", "x = 1: given"],
    calling("({ b = 1 } = a)", "{ b: 0 }"): ["b = 1: given"],
    calling("for (const { x = 1 } of a);", "[{}]"): ["x = 1: defaulted", "a: entered", "a: left"],
    calling("return new (class { v = a || 1 })()", "0"): ["a: false"],
    calling("return [a].map((x) => x && 1)", "1"): ["x: true"],
    "function f(a = f.g()) {}\ntry { f() } catch {}\nf(1)": [
        *("a = f.g(): defaulted", "a = f.g(): given")
    ],
    "const fc = { pre() {} }, g = (x) => x || 1, h = (y) => y && 1\n"
    "function f() { fc.pre(g(0) > 0 && h(1) > 0); h(1) }\nf()": ["y: true"],
    "async function f(a) { for await (const x of a); }\nexports.result = f([1])": [
        *("a: entered", "a: left")
    ],
}

PROPERTY = "const fc = { property() {} }; fc.property(null, (a, b, c) => %s)"
DECISIONS = {
    calling("while (true) if (!0) return; if (a) b++", ""): [],
    calling("return; if (a) b++", ""): [],
    "if (exports.a) exports.b = exports.c ? 1 : 2": [],
    calling("return () => assert(a && b)", ""): [],
    calling("return () => assert.ok(a || b)", ""): ["a"],
    calling("return () => expect(a || b).not.toBe(true)", ""): [],
    calling("return () => expect(a && b).toBe(1)", ""): ["a"],
    calling("return () => assert(a.every((x) => x && b))", ""): [],
    calling("return () => fc.pre(a && b.some((x) => x || c))", ""): [],
    calling("return () => vi.mock('m', () => (a ? b : c))", ""): [],
    PROPERTY % "a && b": [],
    PROPERTY % "{ if (a) return b || c }": ["a", "b"],
    PROPERTY % "a.every((x) => x.every((y) => y && b))": [],
}

PARENTS = {
    calling("if (a) { if (z) b++ }", ""): ["a: true"],
    calling("if (a) b++; if (z) b++", "0", "a, b, z"): ["entry"],
    calling("if (!a) return; if (z) b++", ""): ["!a: false"],
    calling("if (a || b) if (z) b++", ""): ["a: true", "b: true"],
    calling("if (a && b) return; if (z) b++", "1, 1"): ["a: false", "b: false"],
    "function g(a) { for (const x of a) if (x) break; z?.b }": ["entry"],
    calling("switch (a) { case 1: b++; case 2: if (z) b++ }", ""): ["1: case 1", "2: case 2"],
    calling("return a?.[z || b]", ""): ["a: not nullish"],
    calling("try {} catch (z) {}", ""): ["marker"],
}

IGNORED = {
    "/* c8 ignore next */\nif (a) b++\nif (c) b++": ["a: true", "a: false"],
    "if (a) b++ /* c8 ignore next */\nif (c) b++": ["a: true", "a: false"],
    "/* c8 ignore next 2 */\nb++\nb = a || 1\nb = c || 1": ["a: true", "a: false"],
    "if (a) {\n// c8 ignore next\nthrow b\n}": ["a: true"],
    "/* v8 ignore start */\nb = a || 1\n/* v8 ignore stop */\nb = c || 1": ["a: true", "a: false"],
    "/* v8 ignore next -- @preserve */\nif (a) {\nb = c || 1\n}": [
        *("a: true", "a: false", "c: true", "c: false")
    ],
    "/* istanbul ignore if */\nif (a) b++": ["a: true"],
    "/* istanbul ignore else */\nif (a) b++": ["a: false"],
    "b = a || /* istanbul ignore next */ 1": ["a: false"],
    "switch (a) {\ncase 1: break\n/* istanbul ignore next */\ndefault: b++\n}": [
        "default: default"
    ],
    "/* istanbul ignore file */\nb = a ?? 1": ["a: nullish", "a: not nullish"],
    "/* node:coverage ignore next */\nb = a ?? 1": ["a: nullish", "a: not nullish"],
    'b = a || "/* c8 ignore next */"': [],
}
IGNORED = {calling(f"\n{body}\n", ""): edges for body, edges in IGNORED.items()}

CONSTANTS = calling('return [-7, 2 ** 10 - 1, 0.5, 12n, `x${a}`, /^a+/, { DE: "s" }, true]', "")
PLACED = "function f(a) {\n  const s = '😀\u2028\f'; return s && a\n}"
LAYOUTS = [PLACED, PLACED.replace("\n", "\r\n"), PLACED.replace("\n", "\r"), "\ufeff" + PLACED]
NAMED = """
class K { constructor() {} static s() {} get g() {} #p() {} f = () => {} }
const v = function () {}, o = { m() {}, "n": () => {} }
exports.e = () => {}
setTimeout(function () {})
"""
HUGE = "exports.result = 1" + " " * 1_000_000


@pytest.fixture(scope="module")
def runs():
    tables = (TAKEN, DECISIONS, PARENTS, IGNORED, LAYOUTS, [CONSTANTS, NAMED, HUGE])
    return run_sources([source for table in tables for source in table])


def edges_of(run):
    return {edge["id"]: edge for table in run["functions"] for edge in table["site"]["edges"]}


@pytest.mark.parametrize("source", TAKEN)
def test_a_call_takes_exactly_these_edges(runs, source):
    run, edges = runs[source], edges_of(runs[source])
    assert run["result"] == run["original"]
    assert [label(edges[probe]) for probe in run["taken"] if probe in edges] == TAKEN[source]


@pytest.mark.parametrize("source", DECISIONS)
def test_what_cannot_vary_or_would_fail_the_check_is_no_decision(runs, source):
    assert runs[source]["functions"] or "exports.a" in source
    texts = [edge["text"] for edge in edges_of(runs[source]).values()]
    assert list(dict.fromkeys(texts)) == DECISIONS[source]


@pytest.mark.parametrize("source", PARENTS)
def test_a_decision_names_what_leads_to_it(runs, source):
    edges = edges_of(runs[source])
    names = {table["site"]["id"]: "entry" for table in runs[source]["functions"]}
    names |= {probe: label(edge) for probe, edge in edges.items()}
    edge = next(each for each in edges.values() if each["text"].startswith("z"))
    assert [names.get(probe, "marker") for probe in edge["parents"]] == PARENTS[source]


@pytest.mark.parametrize("source", IGNORED)
def test_coverage_comments_leave_edges_out(runs, source):
    edges = edges_of(runs[source]).values()
    assert [label(edge) for edge in edges if edge["ignored"]] == IGNORED[source]


def test_literals_are_gathered_with_their_arithmetic_done(runs):
    constants = runs[CONSTANTS]["functions"][0]["constants"]
    assert sorted(map(str, constants)) == sorted(
        ["-7", "1023", "0.5", "12n", "x", "^a+", "DE", "s"]
    )


@pytest.mark.parametrize("source", LAYOUTS)
def test_spans_count_code_points_and_an_editors_lines(runs, source):
    edge = next(iter(edges_of(runs[source]).values()))
    assert [edge[key] for key in ("line", "column", "end_line", "end_column")] == [2, 27, 2, 28]


def test_functions_have_the_names_that_a_reader_would_use(runs):
    assert [table["site"]["name"] for table in runs[NAMED]["functions"]] == [
        *("K.constructor", "K.s", "K.g", "K.#p", "K.f", "v", "m", "n", "exports.e", "<anonymous>")
    ]


def test_a_huge_file_runs_unchanged_and_says_why(runs):
    run = runs[HUGE]
    assert (run["result"], run["functions"]) == ("1", [])
    assert run["unsupported"] == "it is over a million characters long"
