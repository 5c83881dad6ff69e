"""Bugs that random inputs miss, and that tracing and solving alone must find."""

from support.node_tracing import Program, tracer_of

MOST_TRACES = 150
PRELUDE = r"""
import { format } from "node:util";
const crc8 = (bytes: number[]) =>
  bytes.reduce((crc, byte) => {
    crc ^= byte;
    crc = ((crc << 1) ^ (crc >> 3) ^ 0x1d) & 0xff;
    return crc;
  }, 0);
class Account {
  #balance = 0;
  constructor(private readonly limit: number) {}
  deposit(amount: number) { this.#balance += amount; return this; }
  get room() { return this.limit - this.#balance; }
}
function* digitsOf(n: number) { while (n > 0) { yield n % 10; n = Math.floor(n / 10); } }
function tokenize(text: string) {
  const tokens: string[] = [];
  let at = 0;
  while (at < text.length) {
    switch (text[at]) {
      case "(": case ")": tokens.push(text[at++]); break;
      case " ": at++; break;
      default: {
        const start = at;
        while (at < text.length && text[at] >= "a" && text[at] <= "z") at++;
        if (at === start) return [];
        tokens.push(text.slice(start, at));
      }
    }
  }
  return tokens;
}
"""
INT, NAT, TEXT = "fc.integer()", "fc.nat()", "fc.string({ maxLength: 24, size: 'max' })"
BUGS = {
    "a computed constant": Program(INT, "(n) => n * 37 + 11 !== 45_678_980 * 37 + 11"),
    "a truncated remainder": Program(INT, "(n) => !(n % 1009 === -1000 && n % 997 === -77)"),
    "a mixing hash": Program(
        INT,
        """(h) => { h ^= h >>> 16; h = Math.imul(h, 0x85ebca6b); h ^= h >>> 13;
            h = Math.imul(h, 0xc2b2ae35); h ^= h >>> 16; assert.notEqual(h, -123456789); }""",
    ),
    "a xorshift": Program(
        NAT,
        """(seed) => { let x = seed >>> 0; x ^= x << 13; x ^= x >>> 17; x ^= x << 5;
            return x >>> 0 !== 2497366906; }""",
    ),
    "an absolute value that overflows": Program(
        f"{INT}, fc.integer({{ min: 1, max: 1024 }})",
        """(key, shards) => { let h = key ^ 0x1b873593; h = Math.imul(h ^ (h >>> 15), 0x2c1b3c6d);
            h ^= h >>> 12; const sign = h >> 31; const shard = (((h ^ sign) - sign) | 0) % shards;
            assert.ok(shard >= 0 && shard < shards); }""",
    ),
    "a midpoint that wraps": Program(
        f"{NAT}, {NAT}", "(a, b) => { fc.pre(a < b && b - a < 9); return ((a + b) >> 1) !== -1e9; }"
    ),
    "a sum past the safe integers": Program(
        "fc.maxSafeNat(), fc.nat(9)", "(a, b) => a + 4503 * b - a === 4503 * b || a % 977 !== 5"
    ),
    "a string hash": Program(
        "fc.string({ minLength: 5, maxLength: 5 })",
        """(s) => { let h = 0; for (const c of s) h = ((h << 5) - h + c.charCodeAt(0)) | 0;
            return h !== 99162322; }""",
    ),
    "a checksum": Program(
        "fc.array(fc.nat(255), { minLength: 4, maxLength: 4 })",
        "(xs) => !(xs[0] === 0x7e && xs[1] > 200 && crc8(xs) === xs[2] && xs[3] === 77)",
    ),
    "a check digit": Program(
        "fc.integer({ min: 1e6, max: 1e7 - 1 })",
        """(n) => { let sum = 0, weight = 1; for (const d of digitsOf(n)) sum += d * weight++;
            return sum !== 250; }""",
    ),
    "rounding just below a half": Program(
        "fc.double({ min: 0.1, max: 1e6, noNaN: true })",
        "(x) => Math.floor(x + 0.5) === Math.round(x)",
    ),
    "a carry in fixed notation": Program(
        "fc.integer({ min: 1e6, max: 1e9 })",
        "(ms) => { assert.notEqual(((ms % 60000) / 1000).toFixed(2), '60.00'); }",
    ),
    "a bigint": Program(
        "fc.bigInt()", "(n) => BigInt.asUintN(64, n * 6364136223846793005n + 1n) !== 42n"
    ),
    "heavy preconditions": Program(
        f"{NAT}, {NAT}, {NAT}",
        """(a, b, c) => { fc.pre(a + b === 1_000_003); fc.pre(c === 3 * a + 17);
            fc.pre(b % 1000 === 7); assert.ok(c < 2_000_000); }""",
    ),
    "mapped, filtered and chained values": Program(
        """fc.record({ size: fc.nat().map((n) => n * 2 + 1).filter((n) => n % 3 !== 0) })
            .chain(({ size }) => fc.tuple(fc.constant(size), fc.integer({ min: 0, max: size })))""",
        "([size, at]) => !(size === 700_001 && at === 654_321)",
    ),
    "a record that is cloned for the check": Program(
        "fc.record({ n: fc.nat(), log: fc.context() })", "({ n }) => n * 7 !== 86_419_753"
    ),
    "an array's sum and length": Program(
        "fc.array(fc.nat(1e6))",
        "(xs) => xs.length !== 7 || xs.reduce((a, b) => a + b, 0) !== 3_141_592",
    ),
    "neighbours after sorting": Program(
        "fc.array(fc.integer(), { minLength: 3, maxLength: 3 })",
        """(xs) => { const [low, middle, high] = [...xs].sort((a, b) => a - b);
            return !(middle - low === 4242 && high - middle === 777); }""",
    ),
    "fields, getters and closures": Program(
        f"{NAT}, {NAT}",
        """(limit, amount) => { const account = new Account(limit); const twice = () => amount * 2;
            return account.deposit(twice()).deposit(13).room !== 987_654; }""",
    ),
    "a table by a derived key": Program(
        INT,
        """(n) => { const rates = new Map([[100_003, 1], [777_001, 0]]);
            return (rates.get(n - 5) ?? 1) > 0; }""",
    ),
    "bytes on the wire": Program(
        f"{INT}, fc.nat(65535)",
        """(n, port) => { const wire = Buffer.alloc(6);
            wire.writeInt32BE(n); wire.writeUInt16LE(port, 4);
            return wire.readUInt32BE(2) !== 0xcafebabe; }""",
    ),
    "a leap day": Program(
        "fc.date({ noInvalidDate: true })",
        "(d) => !(d.getUTCMonth() === 1 && d.getUTCDate() === 29 && d.getUTCFullYear() === 2400)",
    ),
    "a header with a range": Program(
        TEXT,
        """(s) => { if (!s.startsWith("bytes=")) return; const parts = s.slice(6).split("-");
            if (parts.length !== 2) return; const [from, to] = parts.map(Number);
            if (from >= 100 && to > 0) assert.ok(to - from !== -1); }""",
    ),
    "groups of a pattern": Program(
        TEXT,
        r"""(s) => { const m = /^v(\d+)\.(\d+)(?:-(alpha|rc)(\d))?$/.exec(s);
            return !(m && m[3] === "rc" && +m[1] === 12 && parseInt(m[2], 10) > 300); }""",
    ),
    "two patterns at once": Program(
        TEXT, r"""(s) => !(/^[a-f]{3}:/.test(s) && /\d\d%$/.test(s) && s.includes("@@"))"""
    ),
    "a query string": Program(
        TEXT,
        """(s) => { const pairs = s.split("&").map((pair) => pair.split("="));
            return !pairs.some(([k, v]) => k.trim().toLowerCase() === "max" && v === "-1"); }""",
    ),
    "a tokenizer": Program(
        TEXT,
        """(s) => { const t = tokenize(s);
            return !(t[0] === "(" && t[1] === "let"); }""",
    ),
    "an escape that is replaced once": Program(
        "fc.string({ unit: 'grapheme-ascii' })",
        """(s) => { const out = s.replace("<%", "[["); assert.ok(!out.includes("<%")); }""",
    ),
    "an inherited key": Program(
        "fc.string()", "(s) => { const ages = { ann: 3 }; return typeof ages[s] !== 'function'; }"
    ),
    "numbers through a template": Program(
        f"{NAT}, {NAT}",
        r"""(a, b) => { const [, x, y] = `${a}x${b}`.match(/(\d+)x(\d+)/);
            return Number(x) * 3 - Number(y) !== 1_234_567 || b < 1e5; }""",
    ),
    "an escape that passes a filter": Program(
        TEXT,
        """(s) => { if (s.includes("/")) return;
            try { s = decodeURIComponent(s); } catch { return; } return !s.startsWith("../"); }""",
    ),
    "a name in base64": Program(
        TEXT, """(s) => !Buffer.from(s, "base64").toString("latin1").startsWith("root:")"""
    ),
    "a member of parsed JSON": Program(
        TEXT,
        """(s) => { try { return JSON.parse(s).jobs !== 640; } catch { return true; } }""",
    ),
    "the parts of a URL": Program(
        TEXT,
        """(s) => { let u; try { u = new URL(s); } catch { return; }
            return !(u.protocol === "wss:" && u.hostname === "api" && u.port === "8443"); }""",
    ),
    "a parsed date": Program(
        TEXT, "(s) => { const d = new Date(s); return d.getUTCFullYear() !== 2417; }"
    ),
    "a day that is set past its month": Program(
        "fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }), fc.nat(1e5)",
        """(d, n) => { d.setUTCDate(d.getUTCDate() + n); return !(d.getUTCFullYear() === 2222
            && d.getUTCMonth() === 6 && d.getUTCDate() === 17); }""",
    ),
    "a back-reference": Program(TEXT, r"""(s) => /^<([a-z]+)>.*<\/\1>$/.exec(s)?.[1] !== 'pre'"""),
    "look-aheads": Program(
        TEXT, r"(s) => !/^(?=.*\d{3})(?=.*[A-Z]{2})(?=.*#!)(?!.*11)[\w#!]{10,12}$/.test(s)"
    ),
    "a word in base 36": Program(NAT, """(n) => n.toString(36) !== 'admin'"""),
    "a row of a constant table": Program(
        f"fc.constantFrom({{ per: 10 }}, {{ per: 7 }}, {{ per: 1000 }}), {NAT}",
        "({ per }, n) => n * per !== 777_777_777",
    ),
    "an address that fast-check joined": Program("fc.ipV4()", """(ip) => ip !== '10.77.3.254'"""),
    "a text that an opaque call hands on": Program(
        "fc.string({ minLength: 4 })", """(s) => !format("<%s>", s).startsWith("<?xml")"""
    ),
    "one character beyond the first plane": Program(
        "fc.string({ unit: 'binary', maxLength: 3 })",
        "(s) => [...s].every((c) => c.codePointAt(0) - 0x1f000 !== 0x3fb)",
    ),
    "the halves of a surrogate pair": Program(
        "fc.string({ unit: 'binary', maxLength: 3 })",
        "(s) => s.charCodeAt(0) !== 0xdb40 || s.charCodeAt(1) !== 0xdd07",
    ),
    "a replacement that is read as a template": Program(
        TEXT, """(s) => "Hi {x}!".replace("{x}", s).length === s.length + 4"""
    ),
    "the head of a UUID": Program("fc.uuid()", "(id) => !id.startsWith('c0ffee')"),
    "a hash that rotates": Program(
        INT,
        """(k) => { k = Math.imul(k, 0xcc9e2d51); k = Math.imul((k << 15) | (k >>> 17), 0x1b873593);
            k = Math.imul((k << 13) | (k >>> 19), 0x85ebca6b); return k !== 123456789; }""",
    ),
    "a string whose hash has no absolute value": Program(
        "fc.string({ minLength: 8 })",
        """(s) => { let h = 0; for (const c of s) h = (Math.imul(h, 31) + c.charCodeAt(0)) | 0;
            return (Math.abs(h) | 0) >= 0; }""",
    ),
    "a surrogate pair cut in two": Program(
        "fc.string({ unit: 'binary', maxLength: 3 })",
        "(s) => s.charCodeAt(1) !== 0x2603 || s[0] !== 'é'",
    ),
}


def test_each_bug_falls_to_the_solver(tmp_path):
    with tracer_of(tmp_path, list(BUGS.values()), PRELUDE) as tracer:
        missed = [name for name, bug in BUGS.items() if not tracer.falsify(bug, MOST_TRACES)]
    assert not missed
