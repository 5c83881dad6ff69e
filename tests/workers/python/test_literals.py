import collections
import dataclasses
import datetime as dt
import enum
import ipaddress
import re
import struct
import sys
import types
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgewise.workers.python.literals import NoSource, same, show, to_source

MODELS = """
import attrs, collections, dataclasses, enum

class Colour(enum.Enum):
    RED = 1

class Access(enum.Flag):
    READ = 1
    WRITE = 2

@dataclasses.dataclass
class Point:
    x: object
    y: object = 0

    @dataclasses.dataclass(frozen=True)
    class Inner:
        n: int

@attrs.define
class Account:
    _balance: int

Pair = collections.namedtuple("Pair", "left right")

class Name(str):
    pass

class Doubled:
    def __init__(self, n):
        self.n = n * 2

class Version:
    def __init__(self, text):
        self.parts = text.split(".")
    def __repr__(self):
        return f"Version({'.'.join(self.parts)!r})"

ran = []
def record():
    ran.append(1)

class Careless:
    def __init__(self, text):
        self.words = text
    def __repr__(self):
        return f"Careless({self.words})"
"""


@pytest.fixture
def models(monkeypatch):
    module = types.ModuleType("models")
    monkeypatch.setitem(sys.modules, "models", module)
    exec(MODELS, vars(module))
    return module


def nan(bits):
    return struct.unpack(">d", bytes.fromhex(bits))[0]


def written(value, calls=None, **namespace):
    source = to_source({"x": value}, namespace, calls)
    return source.text.removeprefix("x="), *source.imports


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "-0.0"),
        (float("-inf"), "float('-inf')"),
        (nan("7ff8000000000000"), "float('nan')"),
        (nan("fff8000000000000"), "float('-nan')"),
        (nan("7ff0000000000001"), "unpack('>d', bytes.fromhex('7ff0000000000001'))[0]"),
        (complex(-0.0, 1), "complex(-0.0, 1.0)"),
        ("\ud800é\u2028'", '"\\ud800é\\u2028\'"'),
        ((b"\0",), "(b'\\x00',)"),
        ({10, 9, -1}, "{-1, 9, 10}"),
        (frozenset("cab"), "frozenset({'a', 'b', 'c'})"),
        (set(), "set()"),
        ({"b": 1, "a": [None]}, "{'b': 1, 'a': [None]}"),
        (dt.time(1, 0, fold=1), "time(1, 0, fold=1)"),
        (dt.datetime(2000, 1, 2, tzinfo=dt.UTC), "datetime(2000, 1, 2, 0, 0, tzinfo=timezone.utc)"),
        (dt.timezone(dt.timedelta(hours=1), "A"), "timezone(timedelta(seconds=3600), 'A')"),
        (ZoneInfo("Europe/Paris"), "ZoneInfo('Europe/Paris')"),
        (Decimal("-sNaN7"), "Decimal('-sNaN7')"),
        (Fraction(-1, 3), "Fraction(-1, 3)"),
        (UUID(int=1), "UUID('00000000-0000-0000-0000-000000000001')"),
        (Path("a b/c"), "Path('a b/c')"),
        (PurePosixPath("/"), "PurePosixPath('/')"),
        (collections.defaultdict(list, a=[1]), "defaultdict(list, {'a': [1]})"),
        (collections.deque([1], 0), "deque([], maxlen=0)"),
        (ipaddress.ip_address("::1"), "IPv6Address('::1')"),
        (re.IGNORECASE, "RegexFlag.IGNORECASE"),
        (re.compile(b"a", re.DOTALL), "re.compile(b'a', 16)"),
        (str.upper, "str.upper"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_standard_values(value, text):
    assert written(value)[0] == text


def test_integers_beyond_the_decimal_limit():
    arguments = {"n": -(2**25000), "f": Fraction(1, 10**5000)}
    assert to_source(arguments, {}).rebuild() == arguments
    assert show(arguments).startswith("n=-0x1000")


def test_classes_of_the_project(models):
    assert written(models.Point(-0.0, models.Colour.RED)) == (
        "Point(x=-0.0, y=Colour.RED)",
        "from models import Colour",
        "from models import Point",
    )
    assert written(models.Point.Inner(1)) == ("Point.Inner(n=1)", "from models import Point")
    assert written(models.Access(3))[0] == "Access(3)"
    assert written(models.Account(5))[0] == "Account(balance=5)"
    assert written(models.Pair(1, [2]))[0] == "Pair(left=1, right=[2])"
    assert written(models.Name("a"))[0] == "Name('a')"
    assert written(models.Version("1.2"), m=models) == ("m.Version('1.2')",)


def test_a_recorded_call_serves_where_fields_and_repr_do_not(models):
    value = models.Doubled(2)
    with pytest.raises(NoSource, match="does not rebuild"):
        written(value)
    assert written(value, {id(value): (value, models.Doubled, (2,), {})})[0] == "Doubled(2)"


def test_generated_text_in_a_repr_is_never_run(models):
    with pytest.raises(NoSource, match="repr of `Careless`"):
        written(models.Careless("record()"))
    assert models.ran == []


def test_names_follow_the_module_and_hide_nothing():
    day = dt.date(2000, 1, 2)
    assert written(day, dt=dt) == ("dt.date(2000, 1, 2)",)
    assert written(day, Day=dt.date) == ("Day(2000, 1, 2)",)
    assert written(day, date=1, datetime=2) == (
        "date_2(2000, 1, 2)",
        "from datetime import date as date_2",
    )
    assert written(set(), set=1) == ("builtins.set()", "import builtins")


def test_a_sentinel_needs_a_name():
    missing = object()
    assert written([missing, missing], MISSING=missing) == ("[MISSING, MISSING]",)
    with pytest.raises(NoSource):
        written(missing)


def test_aliases_are_kept_and_leave_no_name_behind():
    inner = [1]
    outer = {"k": inner}
    source = to_source({"a": outer, "b": outer, "c": inner, "d": [1]}, {})
    scope = {}
    exec(f"class Tests:\n    arguments = dict({source.text})", scope)
    a, b, c, d = scope["Tests"].arguments.values()
    assert a is b and a["k"] is c and c == d and c is not d
    assert [name for name in vars(scope["Tests"]) if not name.startswith("__")] == ["arguments"]


def test_nans_keep_their_identity():
    one, other = float("nan"), float("nan")
    rebuilt = to_source({"a": [one, one], "b": {one, other}}, {}).rebuild()
    assert rebuilt["a"][0] is rebuilt["a"][1]
    assert len(rebuilt["b"]) == 2 and rebuilt["a"][0] in rebuilt["b"]


def test_refusals_say_why():
    @dataclasses.dataclass
    class Local:
        n: int

    loop = []
    loop.append(loop)
    deep = []
    for _ in range(5000):
        deep = [deep]
    for value, reason in [
        (loop, "contains itself"),
        (deep, "nested too deeply"),
        (Local(1), "Local` has no name"),
        (lambda: 0, "<lambda>` has no name"),
        (enum.Enum("Made", "A").A, "no name"),
        ("x" * 10**6, "longer than"),
    ]:
        with pytest.raises(NoSource, match=reason):
            written(value)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (1, True),
        (0.0, -0.0),
        ({1}, {1.0}),
        (nan("7ff8000000000000"), nan("7ff8000000000001")),
        (Decimal("1.0"), Decimal("1.00")),
        (dt.time(fold=1), dt.time()),
        ({1: 0, 2: 0}, {2: 0, 1: 0}),
        ([[]] * 2, [[], []]),
        ([[], []], [[]] * 2),
    ],
)
def test_the_comparison_is_stricter_than_equality(one, other):
    assert not same(one, other)


def test_showing_never_raises_and_keeps_its_limit(models):
    class Broken:
        def __repr__(self):
            raise RuntimeError

    loop = []
    loop.append(loop)
    arguments = {"a": Broken(), "b": loop, "c": models.Doubled(1), "d": "\ud800"}
    assert show(arguments) == "a=<Broken>, b=[...], c=Doubled(n=2), d='\\ud800'"
    assert show({"xs": [0] * 10**6}, limit=12) == "xs=[0, 0, 0…"


HASHABLE = st.one_of(
    st.none(),
    st.integers(),
    st.floats(),
    st.text(st.characters(), max_size=4),
    st.binary(max_size=4),
    st.complex_numbers(),
    st.fractions(),
    st.decimals(allow_nan=False),
    st.uuids(),
    st.timedeltas(),
    st.datetimes(timezones=st.none() | st.timezones()),
    st.ip_addresses(),
)


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(
    st.recursive(
        HASHABLE | st.frozensets(HASHABLE, max_size=3),
        lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(HASHABLE, inner),
        max_leaves=6,
    )
)
def test_generated_values_have_source(value):
    source = to_source({"x": value}, {})
    assert show(source.rebuild()) == show({"x": value})


def test_an_object_that_raises_when_looked_at_has_no_source():
    class Touchy(list):
        def __iter__(self):
            raise ValueError

    with pytest.raises(NoSource, match="raised ValueError"):
        to_source({"x": Touchy([1])}, {"Touchy": Touchy})
