"""Each model, against what Node itself computes."""

import pytest

from edgewise.solver.graph import Graph
from edgewise.solver.points import Budget, Point
from support.node_tracing import Program, tracer_of

SAMPLES = 12
PRELUDE = """
import { deserialize, serialize } from "node:v8";
const settle = new Function("out", "back", "return (v) => back(out(v))")(serialize, deserialize);
"""
INTEGERS = ("a, b", "fc.integer(), fc.integer({ min: -40, max: 40 })")
SAFE = ("a, b", "fc.maxSafeInteger(), fc.maxSafeInteger()")
FLOATS = ("x, y", "fc.double(), fc.double({ min: -50, max: 50, noNaN: true })")
BIGINTS = ("p, q", "fc.bigInt(), fc.bigInt(1n, 70n)")
UNITS = """fc.constantFrom(..."ab1 0,-.A")"""
TEXTS = ("s, n", f"fc.string({{ unit: {UNITS} }}), fc.integer({{ min: -3, max: 6 }})")
UNICODE = ("s, n", "fc.string({ unit: 'binary' }), fc.nat(4)")
LISTS = ("xs, n", "fc.array(fc.nat(9), { minLength: 1, maxLength: 5 }), fc.nat(4)")
RECORDS = ("r", "fc.record({ id: fc.nat(), name: fc.string(), tags: fc.array(fc.boolean()) })")
DATES = ("d", "fc.date({ noInvalidDate: true })")
DAYS = (
    "d, n",
    "fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }), fc.nat(40)",
)

EXPRESSIONS = {
    INTEGERS: """
        a + b * 3 - 1; a * a; -a; a / b; a % b; a % 7; (a % 9) ** 2; 2 ** (b & 15); a & b; a | b
        a ^ b; ~a; a << b; a >> b; a >>> b; a >>> 0; (a * 31 + b) | 0; a << 5; a & 0xffff0000
        (a << 13) | (a >>> 19); (b >>> 1) ^ (b << 31); (a << 13) | (a >>> 18); (a << 1) | (b >>> 31)
        Math.imul(a, 0x9e3779b1); Math.imul(a, b); Math.clz32(a); (a / b) | 0; Math.floor(a / b)
        Math.ceil(a / 7); Math.trunc(a / b); Math.round(a / b); Math.abs(a); Math.sign(b)
        Math.min(a, b, 5); Math.max(a, b); Number.isInteger(a / b); a / 4 < b; a == `${b}`; !b
        +(a > b) + 1; a.toString(16); String(a); `${a}:${b}`.split(":").map(Number); a.toFixed(1)
        parseInt(`${a}px`); String(b + 40).padStart(3, "0"); "abcdef"[b & 3]; [5, 7, 9, 2][a & 3]
        ({ 1: 5, 2: 6, 0: 9 })[(b + 40) % 3]; String.fromCharCode(b + 90); BigInt(a) * 5n
        new Uint8Array([a, b])[0]; new Int16Array([a])[0]
        new Uint8Array(Int32Array.of(a).buffer)[2]
        ((v) => (v.setInt32(0, a), v.getUint16(1, true)))(new DataView(new ArrayBuffer(8)))
        ((u) => (u.writeInt32BE(a, 0), u.readUInt32LE(0)))(Buffer.alloc(4))
        Buffer.concat([Buffer.from([a]), Buffer.from([b])]).toString("hex")
        a.toString(36); a.toPrecision(3); (a / 7).toFixed(b & 3)
        Buffer.of(a, b).toString("base64url")
        new Date(2000 + b, b, a % 40).getDate()
        new Date(Date.UTC(2000, b & 7, a & 31)).getUTCMonth()
        Date.UTC(b + 60, b, a % 400); new Date(a).getUTCHours(); new Map([[1, a]]).get(1)
    """,
    SAFE: "a + b; a * b; a - b; a | 0; a >>> 3; a % 1000; Math.floor(a / 1000); (a + b) / 2",
    FLOATS: """
        x + y; x * y - 1; x / y; x % y; -x; Math.abs(x); Math.floor(x); Math.ceil(y); Math.round(y)
        Math.round(x); Math.trunc(y); y | 0; Math.sqrt(y); Math.min(x, y); Math.max(y, 0); x < y
        Number.isNaN(x); Number.isFinite(x); Number.isInteger(y); Number.isSafeInteger(x); !x
        Object.is(x, y); String(x); `${y}`; y.toFixed(2); (Math.round(y * 8) / 8).toFixed(2)
        Number(y.toFixed(1)); parseFloat(String(y)); y ** 2; x.toPrecision(4); y.toPrecision(1)
        x.toExponential(2); y.toExponential(0)
    """,
    BIGINTS: """
        p + q; p * q; p / q; p % q; -p; p & q; p ^ q; ~p; p << q; p >> q; q ** 3n; p < q; Number(q)
        BigInt.asIntN(64, p); BigInt.asUintN(8, p); p.toString(); BigInt(p.toString()); Number(p)
    """,
    TEXTS: r"""
        s.length; s[n]; s.at(n); s.charAt(n); s.charCodeAt(n); s.slice(n); s.slice(1, n); s + n
        s.substring(n, 2); s.substr(n, 2); s.indexOf("a"); s.indexOf(",", n); s.lastIndexOf("1")
        s.includes("ab"); s.startsWith("a"); s.endsWith("."); s.trim(); s.trimEnd(); s < "b"
        s.toUpperCase(); s.toLowerCase(); s.padStart(6, "x"); s.padEnd(n); s.repeat(2); [...s]
        s.split(","); s.split(""); s.split(/[ ,]+/); s.split(/(-)/); s.split(",").length
        s.split("").reverse().join(""); s.replace("a", "bb"); s.replaceAll(".", "")
        s.replace(/-/g, "_")
        s.replace(/(\d)(.)/g, "$2$1$$"); s.replace(/[a-z]+/gi, (word) => word.length); Number(s)
        parseInt(s); parseInt(s, 16); Number("0x" + s); parseFloat(s); /^[\w-.]*\d$/.test(s)
        /\ba|b\B/.test(s)
        /^(?!a).{2,}?(?<=[01])/.test(s); /(a|ab)(1|b1)?/.exec(s)?.slice(0); s.match(/\d+/g)
        s.search(/\s/)
        /(?<head>[^,]*),/.exec(s)?.groups.head
        [...s.matchAll(/(\w)\W?/g)].map((m) => m[1] + m.index)
        ((re) => ((re.lastIndex = 1), re.exec(s)?.slice(0)))(/\w+/y); /^1|A$/m.test(s)
        "ab1".includes(s); /(\w).*\1/.test(s); /(?<c>.)\k<c>/.exec(s)?.index; parseInt(s, 12)
        btoa(s); atob(btoa(s)); Buffer.from(s, "base64").toString("latin1"); encodeURI(s)
        Buffer.from("a" + s, "hex")[0]; new URLSearchParams("k=" + s).get("k")
        new URL(`ws://a/x${s.replace(/[ .]/g, "")}?q`).pathname; JSON.parse(`{"k":"${s}"}`).k
        JSON.parse(`{"k":1${n + 3}}`).k; new Date(`2024-0${n + 4 - (n >> 2)}-1${n + 3}`).getTime()
        Date.parse(`199${n + 3}-02-28T0${n + 3}:30Z`)
        Buffer.from(s).toString("latin1"); new TextEncoder().encode(s)[0]; ["a", "b"].includes(s)
        ({ a: 1, b: 2, "": 3 })[s.slice(0, 1)]; s in { a: 1 }; new Set(["a", "1"]).has(s[0])
    """,
    UNICODE: r"""
        s.length; s.charCodeAt(n); s.slice(n) + "😀"; s === "😀"; s.split("")
        /\p{Lu}/u.test(s.replace(/[\ud800-\uffff]/g, ""))
        encodeURIComponent(s); decodeURIComponent(encodeURIComponent(s)); JSON.stringify(s.slice(n))
        Buffer.from(s)[n]; Buffer.from(s).toString(); s.codePointAt(n); [...s][n]
        String.fromCodePoint(s.codePointAt(0) ?? 1); Buffer.from(s).at(-1)
    """,
    LISTS: """
        xs.length; xs[n]; xs.at(-1); xs.map((x, at) => x * at + n); xs.filter((x) => x > n)
        xs.join("-")
        xs.reduce((sum, x) => sum + x); xs.reduceRight((sum, x) => sum * 2 - x, n); xs.includes(n)
        xs.some((x) => x === n); xs.every((x) => x < 8); xs.find((x) => x > n); xs.slice(1)
        xs.map(String)
        xs.toSorted((x, y) => x - y); [...xs].sort(); [n, ...xs, 1]; xs.concat(n, xs)
        Math.max(...xs)
        (xs.push(n), xs); (xs.unshift(n), xs.pop(), xs); (xs.splice(1, 1, n, n), xs); xs.reverse()
        xs.shift(); xs.flatMap((x) => [x, n]); Array.from(xs, (x) => x + 1); [...new Set(xs)]
        Array.from({ length: 2 }, () => n); [...xs.entries()]; Math.min.apply(null, xs)
        [4, 2, 0].indexOf(n); [7, 'a', undefined, 9, 'b'][n]
        Object.defineProperty({}, 'k', { value: n }).k
    """,
    RECORDS: """
        r.id + r.name.length; ({ ...r, id: r.id + 1 }); Object.values(r); Object.entries(r)
        Object.assign({}, r); structuredClone(r); Object.fromEntries([["k", r.id]]); r.tags.length
        JSON.stringify(r); JSON.parse(JSON.stringify([r]))
    """,
    DATES: """
        d.getTime(); +d - 5; d.getUTCFullYear(); d.getUTCMonth(); d.getUTCDate(); d.getUTCDay()
        d.getMinutes(); new Date(d) < new Date(0); new Date(+d / 2); new d.constructor(d).getTime()
    """,
    DAYS: """
        d.toISOString(); d.setUTCDate(d.getUTCDate() + n); d.setUTCMonth(n); d.setHours(n, 5)
        d.setUTCFullYear(n, 1); (d.setUTCMonth(1), d.getUTCDate()); d.setUTCMilliseconds(n)
        d["setUTC" + "Date"](n); new Date(5e11).setUTCMonth(n)
    """,
}
CASES = {
    expression: Program(
        arbitraries,
        f"({names}) => {{ const it = ({expression}); assert.deepEqual(it, settle(it)); }}",
    )
    for (names, arbitraries), text in EXPRESSIONS.items()
    for line in text.strip().splitlines()
    for expression in (f"{each} /* {arbitraries[3:9]} */" for each in line.strip().split("; "))
}


@pytest.fixture(scope="module")
def tracer(tmp_path_factory):
    with tracer_of(tmp_path_factory.mktemp("models"), list(CASES.values()), PRELUDE) as tracer:
        yield tracer


def result_term(graph):
    """The term that the last assertion compares with a constant, if it is one value."""
    last = graph.trace.decisions[-1:]
    if (
        last
        and last[0].kind == "assertion"
        and graph.operators[last[0].term] in ("eq", "identical")
    ):
        result, expected = graph.arguments[last[0].term]
        return result if graph.operators[expected] == "const" else None
    return None


def check_elsewhere(graph, other):
    """Where another input keeps every decision, the terms give its result too."""
    ours, theirs = result_term(graph), result_term(other)
    if None in (ours, theirs) or len(graph.domains) != len(other.domains):
        return
    point = Point(graph, Budget(60), {at: each.current for at, each in enumerate(other.domains)})
    if point.meets((each.term, each.taken) for each in graph.trace.decisions[:-1]):
        predicted, real = point.value(ours), other.values[theirs]
        assert predicted == real or repr(predicted) == repr(real), (
            graph.trace.input,
            other.trace.input,
        )


def check_model(tracer, program):
    graphs = [Graph(tracer.trace(program)) for _ in range(SAMPLES)]
    for graph in graphs:
        trace = graph.trace
        assert trace.status == "passed", trace.input
        for decision in trace.decisions:
            assert graph.values[decision.term] is decision.taken, (decision.site, trace.input)
        for other in graphs:
            check_elsewhere(graph, other)
    while not any(each.kind == "assertion" for each in graphs[-1].trace.decisions):
        assert len(graphs) < 20 * SAMPLES, f"it never has a shadow: {graphs[-1].trace.losses}"
        graphs.append(Graph(tracer.trace(program)))


def test_every_model_agrees_with_node(tracer):
    """One test, so that one worker serves it."""
    faults = []
    for expression, program in CASES.items():
        try:
            check_model(tracer, program)
        except AssertionError as fault:
            faults.append(f"{expression}: {str(fault).splitlines()[0]}")
    assert not faults, "\n".join(faults)
