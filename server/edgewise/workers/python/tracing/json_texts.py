"""Values that `json.dumps` wrote get their shadows back from `json.loads`."""

from __future__ import annotations

import json
from typing import Any

from edgewise.workers.python.tracing.calls import holds_shadow
from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    attempt,
    eager,
    is_live,
    plain,
    real_type,
    run,
)


def _remember(result: str, value: Any) -> Any:
    run().note("json", result, value)
    raise Opaque


@eager
def _dumps(*arguments: Any, **keywords: Any) -> Any:
    result = json.dumps(*arguments, **keywords)
    if holds_shadow(arguments[:1], 4):
        attempt("json.dumps", _remember, None, result, arguments[0])
    return result


def _restored(read: Any, written: Any) -> Any:
    if type(read) is list and type(written) in (list, tuple) and len(read) == len(written):
        return list(map(_restored, read, written))
    if type(read) is dict and type(written) is dict:
        known = {plain(key): (key, value) for key, value in written.items()}
        pairs = ((key, value, *known.get(key, (None, None))) for key, value in read.items())
        return {
            _restored(key, old_key): _restored(value, old) for key, value, old_key, old in pairs
        }
    is_same = is_live(written) and real_type(written) is type(read) and plain(written) == read
    return written if is_same else read


def _read(result: Any, text: Any = "", *, hooks: bool) -> Any:
    if is_live(text):
        raise Opaque
    written = run().recall("json", text)
    return result if written is None or hooks else _restored(result, written)


@eager
def _loads(*arguments: Any, **keywords: Any) -> Any:
    result = json.loads(*map(plain, arguments), **keywords)
    return attempt("json.loads", _read, result, result, *arguments[:1], hooks=bool(keywords))


FUNCTIONS.update({json.dumps: _dumps, json.loads: _loads})
