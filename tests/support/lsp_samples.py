"""Small workspaces that several of the server's tests share."""

PROPERTY = "test_fees.py::test_fee"


def workspace(source, check="assert fee(n) >= 0", domain="st.integers(0, 10**9)", above=""):
    test = f"""\
import pytest
from hypothesis import assume, example, given, strategies as st

from fees import fee


{above}
@given({domain})
def test_fee(n):
    {check}
"""
    return {"fees.py": source, "test_fees.py": test}


FAILING = workspace("""\
def fee(n):
    if n > 1000:
        raise ValueError("too much")
    return n
""")

UNREACHABLE = workspace("""\
def fee(n):
    if n < 0:
        if n < -5:
            return 5
        return 1
    if n > 1000:
        return 1000
    return n
""")

ENDLESS = workspace("""\
import time


def fee(n):
    time.sleep(0.05)
    return n
""")
"""Too slow to reach a plateau while a test watches it."""
