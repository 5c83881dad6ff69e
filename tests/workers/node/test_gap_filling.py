"""A stored witness's path through fast-check's shrinker holds values that were never stored."""

import subprocess

from edgewise.runtimes.node.programs import SOURCES

DRAWS = """
    const { Alphabet } = require("./generation/alphabets.js");
    const { Generator } = require("./generation/generator.js");
    const { Limit } = require("./generation/limits.js");

    const [generator, drawn] = [new Generator(0), []];
    const limits = [
      Object.assign(new Limit("string", 0, 10), { alphabet: new Alphabet([[0, 0xd7ff]]) }),
      new Limit("integer", -1000, 2 ** 31),
      new Limit("float", -1e9, 1e9),
      new Limit("bigint", 0n, 2n ** 90n),
      new Limit("integer", 0, 8e12, "time"),
    ];
    for (let place = -1; place > -3000; place--) {
      for (const limit of limits) {
        generator.stream.reseed(place);
        generator.restyle(true);
        drawn.push(String(generator.draw(limit, [])), generator.length(0, 10, 0));
      }
    }
    console.log(require("node:crypto").createHash("sha1").update(drawn.join()).digest("hex"));
"""


def test_gaps_are_filled_as_in_the_release_that_first_stored_such_witnesses():
    digest = subprocess.check_output(["node", "-e", DRAWS], cwd=SOURCES, text=True)
    assert digest.strip() == "44871ea64e61fc1afd946a8aac5ffee15401ca2a"
