"""Short texts that a regular expression is likely to match."""

from __future__ import annotations

import importlib
import re
import sys
from random import Random
from typing import Any

_parser = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")

_ATTEMPTS = 24
_LONGEST = 80
_SPARE = "a0Z _-./:\n\u00e9"
_CATEGORIES = {
    "DIGIT": "0159",
    "WORD": "aZ0_",
    "SPACE": " \t\n",
    "NOT_DIGIT": "a -.",
    "NOT_WORD": " -./",
    "NOT_SPACE": "a0-.",
}


def likely_matches(pattern: re.Pattern[Any]) -> list[str]:
    """The shortest first. Lookarounds and negated sets are ignored, so check each one."""
    tree = _parser.parse(pattern.pattern, pattern.flags & ~re.DEBUG)
    random = Random(0)
    texts = [_Sample(random, attempt / _ATTEMPTS).text(tree) for attempt in range(_ATTEMPTS)]
    return [text for text in dict.fromkeys(texts) if len(text) <= _LONGEST]


class _Sample:
    def __init__(self, random: Random, generosity: float) -> None:
        self.random = random
        self.generosity = generosity
        """The chance of taking an optional part."""
        self.groups: dict[int, str] = {}
        self.parts_left = 20 * _LONGEST

    def text(self, items: Any) -> str:
        return "".join(self._item(str(operator), value) for operator, value in items)

    def _item(self, operator: str, value: Any) -> str:
        random = self.random
        self.parts_left -= 1
        if self.parts_left < 0:
            return ""
        if operator == "LITERAL":
            return chr(value)
        if operator == "RANGE":
            return chr(random.choice((*value, random.randint(*value))))
        if operator == "CATEGORY":
            return random.choice(_CATEGORIES.get(str(value).removeprefix("CATEGORY_"), _SPARE))
        if operator == "IN" and str(value[0][0]) != "NEGATE":
            return self.text([random.choice(value)])
        if operator in ("IN", "ANY", "NOT_LITERAL"):
            return random.choice(_SPARE[: 3 + int(self.generosity * len(_SPARE))])
        if operator == "BRANCH":
            return self.text(random.choice(value[1]))
        if operator == "SUBPATTERN":
            self.groups[value[0]] = self.text(value[3])
            return self.groups[value[0]]
        if operator == "ATOMIC_GROUP":
            return self.text(value)
        if operator == "GROUPREF":
            return self.groups.get(value, "")
        if operator.endswith("_REPEAT"):
            least, most, body = value
            extra = random.choice((1, 1, 2, 3, 7)) if random.random() < self.generosity else 0
            return "".join(self.text(body) for _ in range(min(least + extra, most, _LONGEST + 1)))
        return ""
