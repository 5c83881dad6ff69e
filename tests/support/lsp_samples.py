"""Small workspaces that several of the server's tests share, in both languages."""

from support.node import write_node_project

PROPERTY = "test_fees.py::test_fee"


def workspace(source, check="assert fee(n) >= 0", domain="st.integers(0, 10**9)", above=""):
    test = f"""\
import pytest
from hypothesis import assume, example, given, strategies as st

from fees import fee


{above}
@given({domain})
def test_fee(n):
    {check}
"""
    return {"fees.py": source, "test_fees.py": test}


FAILING = workspace("""\
def fee(n):
    if n > 1000:
        raise ValueError("too much")
    return n
""")

UNREACHABLE = workspace("""\
def fee(n):
    if n < 0:
        if n < -5:
            return 5
        return 1
    if n > 1000:
        return 1000
    return n
""")

ENDLESS = workspace("""\
import time


def fee(n):
    time.sleep(0.05)
    return n
""")
"""Too slow to reach a plateau while a test watches it."""


def typescript_workspace(
    source, check="assert.ok(fee(n) >= 0)", domain="fc.integer({ min: 0, max: 1e9 })", options=""
):
    test = f"""\
import assert from "node:assert";
import {{ test }} from "node:test";
import fc from "fast-check";

import {{ fee }} from "./fees.ts";

test("fee", () => {{
  fc.assert(
    fc.property({domain}, (n) => {{
      {check};
    }}),{options}
  );
}});
"""
    return {"fees.ts": source, "fees.test.ts": test}


def write_workspace(root, files):
    """With a real runner and fast-check, if it has TypeScript tests."""
    if any(name.endswith(".test.ts") for name in files):
        write_node_project(root, {})
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


class Python:
    source = "fees.py"
    test = "test_fees.py"
    property = PROPERTY
    check = "assert fee"
    """The start of the property's last line."""
    equals = "=="
    differs = "!="
    comment = "#"
    precondition = "assume"
    raises = 'raise ValueError("too much")'

    def function(self, *lines):
        """Each line is a statement, or a condition followed by the lines that it guards."""
        return "".join(f"{line}\n" for line in ["def fee(n):", *self._block(lines)])

    def _block(self, lines):
        for line in lines:
            if isinstance(line, str):
                yield f"    {line}"
            else:
                yield f"    if {line[0]}:"
                yield from (f"    {inner}" for inner in self._block(line[1:]))

    def choice(self, condition, then, otherwise):
        return f"{then} if {condition} else {otherwise}"

    def workspace(self, source, holds="fee(n) >= 0", example=None, most=10**9):
        above = "" if example is None else f"@example({example})"
        return workspace(source, f"assert {holds}", f"st.integers(0, {most})", above)

    def arguments(self, n):
        return f"n={n}"


class TypeScript:
    source = "fees.ts"
    test = "fees.test.ts"
    property = "fees.test.ts::fee"
    check = "assert.ok("
    equals = "==="
    differs = "!=="
    comment = "//"
    precondition = "fc.pre"
    raises = 'throw new Error("too much");'

    def function(self, *lines):
        header = "export function fee(n: number): number {"
        return "".join(f"{line}\n" for line in [header, *self._block(lines), "}"])

    def _block(self, lines):
        for line in lines:
            if isinstance(line, str):
                yield f"  {line.removesuffix(';')};"
            else:
                yield f"  if ({line[0]}) {{"
                yield from (f"  {inner}" for inner in self._block(line[1:]))
                yield "  }"

    def choice(self, condition, then, otherwise):
        return f"{condition} ? {then} : {otherwise}"

    def workspace(self, source, holds="fee(n) >= 0", example=None, most=10**9):
        options = "" if example is None else f"\n    {{ examples: [[{example}]] }},"
        domain = f"fc.integer({{ min: 0, max: {most} }})"
        return typescript_workspace(source, f"assert.ok({holds})", domain, options)

    def arguments(self, n):
        return f"[{n}]"


LANGUAGES = {"python": Python(), "typescript": TypeScript()}


def failing(language):
    """It fails from 1001 on, and nothing reaches `n < 0`."""
    lines = ("n < 0", "return 1"), ("n > 1000", language.raises), "return n"
    return language.workspace(language.function(*lines))


def unreachable(language):
    lines = ("n < 0", "return 1"), ("n > 1000", "return 1000"), "return n"
    return language.workspace(language.function(*lines))
