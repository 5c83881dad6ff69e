"use strict";
// Checks the laws of choice-driven generation on many arbitraries, and prints what broke them.
// Usage: node arbitraries.cjs WORKER_FOLDER NODE_MODULES EMPTY_FOLDER

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const [worker, modules, scratch] = process.argv.slice(2);
const load = (name) => require(path.join(worker, name));
load("adapter/leaves.js");
const { patch } = load("adapter/patching.js");
const { Draws, replaying } = load("adapter/draws.js");
const { shrink } = load("adapter/shrinking.js");
const { Generator } = load("generation/generator.js");
const { Corpus, Seed } = load("generation/corpus.js");
const { Mutator } = load("generation/mutation.js");
const { describeUse, show } = load("literals");
globalThis.__edgewise = load("hooks.js").hooks;

async function patchedFastCheck() {
  const copy = path.join(scratch, "fast-check");
  const filter = (file) => !file.endsWith(".d.ts");
  fs.cpSync(path.join(modules, "fast-check"), copy, { recursive: true, filter });
  fs.symlinkSync(modules, path.join(scratch, "node_modules"));
  for (const name of fs.readdirSync(path.join(copy, "lib"), { recursive: true })) {
    const file = path.join(copy, "lib", name);
    if (name.endsWith(".js")) fs.writeFileSync(file, patch(fs.readFileSync(file, "utf8")));
  }
  const loaded = await import(pathToFileURL(path.join(copy, "lib/fast-check.js")));
  return loaded.default?.integer ? loaded.default : loaded;
}

const depthOf = (value) =>
  typeof value === "object" && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
const within = (low, high) => (value) => low <= value && value <= high;

/** Each is an arbitrary, a test of its domain, and what some value must look like. */
function domains(fc) {
  class Even extends fc.Arbitrary {
    generate(random) {
      return new fc.Value(2 * random.nextInt(0, 50) + Math.floor(random.nextDouble()), undefined);
    }
    canShrinkWithoutContext() {
      return false;
    }
    shrink() {
      return [];
    }
  }
  const tree = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 4 }, fc.nat(), fc.tuple(tie("tree"), tie("tree"))),
  })).tree;
  const depthIdentifier = fc.createDepthIdentifier();
  const optional = fc.option(fc.nat(), { maxDepth: 2, depthIdentifier });
  const letter = fc.integer({ min: 97, max: 99 }).map((code) => String.fromCharCode(code));
  const single = (x) => Math.fround(x) === x;
  const unmaps = (arbitrary, some) => [
    arbitrary,
    (x) => arbitrary.canShrinkWithoutContext(x),
    some,
  ];
  const matching = (regex, some) => [fc.stringMatching(regex), (s) => regex.test(s), some];
  const cases = {
    integer: unmaps(fc.integer(), (n) => n === -(2 ** 31)),
    safe: unmaps(fc.maxSafeInteger(), (n) => n === 2 ** 32),
    bigint: unmaps(fc.bigInt(), (n) => n > 2n ** 200n),
    farBigint: unmaps(fc.bigInt({ min: 2n ** 70n, max: 2n ** 71n }), (n) => n === 2n ** 70n),
    double: unmaps(fc.double(), (x) => Object.is(x, -0)),
    open: unmaps(fc.double({ min: 0, max: 1, minExcluded: true, maxExcluded: true }), Number.isNaN),
    noNegativeZero: unmaps(fc.double({ min: 0, max: 5, noNaN: true }), (x) => x === 0),
    finite: [
      fc.double({ noDefaultInfinity: true, noNaN: true }),
      Number.isFinite,
      (x) => x > 1e308,
    ],
    fraction: unmaps(fc.double({ noInteger: true }), (x) => x === 0.5),
    float: [fc.float({ min: -1, max: 1, noNaN: true }), (x) => single(x) && x * x <= 1, (x) => x],
    boolean: unmaps(fc.boolean(), (b) => b),
    string: [fc.string(), (s) => /^[ -~]{0,10}$/.test(s), (s) => s.length === 10],
    binary: [
      fc.string({ unit: "binary", minLength: 2, maxLength: 3 }),
      (s) => /^\P{Cs}{2,3}$/u.test(s),
      (s) => s.length > 3,
    ],
    grapheme: unmaps(fc.string({ unit: "grapheme" }), (s) => s !== s.normalize()),
    letters: [fc.string({ unit: letter }), (s) => /^[a-c]{0,10}$/.test(s), (s) => /abc/.test(s)],
    words: [fc.string({ unit: fc.constantFrom("ab", "c") }), (s) => /^(ab|c)*$/.test(s), (s) => s],
    matching: matching(/^[^a-y]\d{2,4}(x|yz)?\.\w+$/, (s) => s.includes("yz.")),
    date: unmaps(fc.date(), (date) => date.getUTCFullYear() === 99),
    array: [fc.array(fc.nat(), { minLength: 2 }), (a) => within(2, 14)(a.length), (a) => a[13]],
    longArray: unmaps(
      fc.array(fc.boolean(), { maxLength: 999, size: "max" }),
      (a) => a.length === 256,
    ),
    longString: [
      fc.string({ maxLength: 1e5, size: "max" }),
      (s) => s.length <= 1e5,
      (s) => s.length >= 65534,
    ],
    fixed: [
      fc.array(fc.boolean(), { minLength: 3, maxLength: 3 }),
      (a) => a.length === 3,
      (a) => a,
    ],
    unique: unmaps(fc.uniqueArray(fc.nat(5), { minLength: 2 }), (a) => a.length === 6),
    bytes: unmaps(fc.uint8Array(), (a) => a.includes(255)),
    record: unmaps(fc.record({ a: fc.nat(), b: fc.string() }, { requiredKeys: ["a"] }), (r) => r.b),
    dictionary: unmaps(fc.dictionary(fc.string(), fc.nat()), (d) => Object.keys(d).length > 3),
    weights: [
      fc.oneof(...[0, 1, 500].map((weight) => ({ weight, arbitrary: fc.constant(weight) }))),
      (weight) => weight > 0,
      (weight) => weight === 1,
    ],
    filter: [fc.nat().filter((n) => n % 20 === 7), (n) => n % 20 === 7, (n) => n > 1e6],
    chain: [
      fc.nat(4).chain((n) => fc.tuple(fc.constant(n), fc.string({ minLength: n, maxLength: n }))),
      ([n, s]) => s.length === n,
      ([n]) => n === 4,
    ],
    clone: [fc.clone(fc.array(fc.nat().filter((n) => n % 2 === 0)), 3), allEqual, ([a]) => a[2]],
    tree: [tree, (t) => depthOf(t) <= 4, (t) => depthOf(t) === 4],
    // fast-check counts the items of a long array as lying deeper.
    depth: [
      fc.array(optional, { depthIdentifier }),
      (a) => a.length <= 4 || a.every((item) => item === null),
      (a) => a.length === 4 && a[3] !== null,
    ],
    anything: [fc.anything({ withMap: true, withDate: true }), () => true, (x) => depthOf(x) > 1],
    json: [fc.json(), (s) => JSON.parse(s) !== undefined, (s) => s.startsWith("[{")],
    url: [fc.webUrl(), (s) => /^https?:\/\/\S+$/.test(s), (s) => s.includes("%")],
    uuid: unmaps(fc.uuid(), (s) => s),
    subarray: unmaps(fc.shuffledSubarray([1, 2, 3]), (a) => String(a) === "3,2,1"),
    custom: [new Even(), (n) => n % 2 === 0 && n <= 100, (n) => n === 100],
  };
  fc.configureGlobal({ baseSize: "xsmall" });
  cases.globalSize = [fc.array(fc.string()), (a) => a.join().length <= 1, (a) => a[0]];
  fc.resetConfigureGlobal();
  return cases;
}

function allEqual(values) {
  return values.every((each) => show([each]) === show([values[0]]));
}

function checkDomain(fc, [arbitrary, isInDomain, isWanted]) {
  const property = fc.property(arbitrary, () => true);
  const generator = new Generator(1);
  const corpus = new Corpus(generator);
  const mutator = new Mutator(generator, corpus);
  let found = false;
  for (let run = 0; run < 200 || (!found && run < 20_000); run++) {
    generator.restyle();
    const draws = new Draws(run % 2 ? mutator.mutate(corpus.pick()) : [], generator);
    const [value] = draws.generate(property).value;
    assert.ok(isInDomain(value), `${show([value])} is outside the domain`);
    found ||= Boolean(isWanted(value));
    if (run >= 200) continue;
    corpus.add(new Seed(draws, [], 1, 1));
    const again = replaying(JSON.parse(JSON.stringify(draws.input())));
    assert.equal(show(again.generate(property).value), show([value]));
    assert.deepEqual(again.input(), draws.input());
  }
  assert.ok(found, "the wanted value never came");
}

/** Each is an arbitrary, what makes the check fail, and what the smallest failure is. */
function failures(fc) {
  class Add {
    constructor(amount) {
      this.amount = amount;
    }
    check = () => true;
    run = (model) => assert.ok((model.total += this.amount) % 100 !== 7 || model.total < 100);
    toString = () => `add(${this.amount})`;
  }
  const commands = fc.commands([fc.constantFrom(1, 7, 100).map((amount) => new Add(amount))]);
  const overflows = (all) => {
    try {
      return void fc.modelRun(() => ({ model: { total: 0 }, real: {} }), all);
    } catch {
      return true;
    }
  };
  class Box {
    #items;
    constructor(items) {
      this.#items = items;
    }
    take = () => this.#items.splice(0);
    toString = () => `box(${this.#items})`;
  }
  const letter = fc.integer({ min: 97, max: 122 }).map((code) => String.fromCharCode(code));
  const rows = fc.array(fc.record({ cells: fc.array(fc.nat()) }, { noNullPrototype: true }));
  const sized = (n) => fc.array(fc.nat(), { minLength: n, maxLength: n });
  return {
    integer: [fc.integer(), (n) => n >= 1000, /^\[1000\]$/],
    double: [fc.double(), (x) => x >= 3, /^\[3\]$/],
    string: [fc.string(), (s) => s.includes("~"), /^\["~"\]$/],
    letters: [fc.string({ unit: letter }), (s) => /[m-z]./.test(s), /^\["ma"\]$/],
    date: [fc.date(), (date) => date.setTime(0) === 0, /1970-01-01T00:00:00.000Z/],
    mapped: [fc.nat().map((n) => `#${n}`), (s) => s.length > 3, /^\["#100"\]$/],
    chain: [fc.nat(9).chain(sized), (a) => a[1] >= 5, /^\[\[0, 5\]\]$/],
    emptied: [
      rows,
      (all) => all.splice(0).some((row) => row.cells.splice(0).some((n) => n >= 9)),
      /^\[\[\{ cells: \[9\] \}\]\]$/,
    ],
    frozen: [
      fc.array(fc.array(fc.nat())),
      (all) => all.some((a) => Object.freeze(a.reverse())[1] >= 9),
      /^\[\[\[9, 0\]\]\]$/,
    ],
    hidden: [fc.array(fc.nat()).map((a) => new Box(a)), (b) => b.take()[0] >= 9, /^\[box\(9\)\]$/],
    commands: [commands, overflows, /^\[\[add\((7|100)\), add\((7|100)\)\]\]$/],
    gen: [fc.gen(), (g) => g(fc.nat) >= 10 && g(fc.string).includes("~"), /^ia,s7e$/],
    func: [fc.func(fc.nat()), (f) => f(1) >= 10, /function/],
    context: [fc.context(), (context) => (context.log("x"), context.size() === 1), /logs/],
  };
}

function finish(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value());
  return step.value;
}

function checkShrinking(fc, [arbitrary, fails, smallest]) {
  const property = fc.property(arbitrary, () => true);
  function* keeps(supply) {
    const failed = yield () => fails(supply.generate(property).value[0]);
    return Boolean(failed);
  }
  const generator = new Generator(2);
  for (let found = 0, run = 0; found < 3; run++) {
    assert.ok(run < 20_000, "it never failed");
    generator.restyle();
    const draws = new Draws([], generator);
    if (!finish(keeps(draws))) continue;
    found++;
    const { input, finished } = finish(shrink({ property }, draws.input(), keeps, () => true));
    const again = replaying(input);
    assert.ok(finished && finish(keeps(again)));
    const isLate = again.eager < again.values.length;
    assert.match(
      isLate ? `${input.choices}` : show(replaying(input).generate(property).value),
      smallest,
    );
  }
}

function others(fc) {
  const draw = (arbitrary, draws = new Draws([], new Generator(3))) =>
    draws.generate(fc.property(arbitrary, () => true)).value[0];
  return {
    "a filter that nothing satisfies overruns"() {
      const draws = new Draws([], new Generator(3));
      assert.throws(() =>
        draw(
          fc.nat().filter(() => false),
          draws,
        ),
      );
      assert.ok(draws.overrun);
    },
    "a filter that gives no boolean throws"() {
      const draws = new Draws([], new Generator(3));
      assert.throws(
        () =>
          draw(
            fc.nat().filter((n) => n + 1),
            draws,
          ),
        /true or false/,
      );
      assert.ok(!draws.overrun);
    },
    "a filter that throws does so again in a replay"() {
      const arbitrary = fc.nat(9).filter((n) => n === 4 && assert.fail("four"));
      const draws = new Draws([], new Generator(3));
      assert.throws(() => draw(arbitrary, draws), /four/);
      assert.deepEqual(draws.input().choices, ["i4"]);
    },
    async "a scheduler's order is chosen and replayed"() {
      const generator = new Generator(4);
      const order = async (draws) => {
        const [scheduler, seen] = [draw(fc.scheduler(), draws), []];
        for (const n of [1, 2, 3]) scheduler.schedule(Promise.resolve()).then(() => seen.push(n));
        await (scheduler.waitIdle ? scheduler.waitIdle() : scheduler.waitAll());
        return seen.join("");
      };
      const orders = new Set();
      for (let run = 0; run < 60; run++) {
        const draws = new Draws([], generator);
        const first = await order(draws);
        assert.equal(await order(replaying(draws.input())), first);
        orders.add(first);
      }
      assert.equal(orders.size, 6);
    },
    "stateful arguments tell what the check did with them"() {
      const draws = replaying({ choices: ["b1", "i2a", "b0", "i0", "i5", "i7"] });
      const property = fc.property(fc.func(fc.nat()), fc.nat(), fc.gen(), fc.context(), () => true);
      const [f, , g, context] = draws.generate(property).value;
      context.log(`${f("x")} and ${g(fc.nat)}`);
      const [calls, ...rest] = describeUse(draws.arguments);
      assert.match(calls, /^Argument 1 after the check: .*\["x"\] => 42/s);
      assert.deepEqual(rest, [
        "Argument 3 after the check: [7]",
        'Argument 4 after the check: {"logs":["42 and 7"]}',
      ]);
    },
    "what a check does to a constant is undone in place"() {
      const shared = { list: [1], map: new Map([[1, 2]]), date: new Date(5) };
      const [arbitrary, before] = [fc.constant(shared), show([shared])];
      draw(arbitrary).list.push(shared.map.clear(), shared.date.setTime(6), delete shared.map);
      assert.equal(draw(arbitrary), shared);
      assert.equal(show([shared]), before);
    },
    async "fast-check's own sampling is unchanged"() {
      const arbitrary = fc.array(fc.oneof(fc.string(), fc.double(), fc.date(), fc.boolean()));
      const sample = async (seed) => show(await fc.sample(arbitrary, { seed, numRuns: 5 }));
      assert.equal(await sample(1), await sample(1));
      assert.notEqual(await sample(1), await sample(2));
    },
  };
}

async function main() {
  const fc = await patchedFastCheck();
  const results = {};
  const attempt = async (name, check) => {
    results[name] = await Promise.resolve()
      .then(check)
      .then(
        () => "",
        (error) => String(error.stack).slice(0, 700),
      );
  };
  for (const [name, each] of Object.entries(domains(fc))) {
    await attempt(`generates ${name}`, () => checkDomain(fc, each));
  }
  for (const [name, each] of Object.entries(failures(fc))) {
    await attempt(`shrinks ${name}`, () => checkShrinking(fc, each));
  }
  for (const [name, check] of Object.entries(others(fc))) await attempt(name, check);
  console.log(JSON.stringify(results));
}

main();
