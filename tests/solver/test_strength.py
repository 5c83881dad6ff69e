"""Gates that random inputs do not pass, opened by tracing and flipping alone."""

import ast
from collections import Counter, defaultdict

import pytest

from edgewise.choices import decode_choices
from edgewise.solver.solver import Solver
from support.shadowed import Shadowed

MAX_FLIPS = 150
STRATEGIES = {
    **dict.fromkeys(("a", "b", "n"), "st.integers()"),
    **dict.fromkeys(("v", "w"), "st.integers(0, 2**32 - 1)"),
    **dict.fromkeys(("x", "y"), "st.floats()"),
    **dict.fromkeys(("s", "t"), "st.text()"),
    "size": "st.integers(0)",
    "serial": "st.integers(0, 10**8 - 1)",
    "huge": "st.integers(0, 2**25000)",
    "odd": "st.integers().filter(lambda n: n % 7 == 3)",
    "span": "st.composite(lambda d: (n := d(st.integers()), d(st.integers(n, n + 10))))()",
    "factor": "st.sampled_from([2, 4, 77, 10])",
    "angle": "st.floats(-720, 720)",
    "price": "st.decimals(0, 10**6, places=2)",
    "data": "st.binary()",
    "xs": "st.lists(st.integers(0, 50000))",
    "rows": "st.lists(st.builds(dict, kind=st.text(), sum=st.integers()), min_size=1)",
    "options": "st.dictionaries(st.text(), st.integers(), min_size=1)",
    "code": "st.from_regex('[A-Z]{2}[0-9]{6}', fullmatch=True)",
    "built": "st.builds(date, st.integers(1, 9999), st.integers(1, 12), day=st.integers(1, 28))",
    "ratio": "st.fractions()",
    "d": "st.dates()",
    "moment": "st.datetimes()",
    "delay": "st.timedeltas(timedelta(-9), timedelta(9))",
}
GATES = {
    "two equations": "3 * a + 5 * b == 80008 and 7 * a - b == 60006",
    "remainders": "n % 997 == 13 and n % 1009 == 500 and n % 10 == 7 and n > 10**9",
    "end of a cycle": "size % 146097 // 36524 + size % 146097 % 36524 // 1461 * 5 == 4",
    "product": "1 < a < b and a * b == 1009 * 2003",
    "large factors": "1 < a < b and a * b == 10007 * 20011",
    "square": "n * n - 4000 * n + 3999996 == 0",
    "mixer": "(m := (w ^ w >> 16) * 0x45D9F3B & 0xFFFFFFFF) ^ m >> 16 == 0x2BADC0DE",
    "xorshift": "(m := w ^ w << 13 & 0xFFFFFFFF) ^ m >> 7 == 0x2BADC0DE",
    "multiplicative hash": "(w * 2654435761 & 0xFFFFFFFF) >> 4 == 0xABCDEF1",
    "flags": "v | w == 0xFF0FF and v & w == 0x1001 and v ^ 0x31001 == 0",
    "overflow": "v < 2**31 > w and (v + w + 2**31) % 2**32 - 2**31 == -77777",
    "huge bound": "huge == 2**24999 + 12345",
    "huge remainder": "huge > 2**20000 and huge % 1009 == 5 and huge % 1013 == 7",
    "common divisor": "a > 9 < b and a != b and math.gcd(a + 17, b + 5) == 15013",
    "equal keys": "len({3 * a + 100001, 5 * b + 7000003, 7 * n + 13}) == 1",
    "visited cell": "(3 * a + 1, b - a) in {(70003, 12345), (1, 2.5)}",
    "counter": "collections.Counter([5 * a + 900001])[3 * b] == 1",
    "bytearray": "bytearray(code ^ 0x5A for code in data).startswith(b'PNG!')",
    "stream": "(f := io.BytesIO(data)).read(2) == b'ID' and f.read(f.read(1)[0]) == b'tag'",
    "date as text": "date.fromisoformat(s).toordinal() == 733333",
    "value in a table": "dict([s.partition('=')[::2]]).get('ttl', '') == '10080'",
    "digit sum": "serial > 0 and sum(map(int, str(serial))) == 61",
    "padded digits": "(p := f'{serial:08}')[2:5] == '731' and p[-1] == p[0] != '0'",
    "dependent bounds": "span[0] == 70001 and span[1] == 70008",
    "filter": "odd * 3 > 10**7 and odd < 3333400",
    "sample": "n * factor == 77 * 1234567",
    "float window": "1.0 < x * 1.8 + 32 - 451.0 < 1.000001",
    "float equation": "x + y == 1000.5 and x - y == 12.25",
    "absorption": "0 < x < 1e16 and x + 1 == x",
    "float remainder": "-1e-20 < angle < -1e-21 and angle % 360.0 == 360.0",
    "root": "abs(math.sqrt(angle * angle + 9) - 677.25) < 1e-9",
    "rounding carry": "size < 10**6 and ('%.1f kB' % (size / 1000)).startswith('1000')",
    "sixty": "'60 s' in f'{size // 60000} min {size % 60000 / 1000:.0f} s'",
    "money": "(price * Decimal('1.175')).quantize(Decimal('.01')) == Decimal('470.47')",
    "prefix and suffix": "s.startswith('Bearer ') and s.endswith('==') and len(s) == 21",
    "case and space": "s.strip().lower() == 'drop table' and s[0] == ' ' and s[1] == 'D'",
    "pieces": "len(p := s.split(':')) == 3 and p[0] == 'v2' and int(p[2]) == 8080",
    "address": "len(p := s.split('.')) == 4 and all(q.isdigit() for q in p)"
    " and int(p[0]) == 172 and 16 <= int(p[1]) < 32",
    "key and value": "s.partition('=')[0] == 'mode' and s.partition('=')[2][::-1] == 'gubed'",
    "regular expression": r"bool(m := re.fullmatch(r'(\d{4})-W(\d\d)', s))"
    " and int(m[1]) == 2020 and int(m[2]) == 53",
    "optional group": r"bool(m := re.fullmatch(r'(\d+)\.(\d+)(-beta)?', s))"
    " and bool(m[3]) and int(m[1]) == 100 * int(m[2]) + 37",
    "pattern in a scan": r"sum(int(m[1]) for m in re.finditer(r'(\d+)ms', s)) == 90001",
    "no number": r"bool(m := re.fullmatch(r'0x([0-9a-f_]+)', s)) and not m[1].replace('_', '')",
    "power of three": "999 < serial and 3 ** (int(math.log(serial, 3)) + 1) <= serial",
    "timestamp": "(m := datetime.fromtimestamp(w, timezone.utc)).month == 2 and m.day == 29",
    "written date": "datetime.strptime(s, '%d/%m/%Y').timetuple()[1:3] == (2, 29)",
    "base64": "base64.b64decode(s, validate=True).partition(b':')[0] == b'admin'",
    "escaped dots": "'..' not in s and '/../' in parse.unquote(s)",
    "thousands": "f'{size / 100:,.2f}'.startswith('12,345,6')",
    "decimal as text": "Decimal(s) * 3 == Decimal('-1234.50')",
    "word in a large table": "s in {f'w{n}x' for n in range(900)}",
    "generated pattern": "code[:2] == 'QZ' and int(code[2:]) % 9973 == 17",
    "built date": "built.toordinal() == 730480",
    "fraction": "ratio * 7 + 6 == type(ratio)(22, 13)",
    "check digit": "len(s) == 10 and s.isdigit() and s[:3] == '978'"
    " and sum((10 - i) * int(c) for i, c in enumerate(s)) % 101 == 7",
    "rolling hash": "len(s) == 4 and s.isascii()"
    " and sum(ord(c) * 31**i for i, c in enumerate(s)) == 3482567",
    "palindrome": "len(s) == 9 and s == s[::-1] and s[:4] == 'live' and s[4] == '!'",
    "two texts": "s + '/' + t == 'usr/local/bin' and '/' in t",
    "letter without a name": "s[0].isalpha() and not unicodedata.name(s[0], '')",
    "right to left": "s[0].isdigit() and unicodedata.bidirectional(s[0]) == 'AN'",
    "unicode digit": "s.isdigit() and not s.isdecimal()",
    "header": "data[:4] == b'RIFF' and len(data) >= 12"
    " and struct.unpack('<I', data[4:8])[0] == len(data) + 992",
    "parity": "len(data) == 6 and data[0] == 0x7E and data[1] ^ data[2] ^ data[3] == data[5] > 200"
    " and data[1] + data[2] == 300",
    "long list": "len(xs) == 23 and xs[22] - xs[3] == 40404",
    "sum": "len(xs) > 2 and sum(xs) == 2999 and max(xs) < 1001",
    "records": "any(row['kind'] == 'refund' and row['sum'] == -31337 for row in rows)",
    "through JSON": "json.loads(json.dumps({'k': [s, (n,)]}))['k'][1][0] * 3 == 999_111",
    "dictionary": "options.get('retries') == 8191",
    "leap day": "(due := d + timedelta(1000)).day == 29 and due.month == 2 and d.year == 2093",
    "week year": "d.isocalendar()[1] == 53 and d.month == 1 and d.day == 3",
    "midnight": "timedelta(0) < delay < timedelta(0, 2) and (moment + delay).year > moment.year",
}


def gate(name):
    used = {node.id for node in ast.walk(ast.parse(GATES[name])) if isinstance(node, ast.Name)}
    return Shadowed(GATES[name], **{each: STRATEGIES[each] for each in STRATEGIES if each in used})


@pytest.fixture(scope="module")
def solver():
    solver = Solver(seed=1)
    yield solver
    solver.close()


def opening_tier(program, solver):
    """The tier whose candidate passed the gate. Outcomes that no run has had are flipped first."""
    waiting, asked, tries = defaultdict(list), set(), Counter()
    inputs, tier = [program.sample()], None
    for _ in range(MAX_FLIPS):
        for choices in inputs:
            if program.real(choices) is True:
                return tier
            trace = program.trace(choices)
            for index, decision in enumerate(trace.decisions):
                if (key := solver.key(trace, index)) not in asked:
                    asked.add(key)
                    waiting[decision.site, decision.taken].append((trace, index, 0))
        outcomes = [outcome for outcome, queue in waiting.items() if queue]
        if not outcomes:
            inputs, tier = [program.sample()], None
            continue
        outcome = min(outcomes, key=lambda o: tries[o] + 3 * ((o[0], not o[1]) in waiting))
        tries[outcome] += 1
        trace, index, effort = waiting[outcome].pop(0)
        answer = solver.flip(trace, index, effort, seconds=60)
        tier = answer.tier
        if answer.status == "unknown" and not effort:
            waiting[outcome].append((trace, index, 1))
        inputs = [decode_choices(candidate.choices) for candidate in answer.candidates]
    return None


@pytest.mark.parametrize("name", GATES)
def test_the_gate_is_opened(solver, name):
    assert opening_tier(gate(name), solver)
