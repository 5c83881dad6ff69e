"""Rewritten code does what its source does, and its values keep their shadows on the way."""

import json

from edgewise.solver.graph import Graph
from support.node_tracing import Program, tracer_of

SAMPLES = 4
ARBITRARIES = "fc.integer({ min: 1, max: 99 }), fc.string({ minLength: 2 })"
PRELUDE = """
const untouched = (kind, body) => new kind.constructor("n", "s", body);
const copy = new Function("value", "return JSON.parse(JSON.stringify([value]))[0]");
"""


def bodies(text):
    """One to a line. An indented line continues the one before."""
    return text.strip().replace("\n    ", " ").splitlines()


FOLLOWED = bodies(r"""
let a = n, b = 7; while (b) [a, b] = [b, a % b]; return a + n
const xs = [1, n, 3]; [xs[0], xs[1]] = [xs[1], xs[0]]; return xs[0]
const { p: { q = 4 }, ...rest } = { p: {}, n, m: n + 1 }; return rest.m + q
const [, second, ...more] = [0, n, n * 2]; return second + more[0]
return (({ x }, [y], z = 3, ...rest) => x + y + z + rest[0])({ x: n }, [n], undefined, n)
function f() { return arguments[1] + arguments.length } return f(0, n)
const o = { n, get twice() { return this.n * 2 } }; return o.twice
const o = { k: n }; o.k += 2; o.k++; --o["k"]; o.k **= 2; return o.k
let x = n; x += x++ + ++x; x <<= 1; return x
let x = null; x ??= n; x ||= 5; x &&= x + 1; return x
class A { #v; constructor(v) { this.#v = v } add(k) { this.#v += k; return this.#v } } return
    new A(n).add(1)
class A { constructor(v) { this.v = v } } class B extends A { constructor(v) { super(v + 1) } }
    return new B(n).v
const counter = () => { let c = n; return () => ++c }; const next = counter(); next(); return next()
const fact = (k) => (k > 3 ? k + fact(k - 30) : k); return fact(n)
function* g(k) { yield k; yield k + 1 } let sum = 0; for (const v of g(n)) sum += v; return sum
function* g(k) { yield k * 2 } return [...g(n)][0]
let sum = 0; outer: for (const i of [1, 2]) for (const [k, v] of Object.entries({ n })) { sum +=
    v; continue outer } return sum
for (const key in { [s]: 1 }) return key
switch (n % 3) { case 0: return n; case 1: default: return n + 1 }
const o = { a: { b: n } }; return o?.a?.b + (o.z?.b ?? 0) + (o.f?.(n) ?? 0)
return s?.trim().length + n
try { null.x } catch { return n } finally { n = 0 }
return (0, n, n + 1)
return`${n}${`${s}`}`
return [n].map(function (v) { return v + this.k }, { k: 1 })[0]
const f = function (a, b) { return this.k + a + b }; return f.call({ k: n }, 1, n) + f.apply({
    k: 0 }, [n, 2]) + f.bind({ k: 0 }, 1)(n)
const m = new Map(); m.set("k", n); for (const [, v] of m) return v + m.get("k")
class V { constructor(k) { this.k = k } toString() { return "v" + this.k } valueOf() { return
    this.k } } return [n, 2].map((k) => `${new V(k)}:${new V(k) * 2 + k}`).join() + [new
    V(n)].join()
const { floor } = Math; return floor(n / 2)
var v = n; { let w = v; v = w + 1 } return v
""")
KEPT = bodies(r"""
const f = () => {}, o = { g: () => {}, h: class {} }; let k; k = function () {}; return [f.name,
    o.g.name, o.h.name, k.name]
return [typeof undeclared, void n, delete globalThis.undeclared]
const log = []; const o = new Proxy({}, { get: (_, k) => log.push(k), set: (_, k) => log.push(k)
    }); o.a += n; o[s]++; o.b; return log
let reads = 0; const o = { get v() { return ++reads }, set v(_) {}, valueOf: () => ++reads };
    o.v += n; return [o + n, `${[n]}`, reads]
const order = []; const at = (v) => (order.push(v), v); ({ [at("k")]: at(n) })[at("k")] + at(s);
    return order
const tag = (parts, ...holes) => parts.raw.join("|") + holes; return tag`a\n${n}b`
try { return n.x.y } catch (error) { return [error.constructor.name, error.message] }
try { return Object.freeze([n]).push(1) } catch (error) { return error.message }
const local = n; return eval("local + 1")
const o = { __proto__: { n }, 1: s, "a-b": n }; return [o.n, Object.keys(o), "n" in o]
const re = /./g; re.test(s); re.exec(s); return re.lastIndex
class A { static k = n; f = () => s; static #p = 1; static has(o) { return #p in o } } return
    [A.k, new A().f(), A.has(A)]
return [new Date(n).getTime(), new Array(2).length, new (class { v = 1 })().v, [, n].length]
let calls = 0; const it = { [Symbol.iterator]: () => ({ next: () => ({ done: ++calls > 2, value:
    n }) }) }; return [[...it], calls]
return [Object.is(-0 * n, -0), 0 / 0 + n + "", 2n ** BigInt(n) + "", s + null, n + true]
""")
AWAITED = bodies(r"""
const twice = async (k) => { await null; return k * 2 }; return (await twice(n)) + (await twice(1))
return await new Promise((resolve) => setImmediate(() => resolve(n + 1)))
const one = async (k) => k + 1; const [a, b] = await Promise.all([one(n), one(n * 2)]); return a * b
const add = (a, b) => a + b; return add(n, await n)
const one = async (k) => k + 1; return one(n).then((v) => v * 3)
async function* g() { yield n } for await (const v of g()) return v
""")


def program(body, asynchronous=False):
    """It fails if the body, rewritten, gives another result than the body as it stands."""
    prefix, wait = ("async ", "await ") if asynchronous else ("", "")
    source = json.dumps(f"'use strict'; {body}")
    original = f"untouched({prefix}() => {{}}, {source})"
    return Program(
        ARBITRARIES,
        f"""{prefix}(n, s) => {{
            const result = {wait}({prefix}function (n, s) {{ {body} }})(n, s);
            assert.deepEqual(result, {wait}{original}(copy(n), copy(s))); }}""",
    )


def faults_of(tracer, programs, followed):
    for body, each in programs.items():
        traces = [tracer.trace(each) for _ in range(SAMPLES)]
        if any(trace.status != "passed" for trace in traces):
            yield f"differs: {body}"
        for trace in traces:
            values = Graph(trace).values
            if any(values[decision.term] is not decision.taken for decision in trace.decisions):
                yield f"has a wrong term: {body}"
        kinds = {decision.kind for trace in traces for decision in trace.decisions}
        if body in followed and "assertion" not in kinds:
            yield f"loses its shadow: {body}"


def test_rewritten_code_behaves_as_its_source(tmp_path):
    programs = {body: program(body) for body in FOLLOWED + KEPT}
    with tracer_of(tmp_path, list(programs.values()), PRELUDE, name="a.test.js") as tracer:
        assert not list(dict.fromkeys(faults_of(tracer, programs, FOLLOWED)))


def test_shadows_cross_awaits(tmp_path):
    programs = {body: program(body, asynchronous=True) for body in AWAITED}
    with tracer_of(tmp_path, list(programs.values()), PRELUDE, True, name="a.test.js") as tracer:
        assert not list(dict.fromkeys(faults_of(tracer, programs, AWAITED)))
