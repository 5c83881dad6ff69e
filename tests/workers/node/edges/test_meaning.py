"""Rewriting changes nothing that a program can see, whichever compiler follows it."""

import pytest

from support.node import node_program
from support.rewritten import run_script, run_sources

# Each is the body of a function, and what that returns.
JAVASCRIPT = {
    "const f = (a, b = 1, c) => a; return [f.name, f.length]": "[ 'f', 1 ]",
    "const f = (g = () => {}, { K = class {} } = {}) => [g.name, K.name]; return f()": (
        "[ 'g', 'K' ]"
    ),
    "let g; g ??= function () {}; const o = {}; o.h ||= () => {}; return [g.name, o.h.name]": (
        "[ 'g', '' ]"
    ),
    "function f() { return () => {} } return f().name": "''",
    "function f() { 'use strict'\n return this } return f()": "undefined",
    "function f(a) { arguments[0] = 2; return a || 3 } return f(1)": "2",
    "const o = { v: 1, m() { return this.v } }; return [o.m?.(), (o?.m)(), o?.['m']?.(...[])]": (
        "[ 1, 1, 1 ]"
    ),
    "const o = { f: () => ({ v: 2, m() { return this.v } }) }; return (o.f?.().m)()": "2",
    "const o = { f: () => o, x: 1 }; return [delete o.f?.().x, o.x]": "[ true, undefined ]",
    "let a = 0, b = 1\na ||= b\nb++\na &&= 5\nreturn[a,b]": "[ 5, 2 ]",
    "const f=a=>{return!a||typeof a?a:void a};return f(0)": "0",
    "const f = (a) => // why\n ({ a })\nreturn f(1)": "{ a: 1 }",
    "class A { constructor(v) { this.v = v } }\n"
    "class B extends A { w = this.v || 2; constructor(v = 0) { if (v) return {}\n"
    "super(v ?? 1); this.x = new.target.name } }\nreturn [new B(), new B(1)]": (
        "[ B { v: 0, w: 2, x: 'B' }, {} ]"
    ),
    "class A { #v = 0; m(a = this.#v) { return (this.#v ||= a + 1) } } return new A().m()": "1",
    "function* g() { if (yield 1) return (yield 2) ?? 3 }\n"
    "const i = g(); return [i.next(), i.next(1), i.next()].map((r) => r.value)": "[ 1, 2, 3 ]",
    "const f = async (a) => (await a) || 2; return f(0)": "2",
    "function f(x) { { if (x) return 1; let x2 = 2; { return x2; let x } } } return f(0)": "2",
    "function f(a) { switch (a) { case 0: let z = 1; case 1: return a } } return f(1)": "1",
    "let n = 0; const o = { get p() { return n++ }, set p(v) {} }; o.p ||= 1; o.p?.x; return n": (
        "2"
    ),
    "function f(a, b = a ?? 2) { for (const x of [a]) if (x?.y) return 1; return b }\n"
    "return require('node:vm').runInNewContext(`(${f})(null)`)": "2",
    "const o = {}; return new Function(`return ${(a) => a || 3}`)()(0)": "3",
    "const f = (a) => a\n|| new Error().stack.split('\\n')[1].match(/:(\\d+):/)[1]; return f()": (
        "'2'"
    ),
}
ERASABLE = {
    "function f<T>(this: void, a?: T, b: number = 1): T | number { return (a as T) ?? b }\n"
    "return f<string>()": "1",
    "type A = { b?: { c(): number } }\nconst a: A = { b: { c: () => 4 } }\n"
    "return a.b?.c!()! satisfies number": "4",
    "function f(a: string): string\nfunction f(a: any) { return a || 'x' }\nreturn f('')": "'x'",
    "abstract class A { abstract m(): void; declare d: number; v?: number = 0 || 5 }\n"
    "class B extends A { m() {} }\nreturn new B().v": "5",
    "let a: number | undefined\n;(a as any) ??= 1\na! ||= 2\nreturn a": "1",
    "const f = <T,>(a: T): a is T => !!a && true\ntry { throw f(1) } catch (e: any) { return e }": (
        "true"
    ),
}
TYPESCRIPT = {
    **ERASABLE,
    "class A {} class B extends A { constructor(public v = 3) { super() } } return new B().v": "3",
    "enum E { A = 1 > 0 ? 2 : 3 } return E.A || 0": "2",
    "const d = (..._: any[]) => {}\nclass A { @d m(@d a = 1) { return a || 2 } }\n"
    "return new A().m()": "1",
    "const h = (...parts: unknown[]) => parts, a = 0\n"
    "return <p id={a ? 1 : 2}>{a || <b />}</p>": "[ 'p', { id: 2 }, [ 'b', null ] ]",
}
FC = "const fc = { pre: (admitted) => admitted };"
PRECONDITIONS = {
    "return fc.pre(1 < 2)": "true",
    "return fc.pre(null.a)": "throws TypeError in a precondition",
    "return fc.pre(1)": "throws TypeError in a precondition",
    "return (async () => fc.pre(await false))()": "false",
    "return (async () => fc.pre(await Promise.reject(new RangeError())))()": (
        "throws RangeError in a precondition"
    ),
    "try { fc.pre(null.a) } catch {} throw new RangeError()": "throws RangeError",
}


def as_module(body):
    return f"exports.result = (function () {{ {body}\n}})()"


def assert_kept(expected, runs):
    for (body, result), run in zip(expected.items(), runs, strict=True):
        assert run["functions"], (body, run.get("unsupported"))
        assert run["original"] == run["result"] == run["watched"] == result, body
        lines = as_module(body).count("\n") + 1
        assert run["text"].split("\n")[lines].startswith(";var"), body


@pytest.mark.parametrize("build", ["probe", "narrated"])
def test_javascript_keeps_its_meaning(build):
    assert_kept(JAVASCRIPT, run_sources(list(map(as_module, JAVASCRIPT)), build=build).values())


@pytest.mark.parametrize("build", ["probe", "narrated", "trace"])
@pytest.mark.parametrize("compiler", ["esbuild", "tsc"])
def test_typescript_keeps_its_meaning(compiler, build):
    sources = list(map(as_module, TYPESCRIPT))
    runs = run_sources(sources, suffix=".tsx", compiler=compiler, build=build)
    assert_kept(TYPESCRIPT, runs.values())


def test_erasable_typescript_stays_erasable():
    cases = [{"source": as_module(each), "suffix": ".ts", "compiler": "node"} for each in ERASABLE]
    assert_kept(ERASABLE, run_script("sources.cjs", cases, node=node_program()))


@pytest.mark.parametrize("build", ["probe", "plain"])
def test_what_goes_wrong_in_a_precondition_is_told_apart(build):
    runs = run_sources([as_module(FC + body) for body in PRECONDITIONS], build=build)
    assert [run["result"] for run in runs.values()] == list(PRECONDITIONS.values())
