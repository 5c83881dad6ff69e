"""Neither shadows nor hooks change what a program does."""

import ast
import contextlib

import pytest

from edgewise.workers.python import tracing
from edgewise.workers.python.tracing import recording, shadows
from support.shadowed import Shadowed

VALUES = [
    "st.integers(-3, 300)",
    "st.floats()",
    "st.text('ab %', max_size=3)",
    "st.binary(max_size=3)",
    "st.dates()",
    "st.datetimes()",
    "st.times()",
    "st.timedeltas()",
    "st.decimals(-9, 9, places=1)",
]
USES = """
    type(v); v.__class__; type(v)(v); isinstance(v, (int, str)); type(v).__name__; repr([v])
    hash(v) == hash(copy.copy(v)); v is v; v is copy.deepcopy(v) or v == v; id(v) == id(v)
    json.dumps({'k': [v]}); pickle.dumps([v, v]); marshal.dumps([v]) > b''; sys.intern(v)
    ','.join([v, v]); b''.join([v]); '%s %r' % (v, v); f'{v!r:>9}{v!a}'; '{0}{0}'.format(v); v % ()
    {v: 1}[v]; v in [v]; v in {1, 'a'}; [v].index(v); sorted([v, v]); list(v); list(reversed(v))
    v + v; v * 2; 2 * v; v * v if isinstance(v, float) else 0; v + None; None + v; v < None; -v
    [0] * v; v + 1j; v == Decimal(1); v + bytearray(b'x'); bytearray(b'x') + v; v ** -1; v / 0
    bytes(v); int(v); float(v); str(v); bool(v); len(v); round(v); abs(v); divmod(v, v); sum([v])
    v[v]; v[None]; v[:]; range(9)[v]; v.nothing; v(); collections.Counter([v, v]); zlib.crc32(v)
    enum.Enum('E', {'A': 1, 'B': 'a'})(v).name; re.sub('a', str.upper, v); re.split('(a)', v)
    __import__('urllib.parse').parse.urlsplit(v).port; __import__('fractions').Fraction(v)
    bytearray(v); type(bytearray(v)); list(bytearray(v)); v + bytearray(v); bytearray(v, 'ascii')
    pickle.dumps(bytearray(v)); hash(bytearray(v)); bytearray(v) == v; bytearray(v)[::-1]
    bytearray([v]) * 2; bytearray(v).split(); v in bytearray(v); v.join([bytearray(v), v])
    {}.get(1, bytearray(v)); json.loads(v); json.loads(json.dumps({v: (v, [v, None])}))
    io.BytesIO(v).read(1); io.StringIO(v).readline(); io.StringIO().write(v); date.fromisoformat(v)
    v.replace(microsecond=0); v.isoformat(); v.split(maxsplit=1); v.title(); tuple(v.isocalendar())
""".replace("\n", ";")
PROGRAMS = [
    """
    def check(n):
        array = alias = bytearray(2)
        array.extend(iter([1, n % 9]))
        array.append(n)
        array[0:1] = array
        array.reverse()
        struct.pack_into('B', array, 1, n)
        del array[:2], array[0]
        return alias, array[n % 4], copy.copy(array), array.pop(), bytes(array), sorted(array)
    """,
    """
    class Cents(int):
        def __init__(self, value): self.double = self * 2
        @classmethod
        def of(cls, value): return cls(value)
    class Name(str):
        def __new__(cls, number, mark): return super().__new__(cls, f'{number}{mark}')
        def upper(self): return super().upper() + '!'
    class Odd(int):
        def __eq__(self, other): return 'eq'
    def check(n):
        cents, name = Cents(n), Name(n, 'a')
        kinds = cents, name, cents.of(n), int(cents), str(name), cents + 1, copy.copy(cents)
        names = [type(each).__name__ for each in kinds]
        return kinds, names, vars(cents), name.upper(), 1 == Odd(n), cents is Cents(n)
    """,
    """
    class Base:
        def name(self, n): return n
    class Derived(Base):
        __hidden = 2
        def name(self, n): return super().name(n) + super(Derived, self).name(self.__hidden)
    def check(n): return Derived().name(n)
    """,
    """
    def caller(_): return sys._getframe(1).f_code.co_name
    def check(n): return caller(n), eval('n + 1'), sorted(locals()), type('T', (), {}).__module__
    """,
    """
    def check(n):
        log = []
        def see(value): log.append(value); return value
        see(1) < see(n) <= see(5) < see(0)
        see([1, 2, 3])[see(0)] += see(n)
        see(dict)(see([]), **see({'k': see(n)}))
        f'{see(n):{see(3)}}{see(4)}'
        return log
    """,
    """
    def check(n):
        items = alias = []
        items += [n]
        items *= n % 3
        buffer = same = bytearray()
        buffer += str(n).encode()
        table = {n: 1}
        del table[n]
        items[:] = items[::-1]
        return alias, same, table
    """,
    """
    def check(n):
        def inner(a: list[int] = [n]) -> dict[str, int]: "Documented."
        match [n, 1 + 2j]:
            case [0 | -1, _]: kind = 'small'
            case [int(k), 1 + 2j] if k > 9: kind = 'large'
            case _: kind = 'other'
        return kind, inner.__annotations__, inner.__doc__, [m := n + i for i in (1, 2)], m
    """,
    """
    class Odd:
        def __radd__(self, other): return 'radd'
        def __gt__(self, other): return 'gt'
        def __contains__(self, other): return 'yes'
        def __format__(self, specification): return specification
    class Eager(int):
        def __radd__(self, other): return 'eager'
    def check(n): return n + Odd(), n < Odd(), n in Odd(), f'{Odd():{n}}', n + Eager(1)
    """,
    """
    def check(n):
        try:
            assert n > 100, f'{n} is small'
            return (yield_ := (lambda: (yield n))()).send(None), yield_.gi_running
        except AssertionError as error:
            return str(error)
    """,
]


def assert_same_results(program):
    for _ in range(6):
        choices = program.sample()
        program.trace(choices)
        assert repr(program.result) == repr(program.real(choices)), choices


@pytest.mark.parametrize("use", [use.strip() for use in USES.split(";") if use.strip()])
def test_a_shadow_behaves_as_its_value(use):
    for strategy in VALUES:
        assert_same_results(Shadowed(use, v=strategy))


@pytest.mark.parametrize("source", PROGRAMS)
def test_rewritten_code_behaves_as_the_original(source):
    assert_same_results(Shadowed(source, n="st.integers(-2, 200)"))


@pytest.mark.parametrize("module", [ast, contextlib, recording, shadows])
def test_real_modules_compile_once_rewritten(module):
    with open(module.__file__, encoding="utf-8") as file:
        tree = tracing.rewrite(ast.parse(file.read()), module.__file__)
    assert "__edgewise_call__" in ast.unparse(tree)
    compile(tree, module.__file__, "exec")


def test_a_shadow_kept_from_an_earlier_run_is_a_constant():
    source = """
    kept = []
    def check(n):
        kept.append(n)
        return kept[0] + 1 > 5
    """
    program = Shadowed(source, n="st.integers()")
    assert len(program.trace([9]).decisions) == 1
    assert program.trace([0]).decisions == []
    assert program.result is True


def test_a_faulty_model_is_a_loss(monkeypatch):
    program = Shadowed("abs(n) + 1", n="st.integers()")
    monkeypatch.setattr("edgewise.workers.python.tracing.numbers.shadow", lambda *_: 1 / 0)
    assert [loss.name for loss in program.trace([-4]).losses] == ["int.__abs__"]
    assert program.result == 5


def test_a_long_loop_is_bounded_and_leaves_room_for_what_follows():
    source = """
    def check(n):
        total = sum(n > step for step in range(300))
        return n == 12345, total
    """
    trace = Shadowed(source, n="st.integers()").trace([7])
    assert trace.truncated
    assert len(trace.decisions) == recording.MAX_DECISIONS_AT_SITE + 1


def test_a_run_goes_on_concretely_once_its_terms_run_out():
    program = Shadowed("sum(n * step % 7 for step in range(20_000))", n="st.integers()")
    trace = program.trace([3])
    assert trace.truncated
    assert len(trace.terms) < recording.MAX_TERMS + 10
    assert program.result == program.real([3])
