"""Run a function on shadows in this process, and the same function on plain values."""

import ast
import base64
import calendar
import collections
import copy
import datetime
import enum
import io
import json
import marshal
import math
import pickle
import re
import struct
import sys
import tempfile
import textwrap
import unicodedata
import urllib.parse
import zlib
from decimal import Decimal
from pathlib import Path
from random import Random
from types import SimpleNamespace

from hypothesis import strategies
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest

from edgewise.choices import decode_choices, encode_choices
from edgewise.runtimes.traces import Trace
from edgewise.workers.python import probes, tracing
from edgewise.workers.python.adapter.fast_data import FastData
from edgewise.workers.python.generation.generator import Generator
from edgewise.workers.python.loader import Loader
from edgewise.workers.python.tracing.shadows import is_live, meaning, plain

ROOT = Path(tempfile.gettempdir()).resolve() / "shadowed"
MODULES = (
    base64,
    calendar,
    collections,
    copy,
    enum,
    io,
    json,
    marshal,
    math,
    pickle,
    re,
    struct,
    sys,
    unicodedata,
    zlib,
)
NAMES = {
    **{module.__name__: module for module in MODULES},
    **{name: getattr(datetime, name) for name in ("date", "datetime", "time", "timedelta")},
    "timezone": datetime.timezone,
    "parse": urllib.parse,
    "Decimal": Decimal,
    "st": strategies,
    "goal": tracing.goal,
}


class Shadowed:
    """`source` is an expression, or a module that defines `check`. Strategies are source too."""

    def __init__(self, source, **given):
        source = textwrap.dedent(source).strip()
        if "def check" not in source:
            source = f"def check({', '.join(given)}): return {source}"
        path = str(ROOT / "program.py")
        tracing.install(Loader(str(ROOT), [], {path: source}, str(ROOT), "trace"))
        self.plain, self.traced = dict(NAMES), dict(NAMES)
        exec(compile(source, path, "exec"), self.plain)
        exec(compile(tracing.rewrite(ast.parse(source), path), path, "exec"), self.traced)
        self.strategies = {name: eval(text, self.traced) for name, text in given.items()}
        self.generator = Generator(Random(0))

    def _draw(self, data):
        with BuildContext(data, wrapped_test=None):
            return {name: data.draw(each) for name, each in self.strategies.items()}

    def _outcome(self, module, data):
        try:
            return module["check"](**self._draw(data))
        except (Exception, StopTest) as error:
            return type(error)

    def sample(self):
        while True:
            data = FastData((), self.generator)
            try:
                self._draw(data)
            except StopTest:
                continue
            return data.values

    def arguments(self, choices):
        return self._draw(FastData(choices, self.generator))

    def real(self, choices):
        """The untraced result, or the type of what was raised."""
        return self._outcome(self.plain, FastData(choices, self.generator))

    def results(self, answer):
        return [self.real(decode_choices(each.choices)) for each in answer.candidates]

    def run(self, data, watcher, example):
        probes.hits.clear()
        result = self._outcome(self.traced, data)
        self.result = plain(result)
        self.term = meaning(result) if is_live(result) else None
        return SimpleNamespace(status="passed", hits=[])

    def trace(self, choices):
        keep_in_place = probes.keep_in_place
        reply = tracing.serve({"input": {"choices": encode_choices(choices)}}, self, None)
        probes.keep_in_place = keep_in_place
        return Trace.model_validate_json(json.dumps(reply))
