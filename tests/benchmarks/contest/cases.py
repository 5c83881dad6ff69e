"""The benchmark's cases: a folder with one property, and a `case.json` that describes it."""

import json
from dataclasses import dataclass
from pathlib import Path

import harness

from edgewise.digests import digest

FIXTURES = harness.CHECKOUT / "fixtures" / "benchmark"
CORPUS = harness.CHECKOUT.parent / "shared" / "corpus"
TEST_FILES = {"python": "test_case.py", "typescript": "case.test.ts"}


@dataclass(frozen=True)
class Case:
    folder: Path
    group: str
    """The cases that it is reported with."""
    language: str
    kind: str
    requires: list[str]
    targets: list[str]
    """The import names of the code under test."""
    fixed_in: str | None = None
    witness: str | None = None
    files: list[str] | None = None
    """Those of a library that are mutated."""

    @classmethod
    def load(cls, folder, group):
        described = json.loads((folder / "case.json").read_text())
        known = {key: value for key, value in described.items() if key in cls.__annotations__}
        return cls(folder, described.get("half", group), **known)

    @property
    def name(self):
        return self.folder.name

    @property
    def sources(self):
        return sorted(path for path in self.folder.iterdir() if path.suffix in (".py", ".ts"))

    @property
    def digest(self):
        return digest(*self.requires, *self.targets, *(path.read_text() for path in self.sources))


def _cases(folder, group):
    return [Case.load(path.parent, group) for path in sorted(folder.glob("*/case.json"))]


def collected(language, corpus):
    """The cases of a corpus kept elsewhere, if it is there, and this repository's bugs."""
    return [
        *_cases(corpus / language / "cases", "corpus"),
        *_cases(FIXTURES / language / "cases", "repository"),
    ]


def libraries(language):
    return _cases(FIXTURES / language / "libraries", group=None)
