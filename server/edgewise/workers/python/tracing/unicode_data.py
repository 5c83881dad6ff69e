"""Models of `unicodedata`."""

from __future__ import annotations

import unicodedata
from typing import Any

from edgewise.workers.python.tracing.shadows import (
    Model,
    decide,
    model_function,
    opaque,
    plain,
    require,
    shadow,
    term,
)


def _property(name: str) -> Model:
    return lambda result, char: shadow(result, term("property", char, name))


def _check_property(name: str) -> Model:
    def check(char: Any, *default: Any) -> None:
        has_it = getattr(unicodedata, name)(plain(char), None) is not None
        (decide if default else require)(term("property", char, name), has_it, name)

    return check


def _normalized(result: str, form: str, text: Any) -> Any:
    return shadow(result, term("normalize", text, form))


for _name in ("category", "bidirectional", "combining", "east_asian_width"):
    model_function(getattr(unicodedata, _name), _property(_name))
for _name in ("name", "decimal", "digit", "numeric"):
    model_function(getattr(unicodedata, _name), opaque, _check_property(_name))
model_function(unicodedata.normalize, _normalized)
