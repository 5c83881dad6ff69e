// Runs real libraries on generated inputs, as they are under V8's coverage, and rewritten.

const fs = require("node:fs");
const { inspect } = require("node:util");

const fc = require("fast-check");

const { compare, underV8Coverage } = require("./coverage.cjs");
const { answer, given, loadPackage, probes, rewrite, watchAll } = require("./harness.cjs");

const soup = (...tokens) =>
  fc.array(fc.constantFrom(...tokens), { maxLength: 12, size: "max" }).map((all) => all.join(""));
const version = soup("1", "2", "0", ".", ".", "-rc", "+b", "1.2.3", "v");
const decimal = fc.double({ min: -1e6, max: 1e6 });

const USES = {
  semver: [
    fc.tuple(version, soup("^", "~", ">=", "<", " ", "||", " - ", "1", "2.x", "1.2.3", "*")),
    (semver, [v, range]) => [
      semver.coerce(v)?.inc("prerelease").version,
      semver.satisfies(v, range),
      semver.validRange(range) && [semver.minVersion(range), semver.subset(range, ">=1")],
    ],
  ],
  "js-yaml": [
    fc.tuple(
      fc.jsonValue(),
      soup("a", ": ", "- ", "\n", "  ", "[", "]", "'", "&x ", "*x", "|", "1"),
    ),
    (yaml, [value, text]) => [yaml.load(yaml.dump(value)), yaml.load(text)],
  ],
  "decimal.js": [
    fc.tuple(decimal, decimal),
    (Decimal, [a, b]) =>
      ["plus", "times", "div", "mod", "pow"].map((name) => String(new Decimal(a)[name](b))),
  ],
  acorn: [
    soup(
      "a",
      "1",
      "+",
      "(",
      ")",
      "=>",
      "{",
      "}",
      ";",
      "let ",
      "`",
      "/",
      "?.",
      "[",
      "]",
      ",",
      "if(a)",
    ),
    (acorn, text) => acorn.parse(text, { ecmaVersion: "latest" }),
  ],
  zod: [
    fc.jsonValue(),
    ({ z }, value) => {
      const leaf = z.union([z.string().min(2), z.number().int(), z.null()]);
      const schema = z.union([leaf, z.array(leaf), z.record(z.string(), leaf.optional())]);
      const { data, error } = schema.safeParse(value);
      return JSON.stringify([data, error?.issues]);
    },
  ],
};

function exercise(name, change, loaded = () => {}) {
  const [inputs, use] = USES[name];
  const library = loadPackage(name, change);
  loaded();
  return fc.sample(inputs, { seed: 1, numRuns: given.runs }).map((input) => {
    try {
      return inspect(use(library, input), { depth: 9 });
    } catch (error) {
      return `throws ${error.message}`;
    }
  });
}

const report = {};
for (const name of given.names) {
  let expected;
  const ranges = underV8Coverage(() => (expected = exercise(name, (text) => text)));
  const files = [];
  probes.clear();
  const probed = (text, file) => (files.push(file), rewrite(text, file));
  const results = exercise(name, probed, () => files.forEach(watchAll));
  const counts = files.map((file) =>
    compare(fs.readFileSync(file, "utf8"), file, ranges.get(file)),
  );
  report[name] = {
    changed: results.filter((result, index) => result !== expected[index]),
    distinct: new Set(results).size,
    unsupported: files.filter((file) => probes.unsupported[file]),
    taken: counts.reduce((sum, each) => sum + each.taken, 0),
    differing: counts.flatMap((each) => each.differing),
  };
}
answer(report);
