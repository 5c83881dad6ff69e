"""Has pytest set up a real suite's property, and then runs it as `python_peer` runs any other."""

import contextlib
import inspect
import sys

import hypothesis
import python_peer
from python_peer import JOB


def standalone(item):
    """The same property with its instance, fixtures and parameters bound, as fuzzers need it."""
    check, strategies = item.obj.hypothesis.inner_test, item.obj.hypothesis._given_kwargs
    instance = [item.instance] if item.instance else []
    fixtures = {name: item.funcargs[name] for name in inspect.signature(item.obj).parameters}
    drawn = {k: v for k, v in inspect.signature(check).parameters.items() if k in strategies}

    def bound(*args, **kwargs):
        check(*instance, **fixtures, **dict(zip(drawn, args, strict=False)), **kwargs)

    bound.__signature__ = inspect.Signature(list(drawn.values()))
    bound.hypothesis_explicit_examples = getattr(item.obj, "hypothesis_explicit_examples", [])
    return hypothesis.given(**strategies)(bound)


def pytest_pyfunc_call(pyfuncitem):
    JOB["module"] = pyfuncitem.module.__name__
    python_peer.find = lambda: standalone(pyfuncitem)
    python_peer.run()
    return True


if __name__ == "__main__":
    sys.path.append(JOB["pytest_folder"])
    # Before pytest is imported, since it imports one of the packages under test.
    with python_peer.instrumenting() if JOB["mode"] == "atheris" else contextlib.nullcontext():
        import pytest

        # Rewriting assertions would hide the test from atheris.
        options = ["--assert=plain", "-s", "-p", "no:edgewise"]
        pytest.main([*JOB["pytest_arguments"], *options], plugins=[sys.modules[__name__]])
