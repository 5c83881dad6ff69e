import json
import random
import subprocess
from pathlib import Path

import edgewise
from edgewise.choices import encode_choices
from edgewise.digests import digest, source_digest
from edgewise.runtimes.protocol import Input

WORKER = Path(edgewise.__file__).parent / "workers/node"

CANONICAL = [
    "[NaN, -0, 0, Infinity, -Infinity, 1e+21, -12345678901234567890123n, undefined, null, true]",
    r'["\ud800", "a\u2028\"\\\n", "é😀", "e\u0301", "\u{10ffff}"]',
    '[[1, , 3], [,], [1, ,], Object.assign(Array(100), { "7": 1 })]',
    '[{ a: {}, "b c": [], ["__proto__"]: 1, [Symbol.for("s")]: 2 }]',
    "[Object.create(null), Object.assign(Object.create(null), { a: 1 })]",
    "[new Map(), new Map([[{}, new Set([NaN])]])]",
    '[new Date(NaN), new Date("-000001-01-01T00:00:00.000Z")]',
    "[new Float32Array([0.5, -0]), new BigInt64Array([-1n]), Buffer.from([1, 255])]",
    '[Object(1), Object("a"), new RegExp("a.b", "g")]',
]


def evaluate(script, given):
    prelude = "const given = JSON.parse(require('fs').readFileSync(0));"
    printed = subprocess.check_output(
        ["node", "-e", f"{prelude} console.log(JSON.stringify({script}))"],
        cwd=WORKER,
        input=json.dumps(given).encode(),
    )
    return json.loads(printed)


def written(sources):
    """For each source of some arguments: how they are shown, and their source or its refusal."""
    return evaluate(
        """given.map((source) => {
          const { show, toSource, NoSource } = require("./literals");
          const args = eval(source);
          try {
            return [show(args), toSource(args).text];
          } catch (error) {
            return [show(args), error instanceof NoSource ? error.message : error.stack];
          }
        })""",
        sources,
    )


def test_special_values_are_written_as_they_would_be_typed():
    assert written(CANONICAL) == [[source, source] for source in CANONICAL]


def test_source_keeps_aliases():
    [(shown, source)] = written(["((a) => [a, { a }, [1]])([1])"])
    assert shown == "[[1], { a: [1] }, [1]]"
    assert source == "(() => { const shared1 = [1]; return [shared1, { a: shared1 }, [1]]; })()"


def test_what_has_no_source_is_shown_and_refused_with_the_reason():
    cases = {
        "[new (class Point { x = 1 })()]": ("[Point { x: 1 }]", "an instance of Point"),
        "[function half() {}]": ("[<function half>]", "a function"),
        "[Symbol('s')]": ('[Symbol("s")]', "a symbol"),
        "((a) => (a.push(a), [a]))([])": ("[[…]]", "contains itself"),
        "[{ get a() { throw 1 } }]": ("[{ a: <function get a> }]", "a function"),
        "[Object.defineProperty({}, 'a', { value: 1 })]": ("[{}]", "does not rebuild"),
        "[new (class Bad { toString() { throw 1 } })()]": (
            "[<an object that cannot be shown>]",
            "an instance of Bad",
        ),
    }
    for (shown, refusal), (wanted, reason) in zip(written([*cases]), cases.values(), strict=True):
        assert shown == wanted
        assert reason in refusal


def test_a_huge_input_is_cut_short():
    [(shown, refusal)] = written(["[Array(200000).fill('abc')]"])
    assert len(shown) == 2000
    assert "too long" in refusal


def test_choices_and_digests_are_those_of_the_core():
    rng = random.Random(0)
    texts = [
        "".join(rng.choices("a\0é\r\n\ufeff😀\ud800", k=length)) for length in range(0, 400, 3)
    ]
    texts += ["a" * length for length in (127, 128, 129, 256)] + ["\udc00\ud800"]
    numbers = [0, -1, 2**200, -(2**64), 0.0, -0.0, 5e-324, float("inf"), True, False]
    tokens = encode_choices([*texts, *numbers])
    found = evaluate(
        """((c, d) => ({
          tokens: given.map((token) => c.encodeChoice(c.decodeChoice(token))),
          digests: given.map(c.decodeChoice).filter((each) => typeof each === "string")
            .map((text) => [d.digest(text), d.sourceDigest(text)]),
          ids: [{ choices: given, shrinks: [3, 0] }, { choices: [], example: 0 }].map(d.inputId),
        }))(require("./choices.js"), require("./digests.js"))""",
        tokens,
    )
    assert found["tokens"] == list(tokens)
    assert found["digests"] == [[digest(text), source_digest(text)] for text in texts]
    assert found["ids"] == [Input(choices=tokens, shrinks=(3, 0)).id, Input(example=0).id]
