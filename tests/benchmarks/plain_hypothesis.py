"""Runs one property under plain Hypothesis, without a limit on examples, for a fixed time.

Usage: plain_hypothesis.py MODULE TEST SECONDS SEED RESULT_FILE
"""

import functools
import importlib
import json
import os
import signal
import sys
import time
from pathlib import Path

import hypothesis
from hypothesis.errors import HypothesisException


def main(module, name, seconds, seed, result_file):
    test = getattr(importlib.import_module(module), name)
    check = test.hypothesis.inner_test
    executions = 0
    started = None

    def finish(found):
        elapsed = time.monotonic() - started
        result = {"found": found, "seconds": elapsed, "executions": executions}
        Path(result_file).write_text(json.dumps(result))
        os._exit(0)

    @functools.wraps(check)
    def counted(*args, **kwargs):
        nonlocal executions, started
        if started is None:
            started = time.monotonic()
            signal.signal(signal.SIGALRM, lambda *_: finish(found=False))
            signal.setitimer(signal.ITIMER_REAL, float(seconds))
        try:
            check(*args, **kwargs)
        except HypothesisException:
            raise
        except Exception:
            finish(found=True)
        executions += 1

    test.hypothesis.inner_test = counted
    unlimited = hypothesis.settings(
        max_examples=sys.maxsize,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    hypothesis.seed(int(seed))(unlimited(test))()
    finish(found=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
