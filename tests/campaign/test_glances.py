"""Bugs that take several traces in a row, each on a real campaign."""

import pytest

from support.projects import explore, write_project

HEADER = """
import re, zlib
from hypothesis import given, strategies as st
"""
PROPERTIES = {
    "behind an opaque checksum": """
@given(st.binary(min_size=8, max_size=8))
def test_it(frame):
    if zlib.crc32(frame[:4]) == int.from_bytes(frame[4:], "big"):
        assert int.from_bytes(frame[:4], "big") * 3 != 987_654_321
""",
    "a sum that needs a longer list": """
@given(st.lists(st.integers(1, 100_003)))
def test_it(sizes):
    assert sum(sizes) * 7 != 8_400_077
""",
    "an optional group behind a gate": r"""
@given(st.text())
def test_it(text):
    if match := re.fullmatch(r"(\d{6})(?:/(\d{6}))?", text):
        if int(match[1]) * 3 == 1_500_021:
            part = int(match[2] or 0)
            if part * 7 == 2_100_091:
                raise KeyError
""",
}


@pytest.mark.parametrize("name", PROPERTIES)
def test_the_solver_finds_a_bug(tmp_path, name):
    project = write_project(tmp_path, {"test_it.py": HEADER + PROPERTIES[name]})
    report = explore(project, "test_it.py", max_executions=4000, seed=1)
    assert (report.verdict, report.witnesses[0].origin) == ("counterexample", "solver")
