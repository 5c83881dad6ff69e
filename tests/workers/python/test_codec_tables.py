import pytest
from hypothesis.internal import charmap

from edgewise.workers.python.adapter import codec_tables


@pytest.mark.parametrize("codec", codec_tables.ENCODABLE)
def test_a_table_is_what_hypothesis_finds_by_search(monkeypatch, codec):
    search = charmap.intervals_from_codec
    monkeypatch.setattr(charmap, "intervals_from_codec", search)
    codec_tables.install()
    assert charmap.intervals_from_codec is not search
    assert charmap.intervals_from_codec(codec) == search(codec)
