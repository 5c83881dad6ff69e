import json
import struct

from hypothesis import example, given, settings
from hypothesis import strategies as st

from edgewise.choices import decode_choices, encode_choices

ANY_DOUBLE = st.binary(min_size=8, max_size=8).map(lambda raw: struct.unpack(">d", raw)[0])
ANY_TEXT = st.text(st.characters(exclude_categories=()))


def exactly(choice):
    return type(choice), struct.pack(">d", choice) if isinstance(choice, float) else choice


@settings(derandomize=True, database=None)
@given(st.lists(st.booleans() | st.integers() | ANY_DOUBLE | ANY_TEXT | st.binary()))
@example([-0.0, "\ud83d\ude00", "\U0001f600", True, 1, 1.0])
@example([struct.unpack(">d", bytes.fromhex("fff8000000000abc"))[0]])
def test_choices_survive_json(choices):
    back = decode_choices(json.loads(json.dumps(encode_choices(choices))))
    assert list(map(exactly, back)) == list(map(exactly, choices))


def test_an_integer_too_long_for_decimal_survives():
    assert decode_choices(encode_choices([-(2**25000)])) == [-(2**25000)]
