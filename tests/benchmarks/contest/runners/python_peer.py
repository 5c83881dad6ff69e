"""Runs one Hypothesis property without Edgewise, as the JSON in PEER_JOB asks.

It answers on the job's `channel`, one JSON object to a line, and is then ended by its parent.
"""

import contextlib
import functools
import importlib
import json
import os
import random
import sys
import time
from pathlib import Path

import hypothesis
from hypothesis.errors import HypothesisException

JOB = json.loads(os.environ["PEER_JOB"])
REPR_IMPORTS = [
    "import datetime",
    "from decimal import Decimal",
    "from fractions import Fraction",
    "from math import inf, nan",
]


def now():
    # CrossHair makes time.time and time.monotonic symbolic.
    return time.clock_gettime(time.CLOCK_REALTIME)


def send(**message):
    os.write(JOB["channel"], json.dumps(message).encode() + b"\n")


def find():
    return getattr(importlib.import_module(JOB["module"]), JOB["test"])


def load(examples=sys.maxsize, backend="hypothesis", phases=("explicit", "generate")):
    settings = hypothesis.settings(
        backend=backend,
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase[name] for name in phases],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    return settings(find())


def timed(test, is_symbolic=bool):
    """Makes the test end the process at its first failure, or when the time is up."""
    check, executions, started = test.hypothesis.inner_test, 0, None

    def finish(**failure):
        send(seconds=now() - started, executions=executions, **failure)
        os._exit(0)

    @functools.wraps(check)
    def counted(*args, **kwargs):
        nonlocal executions, started
        if started is None:
            started = now()
            send(started=started)
        if now() - started > JOB["seconds"]:
            finish()
        executions += 1
        try:
            check(*args, **kwargs)
        except HypothesisException:
            raise
        except Exception:
            # A symbolic failure has no values yet. Hypothesis repeats it on real ones.
            if is_symbolic():
                raise
            finish(arguments=f"*{args!r}, **{kwargs!r}", imports=REPR_IMPORTS)

    test.hypothesis.inner_test = counted
    return hypothesis.seed(JOB["seed"])(test), finish


def run_hypothesis():
    test, finish = timed(load())
    test()
    finish()


def run_crosshair():
    from crosshair.tracers import is_tracing

    test, finish = timed(load(backend="crosshair"), is_tracing)
    test()
    finish()


def instrumenting():
    import atheris

    return atheris.instrument_imports(include=[*JOB["targets"], JOB["module"]])


def run_atheris():
    import atheris

    with instrumenting():
        test, _ = timed(load(phases=["explicit"]))
    if getattr(test, "hypothesis_explicit_examples", None):
        test()
    fuzz = test.hypothesis.fuzz_one_input
    # Strategies refuse a buffer that is too short, so the search starts from some long ones.
    seeds, source = Path("seeds"), random.Random(JOB["seed"])
    seeds.mkdir()
    for power in range(4, 13, 2):
        (seeds / str(power)).write_bytes(source.randbytes(2**power))

    @atheris.instrument_func
    def target(data):
        fuzz(data)

    atheris.Setup(["atheris", str(seeds), *JOB["fuzzer_flags"]], target)
    atheris.Fuzz()


def run_default():
    test, failures = load(examples=100), JOB["rounds"]
    for seed in range(JOB["rounds"]):
        with contextlib.suppress(Exception):
            hypothesis.seed(seed)(test)()
            failures -= 1
    send(failures=failures)


def run_example():
    test = load()
    names = dict(vars(sys.modules[JOB["module"]]))
    exec("\n".join(JOB["imports"]), names)
    args, kwargs = eval(f"(lambda *args, **kwargs: (args, kwargs))({JOB['arguments']})", names)
    try:
        test.hypothesis.inner_test(*args, **kwargs)
    except HypothesisException:
        send(status="discarded")
    except Exception as error:
        send(status="fails", error=repr(error)[:200])
    else:
        send(status="passes")


def run():
    globals()[f"run_{JOB['mode']}"]()


if __name__ == "__main__":
    del __file__  # Or Hypothesis would add this script's literals to the values that it tries.
    run()
