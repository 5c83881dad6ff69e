"""One small project in each language, with a bug, an edge out of reach and a hypothesis."""

import sys
from dataclasses import dataclass

from support.node import write_node_project
from support.projects import write_project

PATIENCE = 240
"""Seconds to wait for anything, enough for a machine under heavy load."""

OPTIONS = {"python": sys.executable, "maxExecutions": 20_000, "budget": PATIENCE}


@dataclass(frozen=True)
class Sample:
    source: str
    test: str
    files: dict[str, str]
    title: str
    assertion: str
    throw: str
    fix: str
    witness: str
    pinned: str
    unreached: str = "price < 0"
    failing: str = "price > 1000"
    hypothesis: str = "result <= price"

    def write(self, root):
        if self.source.endswith(".py"):
            return write_project(root, self.files)
        return write_node_project(root, self.files, runner="vitest")

    def line(self, name, text):
        lines = self.files[name].splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)

    def is_unchanged(self, root):
        return all((root / name).read_text("utf-8") == text for name, text in self.files.items())


PYTHON = Sample(
    source="prices.py",
    test="test_prices.py",
    files={
        "prices.py": """\
def discount(price):
    if price < 0:
        return 0
    if price > 1000:
        raise ValueError("too much")
    if price < 100:
        return price
    return price // 3
""",
        "test_prices.py": """\
from hypothesis import given, strategies as st

from prices import discount


@given(st.integers(0, 1500))
def test_discount(price):
    assert discount(price) >= 0
""",
    },
    title="test_discount",
    assertion="assert discount",
    throw="raise ValueError",
    fix="return 333",
    witness="price=1001",
    pinned="@example(price=1001)",
)

TYPESCRIPT = Sample(
    source="prices.ts",
    test="prices.test.ts",
    files={
        "prices.ts": """\
export function discount(price: number): number {
  if (price < 0) {
    return 0;
  }
  if (price > 1000) {
    throw new RangeError("too much");
  }
  if (price < 100) {
    return price;
  }
  return Math.floor(price / 3);
}
""",
        "prices.test.ts": """\
import fc from "fast-check";
import { expect, test } from "vitest";

import { discount } from "./prices";

test("never negative", () => {
  fc.assert(
    fc.property(fc.nat(1500), (price) => {
      expect(discount(price)).toBeGreaterThanOrEqual(0);
    }),
  );
});
""",
    },
    title="never negative",
    assertion="expect(discount",
    throw="throw new RangeError",
    fix="return 333;",
    witness="[1001]",
    pinned="examples: [[1001]]",
)

SAMPLES = {"python": PYTHON, "typescript": TYPESCRIPT}

ENDLESS = {
    "test_slow.py": """\
import time
from hypothesis import given, strategies as st


@given(st.integers())
def test_slow(n):
    time.sleep(0.2)
"""
}
"""It is still being explored whenever a test comes to stop it."""
