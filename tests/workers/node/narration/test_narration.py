"""One execution told as its decisions, with the values that decided them."""

import pytest

from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Input, Narrate, Narration, Open
from support.node import write_node_project

FILES = {
    "cart.ts": """
        export class Cart {
          items = [3, 40];
          get loud(): boolean {
            this.items.length = 0;
            return true;
          }
        }
        export const isOdd = (n: number) => (n % 2 ? true : false);
        export function total(cart: Cart, note: string, at = 1): number {
          let sum = 0;
          for (const price of cart.items) sum += price;
          if (cart.items[at] > 10 && note.length) sum--;
          switch (note) {
            case "": return 0;
          }
          return cart.loud || sum ? sum : later;
          const later = 0;
        }
    """,
    "a.test.ts": """
        import { it } from "node:test";
        import fc from "fast-check";
        import { Cart, isOdd, total } from "./cart";
        it("adds", () => {
          const notes = fc.constant("é\\n").filter(() => isOdd(1));
          fc.assert(fc.property(notes, (note) => {
            fc.pre(isOdd(3));
            return total(new Cart(), note) === 42;
          }));
        });
    """,
}
TOLD = [
    ("at = 1", "defaulted", {}),
    ("cart.items", "entered", {"price": "3", "cart.items": "[3, 40]"}),
    ("cart.items", "entered", {"price": "40", "cart.items": "[3, 40]"}),
    ("cart.items", "left", {"cart.items": "[3, 40]"}),
    ("cart.items[at] > 10", "true", {"cart.items[at]": "40", "at": "1"}),
    ("note.length", "true", {"note.length": "2"}),
    ("note", "no match", {"note": '"é\\n"'}),
    ("cart.loud", "true", {}),
]


@pytest.fixture(scope="module")
def narrate(tmp_path_factory):
    project = write_node_project(tmp_path_factory.mktemp("narrated"), FILES)
    with launch(project) as runtime:
        worker = runtime.start("narrated", "a.test.ts::adds")
        opened = worker.open(Open(property="a.test.ts::adds", seed=0, patience=60), 120)
        assert opened.status == "ready", opened.message
        yield lambda most: worker.ask(Narrate(input=Input(), most_steps=most), Narration, 120)


def told(narration):
    return [(step.text, step.outcome, step.values) for step in narration.steps]


def test_the_checks_decisions_are_told_in_order_without_calling_a_getter(narrate):
    narration = narrate(100)
    assert told(narration) == TOLD
    assert (narration.steps[4].function, narration.steps[4].line) == ("total", 12)
    assert narration.left_out == 0
    assert "cart.ts" in narration.sources


def test_a_long_path_is_cut_in_the_middle(narrate):
    narration = narrate(4)
    assert told(narration) == TOLD[:2] + TOLD[-2:]
    assert narration.left_out == 4
