"""Puts hooks into a few pure modules of the standard library, once a shadow first reaches them.

They get no probes: their decisions are solved for, but are no edges of the code under test.
"""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from edgewise.workers.python.tracing.recording import Recording
from edgewise.workers.python.tracing.rewriting import rewrite

FOLLOWED = {"colorsys", "fractions", "html", "ipaddress", "shlex", "textwrap", "urllib.parse"}


def follow(subject: Any) -> bool:
    """Whether this function or class is in one of those modules, which then has its hooks."""
    name = getattr(subject, "__module__", None)
    if type(name) is not str or name not in FOLLOWED or Recording.active is None:
        return False
    with Recording.active.paused():
        return _add_hooks(name)


@cache
def _add_hooks(name: str) -> bool:
    module = sys.modules[name]
    try:
        path, source = inspect.getfile(module), inspect.getsource(module)
    except (OSError, TypeError):
        return False
    rewritten = compile(rewrite(ast.parse(source), path), path, "exec", dont_inherit=True)
    codes = {_identity(code): code for code in _codes(rewritten)}
    for function in _functions(module, name):
        function.__code__ = codes.get(_identity(function.__code__), function.__code__)
    return True


def _identity(code: CodeType) -> tuple[object, ...]:
    return code.co_filename, code.co_name, code.co_firstlineno, code.co_freevars


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _functions(module: Any, name: str) -> Iterator[FunctionType]:
    classes = [v for v in vars(module).values() if isinstance(v, type) and v.__module__ == name]
    for owner in (module, *classes):
        for value in list(vars(owner).values()):
            inner = value.fget if isinstance(value, property) else inspect.unwrap(value)
            if isinstance(inner, FunctionType):
                yield inner
