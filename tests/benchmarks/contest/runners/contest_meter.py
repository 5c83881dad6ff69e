"""Logs the first use of each attribute. After that a probe costs no call and no branch."""

import os
import sys
import time

_log = os.open(os.environ["CONTEST_METER_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
_ignores_repr = "CONTEST_METER_IGNORES_REPR" in os.environ


def _is_in_repr():
    frame = sys._getframe()
    while frame and frame.f_code.co_name != "__repr__":
        frame = frame.f_back
    return frame is not None


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    if _ignores_repr and _is_in_repr():
        return
    globals()[name] = None
    # CrossHair makes time.time symbolic.
    os.write(_log, f"{name} {time.clock_gettime(time.CLOCK_REALTIME)}\n".encode())
