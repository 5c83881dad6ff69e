"""An expression for each symbolic model, with the strategies of its arguments."""

SMALL = "st.integers(-300, 300)"
INTEGERS = {"a": "st.integers()", "b": SMALL}
FLOATS = {"x": "st.floats()", "y": "st.floats(-1e3, 1e3)", "b": SMALL}
TEXTS = {
    "s": "st.text('aAb1 -.\\xe9', max_size=6)",
    "t": "st.text('ab.', max_size=2)",
    "i": "st.integers(-4, 7)",
}
NUMERALS = {"s": "st.text('0159-.f', max_size=4)"}
BYTES = {"s": "st.binary(max_size=5)", "b": SMALL}
PACKED = {"s": "st.binary(min_size=3, max_size=4)", "b": SMALL}
DATES = {
    "d": "st.dates()",
    "m": "st.datetimes(datetime(1999, 3, 5), datetime(2030, 1, 1))",
    "t": "st.timedeltas(timedelta(-900), timedelta(900))",
    "b": SMALL,
}
COLLECTIONS = {"xs": f"st.lists({SMALL}, max_size=4)", "i": "st.integers(-4, 5)"}

_GROUPS = [
    (
        INTEGERS,
        """
        a + b; a - b; 7 - a; a * b; a // b; a % b; a // -7; a % -7; 1000 // b; b ** 3; -a; +a; ~a
        abs(a); a & b; a | b; a ^ b; a & 0xF0F; a & ~12; a | 0x30; a ^ 0x55; a << 3; a >> 2
        b << (b % 9); a >> b; a % 16; a // 8; b.bit_length(); b.bit_count(); divmod(a, b)[1]
        a < b; a <= b; a > b; a >= b; a == b; a != b; bool(b); -5 < b <= a; True + b; min(a, b)
        math.gcd(a, b); math.gcd(b); math.lcm(b, 12); math.isqrt(b); math.prod([a, b, 3])
        round(b * 5, -1); pow(b, 5, 97); int(a); math.floor(a); sum([a, b, 3]); a.real
        b in (1, 2, 3, 100); b not in {0, -1}; b in range(-9, 200, 4); b in [a, 0]
        len({a, b, 7}); (a, b) in {(0, 0), (1, 'a')}; collections.Counter([0, 1])[b]
        [5, 6, 7][b]; {0: 1.5, 1: 2.5}[b]; {0: 'zero', 1: 'one'}.get(b); 'abc'[b]; 'abcdef'[:b]
        len(range(b)) > 0; chr(b); hex(a); bin(b); oct(b); str(a); repr(b); f'{b:07}'; f'{b:x}'
        f'<{b:>5}|{a}>'; f'{b:04X}'; '%d:%03d%%' % (a, b); '%-4s|' % b; '%(n)x' % {'n': b}
        '{}-{n:02d}'.format(a, n=b); ','.join(map(str, [a, b])); 'ab' * (b % 3)
        """,
    ),
    (
        FLOATS,
        """
        x + y; x - y; x * y; x / y; y // 0.75; y % 0.75; y ** 2; -x; abs(x); 1.5 * b; b / 7; b + y
        x < y; x <= b; 0.5 < b; x == y; x != x; 0.5 <= b < 99.5; bool(x); x < math.inf; int(y)
        round(x); round(y, 2); math.floor(y); math.ceil(y); math.trunc(x); float(b); y.is_integer()
        math.isnan(x); math.isinf(x); math.isfinite(x); math.isclose(x, y, abs_tol=9); math.sqrt(y)
        math.log(y); math.log(b, 10); math.log2(y); math.log10(y); math.exp(y / 9); math.sin(y)
        math.cos(y); math.fabs(b); math.copysign(y, x); math.pow(y, 2); divmod(9.5, b)[0]
        '%.1f' % y; f'{y:08.2f}'; f'{b:.0f}'; str(x); '%d' % y; float('%.2f' % y); sum([y, b])
        f'{y:,.1f}'; f'{b:+}'; '%.3g' % y; f'{y:.0%}'
        abs(math.modf(y)[0]); math.tan(y); math.atan2(y, b); math.hypot(y, 3)
        """,
    ),
    (
        TEXTS,
        """
        s + t; '<' + s; s * 2; len(s); s[i]; s[0]; s[-1]; s[1:]; s[:-2]; s[i:4]; s[::-1]; ord(s[1])
        s == t; s < t; s >= 'a'; bool(s); t in s; 'b' in s; t in 'a.b'; s in ('', 'a', 'b')
        s.startswith(t); s.startswith(('a', '1'), 1); s.endswith(t); s.find(t); s.find('a', i)
        s.rfind(t); s.index('a'); s.rindex('a'); s.count(t); s.count('aa'); s.replace('a', 'b')
        s.replace('a', t); s.lower(); s.upper(); s.casefold(); s.strip(); s.lstrip('ab')
        s.rstrip('.1'); s.removeprefix('a'); s.removesuffix(t); s.partition('.')[2]
        s.rpartition('.')[0]; s.split('.')[-1:][0][:0] + s.split('.')[0]; len(s.split('a'))
        s.split('.', 1)[1]; s.rsplit('.', 1)[-1]; s.rjust(4); s.ljust(3, '*'); s.zfill(4)
        s.isdigit(); s.isdecimal(); s.isnumeric(); s.isalpha(); s.isalnum(); s.isspace()
        s.isupper(); s.islower(); s.isprintable(); s.isascii(); s.encode(); s.encode('ascii')
        bytes(s, 'latin-1'); t.join([s, s]); f'{s:>4}'; '%s!' % s; str(s); str.lower(s)
        io.StringIO(s).read(i); io.StringIO(s.replace('.', '\\n')).readline()
        s.title(); s.capitalize(); s.swapcase(); s.translate({97: 'xy', 45: None})
        unicodedata.category(s[0]); unicodedata.combining(s[0]); unicodedata.normalize('NFD', s)
        ('<a' + s).replace('ab', '')[1:3]; ('<a' + s)[1:][1]
        s.rfind('a', 1, 4); parse.quote(s); parse.unquote(s.replace('-', '%4'))
        {'': 1, 'a': 2}[t]; 'a' in {t: 1}; 'ab.'.find(t)
        """,
    ),
    (
        TEXTS,
        r"""
        re.search(r'(1|a)(?P<rest>.*)', s).group('rest'); re.match(r'(?P<head>.)', s)['head']
        re.compile(r'([ab]+)(-)?', re.I).match(s, 1).groups('')[0]; re.split(r'([-.])', s)[-1]
        re.fullmatch(r'(?x) (?P<head> .) .+ # tail', s).groupdict()['head']; re.findall('a.', s)[0]
        re.findall('(a)(.)', s)[-1][1]; [m[0] for m in re.finditer('[ab]+', s)][-1]
        re.sub('[ab]', '<>', s); re.sub('a(.)', lambda m: m[1] * 2, s, 1)
        """,
    ),
    (NUMERALS, "int(s); int(s, 16); int(s, 36); float(s); int(s.encode())"),
    (
        BYTES,
        """
        s[0]; s[1:]; s + b'x'; b % 256 in s; s == b''; s.lower(); s.upper(); s.strip(); s.isdigit()
        s.decode(); s.decode('ascii'); str(s, 'latin-1'); bytes([b, 1]); bytes(s)
        b.to_bytes(2, 'big', signed=True); b.to_bytes(1, 'little'); struct.pack('<hB', b, b)
        struct.Struct('>H').pack(b); base64.b64encode(s); base64.urlsafe_b64encode(s)
        base64.b64decode(base64.b64encode(s)); re.match(b'.(.)', s)[1]
        """,
    ),
    (
        PACKED,
        """
        int.from_bytes(s[:3], 'big'); int.from_bytes(s[:2], 'little', signed=True)
        struct.unpack('>bH', s)[1]; struct.unpack_from('<h', s, 2)[0]; sum(c for c in s[:3])
        bytearray(s)[1]; bytes(bytearray(s)[1:]); bytearray([b, 7]).hex(); len(bytearray(s) + s)
        bytearray(s).startswith(b'a'); b'a' + bytearray(s); bytearray(s[:1]) == b'a'
        s[:3].hex(); bytes.fromhex(s[:2].hex())
        """,
    ),
    (
        DATES,
        """
        d.year; d.toordinal(); d.weekday(); m.isoweekday(); d < m.date(); d == date(2000, 1, 1)
        (d + timedelta(days=b)).month; (m + t).day; (m - t).hour; (d - t).year; (m.date() - d).days
        (m - datetime(2000, 1, 1)).seconds; m >= datetime(2010, 5, 5, 12); d.replace(year=2001).day
        m.replace(hour=b).hour; date(2000, b, d.day).toordinal(); date.fromordinal(b).day
        t.total_seconds(); (t * b).days; (-t).microseconds; abs(t).days; t // timedelta(hours=1)
        t > timedelta(minutes=b); bool(t); d.isoformat(); m.isoformat(); (t % timedelta(1)).seconds
        """,
    ),
    (
        DATES,
        """
        d.isocalendar()[0]; m.isocalendar().week; d.timetuple().tm_yday; m.timetuple()[3]; str(m)
        calendar.monthrange(d.year, d.month)[1]; datetime.combine(d, m.time()).minute
        m.strftime('%d/%m/%Y %H%%'); datetime.strptime(f'{abs(b) % 99}.02.2001', '%d.%m.%Y').day
        datetime.fromisoformat(f'2001-02-03T04:{b % 99:02}').minute
        m.replace(tzinfo=timezone.utc).timestamp()
        datetime.fromtimestamp(b * 99999, timezone.utc).month; datetime.utcfromtimestamp(b).minute
        m.replace(tzinfo=timezone.utc).astimezone(timezone(timedelta(minutes=abs(b) + 1))).hour
        m.replace(tzinfo=timezone(timedelta(hours=5))) < datetime(2015, 1, 1, tzinfo=timezone.utc)
        m.time() < time(12, 30); time(b // 20, 5).hour; date.fromisoformat(f'2001-02-{b:02}').day
        """,
    ),
    (
        {"p": "st.decimals(-99, 99, places=2)", "b": SMALL},
        """
        p < b; p == Decimal('0.5'); bool(p); int(p * b); int(p - b / Decimal(8)); float(abs(p))
        round(p); math.floor(-p); math.ceil(p / -4); int(round(p, 1) * 10)
        int(p.to_integral_value('ROUND_UP')); int(p.quantize(Decimal('1E+1'), 'ROUND_HALF_DOWN'))
        float((p * Decimal('1.25')).quantize(Decimal('0.01'), rounding='ROUND_HALF_UP'))
        float(Decimal(f'{abs(b)}.{b % 7:02}')); float(Decimal(f'-{abs(b) + 1}.5')); int(p / b)
        """,
    ),
    (
        INTEGERS,
        """
        int(f'{a}:{b:03}'.strip().lower().split(':')[1]); f'v{a}/{b}'.partition('/')[0]
        f'=={a}.{b}.*'[2:-2]; f'v{a}'[1:]
        f'{a} x {b}'.replace('x', 'by'); int(re.match(r'(.*)!(.*)', f'{a}!{b}')[2])
        """,
    ),
    (COLLECTIONS, "xs[i]; len(sorted(xs)); i in xs"),
]

EXPRESSIONS = [
    (expression.strip(), given)
    for given, text in _GROUPS
    for line in text.splitlines()
    for expression in line.split("; ")
    if expression.strip()
]
