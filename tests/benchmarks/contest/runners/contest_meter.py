"""Logs the first use of each attribute. After that a probe costs no call and no branch."""

import os
import time

_log = os.open(os.environ["CONTEST_METER_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    globals()[name] = None
    # CrossHair makes time.time symbolic.
    os.write(_log, f"{name} {time.clock_gettime(time.CLOCK_REALTIME)}\n".encode())
