"""Properties of real libraries, for judging hypotheses. The properties are model-written.

The filters were tuned on `TUNING` only. Do not tune on `HELD_OUT`: move a case over instead.
"""

from typing import NamedTuple


class Case(NamedTuple):
    package: str
    """The import name."""
    requirement: str
    source: str
    needs: tuple[str, ...] = ()


TUNING = [
    Case(
        "hpack",
        "hpack==4.2.0",
        """
from hpack import Decoder, Encoder

@given(st.lists(st.tuples(st.binary(min_size=1), st.binary()), max_size=4), st.booleans())
def test_property(headers, huffman):
    encoded = Encoder().encode(headers, huffman=huffman)
    assert Decoder(max_header_list_size=2**40).decode(encoded, raw=True) == headers
""",
    ),
    Case(
        "idna",
        "idna==3.22",
        """
import idna

@given(st.text())
def test_property(name):
    try:
        encoded = idna.encode(name)
    except idna.IDNAError:
        return
    assert idna.encode(idna.decode(encoded)).lower() == encoded.lower()
""",
    ),
    Case(
        "tomli_w",
        "tomli-w==1.2.0",
        """
import tomllib
import tomli_w

scalars = st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()

@given(st.dictionaries(st.text(), scalars | st.lists(scalars), max_size=4))
def test_property(document):
    assert tomllib.loads(tomli_w.dumps(document)) == document
""",
    ),
    Case(
        "humanize",
        "humanize==4.12.3",
        """
import humanize

@given(st.integers())
def test_property(n):
    grouped = humanize.intcomma(n)
    assert int(grouped.replace(",", "")) == n
    assert humanize.ordinal(n).startswith(str(n))
""",
    ),
    Case(
        "sortedcontainers",
        "sortedcontainers==2.4.0",
        """
from sortedcontainers import SortedList

@given(st.lists(st.integers()), st.integers())
def test_property(items, item):
    ordered = SortedList(items)
    ordered.add(item)
    position = ordered.bisect_left(item)
    assert ordered.pop(position) == item
    assert list(ordered) == sorted(items)
""",
    ),
    Case(
        "more_itertools",
        "more-itertools==10.7.0",
        """
from more_itertools import nth_product, product_index, take

@given(st.integers(1, 30), st.integers(1, 30), st.integers(0, 899), st.lists(st.integers()))
def test_property(rows, columns, index, items):
    index %= rows * columns
    cell = nth_product(index, range(rows), range(columns))
    assert product_index(cell, range(rows), range(columns)) == index
    assert take(rows, items) == items[:rows]
""",
    ),
    Case(
        "stdnum",
        "python-stdnum==2.1",
        """
from stdnum import ean, luhn, verhoeff

@given(st.text("0123456789", min_size=1))
def test_property(digits):
    assert luhn.is_valid(digits + luhn.calc_check_digit(digits))
    assert verhoeff.is_valid(digits + verhoeff.calc_check_digit(digits))
    assert ean.compact(digits + " ") == digits
""",
    ),
    Case(
        "semver",
        "semver==3.0.4",
        """
from semver import Version

parts = st.integers(0, 10**6)

@given(parts, parts, parts)
def test_property(major, minor, patch):
    version = Version(major, minor, patch)
    assert Version.parse(str(version)).bump_minor().compare(version) == 1
""",
    ),
    Case(
        "cachetools",
        "cachetools==5.5.2",
        """
from cachetools import LRUCache

@given(st.integers(1, 8), st.lists(st.integers(0, 20), max_size=12))
def test_property(capacity, keys):
    cache = LRUCache(capacity)
    for key in keys:
        cache[key] = key * key
        assert cache[key] == key * key
    assert len(cache) <= capacity
""",
    ),
]

HELD_OUT = [
    Case(
        "base58",
        "base58==2.1.1",
        """
import base58

@given(st.binary())
def test_property(data):
    assert base58.b58decode(base58.b58encode(data)) == data
""",
    ),
    Case(
        "inflection",
        "inflection==0.5.1",
        """
import inflection

@given(st.text(), st.integers())
def test_property(word, n):
    assert "_" not in inflection.dasherize(inflection.underscore(word))
    assert inflection.ordinalize(n).endswith(inflection.ordinal(n))
""",
    ),
    Case(
        "roman",
        "roman==5.0",
        """
import roman

@given(st.integers(1, 4999))
def test_property(n):
    assert roman.fromRoman(roman.toRoman(n)) == n
""",
    ),
    Case(
        "hashids",
        "hashids==1.3.1",
        """
from hashids import Hashids

codec = Hashids(salt="pepper")

@given(st.integers(0, 2**32))
def test_property(n):
    assert codec.decode(codec.encode(n)) == (n,)
""",
    ),
    Case(
        "rsa",
        "rsa==4.9.1",
        """
from rsa import common, transform

@given(st.integers(1, 2**128), st.integers(1, 2**64))
def test_property(a, b):
    divisor, _, _ = common.extended_gcd(a, b)
    assert a % divisor == 0
    assert transform.bytes2int(transform.int2bytes(a, common.byte_size(a))) == a
""",
        ("pyasn1==0.6.1",),
    ),
    Case(
        "wcwidth",
        "wcwidth==0.2.13",
        """
from wcwidth import wcswidth

@given(st.text(max_size=8))
def test_property(text):
    assert wcswidth(text + "\\x07") <= wcswidth(text)
""",
    ),
    Case(
        "hyperframe",
        "hyperframe==6.1.0",
        """
from hyperframe.frame import DataFrame, Frame

@given(st.integers(1, 2**31 - 1), st.binary())
def test_property(stream, data):
    wire = memoryview(DataFrame(stream, data).serialize())
    frame, length = Frame.parse_frame_header(wire[:9])
    frame.parse_body(wire[9 : 9 + length])
    assert (frame.stream_id, frame.data) == (stream, data)
""",
    ),
    Case(
        "slugify",
        "python-slugify==8.0.4",
        """
from slugify import smart_truncate

@given(st.text("ab c"), st.integers(1, 30), st.booleans())
def test_property(text, limit, whole_words):
    assert set(smart_truncate(text, limit, whole_words)) <= set(text)
""",
        ("text-unidecode==1.3",),
    ),
]
