"""Seeded programs that use every kind of decision, on values that log what is asked of them."""

import contextlib
import itertools
import random
import sys
import textwrap


class World:
    """What a program calls. One seed gives one sequence of answers."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.log = []
        self.fuel = 300
        self.serials = itertools.count()

    def names(self):
        return {
            "v": self.value,
            "n": self.number,
            "xs": lambda: range(self.number()),
            "out": lambda value: self.log.append(("out", repr(value))),
            "suppress": lambda: contextlib.suppress(KeyError),
        }

    def number(self):
        self.fuel -= 1
        if self.fuel < 0:
            raise TimeoutError
        return self.random.randrange(3)

    def value(self, site):
        value = Value(self.log, site, next(self.serials), self.number() > 0)
        self.log.append(("made", site, value.truth))
        return value


class Value:
    def __init__(self, log, site, serial, truth):
        self.log, self.site, self.serial, self.truth = log, site, serial, truth

    def __bool__(self):
        self.log.append(("asked", self.serial))
        return self.truth

    def __repr__(self):
        return f"<{self.serial}>"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.sites = itertools.count()

    def program(self):
        return "def f():\n" + self.block(3, in_loop=False) + "    yield\n"

    def expression(self, depth=3):
        if depth == 0 or self.random.random() < 0.25:
            if self.random.random() < 0.1:
                return self.random.choice(["0", "1", "None", "'s'"])
            return f"v({next(self.sites)})"
        forms = ["(@ and @)", "(@ or @)", "(@ and @ and @)", "(@ or @ or @)", "(not @)"] * 2
        forms += ["(@ if @ else @)", "[@ for _ in xs() if @]", "(lambda: @)()", "(w := @)"]
        first, *rest = self.random.choice(forms).split("@")
        return first + "".join(self.expression(depth - 1) + part for part in rest)

    def block(self, depth, in_loop):
        lines = [self.statement(depth, in_loop) for _ in range(self.random.randint(1, 3))]
        return textwrap.indent("".join(lines), "    ")

    def statement(self, depth, in_loop):
        """In a form, `@` is an expression, `B` a block and `L` a loop's body."""
        forms = ["out(@)\n"] * 4 + ["yield @\n", "assert @\n", "return @\n", "raise KeyError\n"]
        forms += ["assert all(@ for _ in xs())\n"]
        if in_loop:
            forms += ["break\n", "continue\n"]
        if depth:
            forms += ["if @:\nB", "if @:\nBelse:\nB", "if @:\nBelif @:\nB"] * 2
            forms += ["while n() and @:\nL", "while n():\nLelse:\nB", "for _ in xs():\nL"]
            forms += [
                "for _ in xs():\nLelse:\nB",
                "with suppress():\nB",
                "try:\nBfinally:\n  n()\n",
            ]
            forms += ["try:\nBexcept KeyError:\nB", "try:\nBexcept AssertionError:\nBelse:\nB"]
            forms += ["match n():\n  case 0:\nB  case 1 if @:\nB"]
            forms += ["match n():\n  case 0 | 1 if @:\nB  case _:\nB"]
        parts = {
            "@": self.expression,
            "B": lambda: self.block(depth - 1, in_loop),
            "L": lambda: self.block(depth - 1, in_loop=True),
        }
        return "".join(parts[c]() if c in parts else c for c in self.random.choice(forms))


def outcome(function):
    """What a generated function yields, and how and where it ends."""
    generator, seen = function(), []
    try:
        while True:
            seen.append(repr(next(generator)))
    except StopIteration as stop:
        return seen, repr(stop.value)
    except (KeyError, AssertionError, TimeoutError) as error:
        return seen, type(error), sys.exc_info()[2].tb_next.tb_lineno
