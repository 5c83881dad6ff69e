// Writes random functions whose every step is logged, and runs each as it is and rewritten.

const { compare, underV8Coverage } = require("./coverage.cjs");
const {
  answer,
  evaluate,
  given,
  probes,
  rewrite,
  seededRandom,
  watchAll,
} = require("./harness.cjs");

const PRELUDE = `
function log(tag, value) { exports.log.push([tag, value?.tag ?? String(value)].join()); return value }
const thing = (tag) => ({ tag, get p() { return log("get", this.q) }, set p(v) { this.q = v },
  m(v) { return log("call " + this.tag, v) } })
`;
const VALUES = [0, 1, 2, "", null, undefined, NaN, "thing"];

class Writer {
  serial = 0;

  constructor(seed) {
    this.random = seededRandom(seed);
  }

  pick(...options) {
    const option = options[this.random(options.length)];
    return typeof option === "function" ? option() : option;
  }

  expression(depth) {
    const variable = this.pick("a", "b", "c");
    if (depth <= 0) return this.pick(variable, variable, `log(${this.serial++}, ${variable})`, "1");
    const inner = () => this.expression(depth - 1 - this.random(2));
    const links = () =>
      this.pick("?.p", "?.[a]", "?.m?.()", "?.n?.(a)", () => `?.m?.(${inner()})`, "?.m?.(...[b])");
    const logical = () => this.pick("&&", "||", "??");
    return this.pick(
      () => `(${inner()} ${logical()} ${inner()})`,
      () => `(${inner()}${this.pick("&&", "||")}${inner()}&&${inner()})`,
      () => `(${inner()} ? ${inner()} : ${inner()})`,
      () => `!${inner()}`,
      () => `(${inner()}, ${inner()})`,
      () => `(${inner()} === ${inner()})`,
      () => `${variable}${links()}${links()}${this.pick("", links, ".tag")}`,
      () => `(delete ${variable}${links()}?.q)`,
      () => `(${this.pick(variable, "o.p", "o[log(0, 'q')]")} ${logical()}= ${inner()})`,
      () => `((x = ${inner()}, { y = ${inner()} } = {}) => x ${logical()} y)(${inner()})`,
      () => `([${variable} = ${inner()}] = [${inner()}])[0]`,
    );
  }

  /** `jumps` are the statements that may leave from here. */
  statement(depth, jumps) {
    const value = () => this.expression(2);
    const id = this.serial++;
    if (depth <= 0) {
      const end = this.pick(";", "\n");
      const plain = () => `${this.pick("a", "b", "c")} = ${value()}`;
      return (
        this.pick(
          plain,
          plain,
          plain,
          "a ||= b",
          "b?.m?.(c)",
          ...jumps,
          () => `return ${value()}`,
          "throw a",
        ) + end
      );
    }
    const inner = (...more) => this.statement(depth - 1 - this.random(2), [...jumps, ...more]);
    const body = () => inner("break", "continue", `break l${id}`, `continue l${id}`);
    const arm = (test) =>
      `${test}:${this.pick(
        "",
        () => inner("break"),
        () => `${inner()}break;`,
      )}`;
    return this.pick(
      () => `if (${value()}) ${inner()}`,
      () => `if (${value()}) {${inner()}} else ${inner()}`,
      () => `{${inner()}let { q: z${id} = ${value()} } = o\nlog(${id}, z${id})\n${inner()}}`,
      () =>
        `l${id}: for (const [v = ${value()}] of [[a], [b]].slice(${value()} ? 0 : 2)) ${body()}`,
      () => `l${id}: for (let i = 0; i < 2 && ${value()}; i++) ${body()}`,
      () => `{let n = 0; l${id}: do ${body()} while (n++ < 2 && ${value()})}`,
      () => `l${id}: {${inner(`break l${id}`)}${inner()}}`,
      () =>
        `switch (${value()}) {${["case 0", this.pick("default", "case null"), "case b"].map(arm).join("")}}`,
      () => `try {${inner()}} catch (e) {${inner()}}`,
      () => `try {${inner()}} finally {${inner()}}`,
    );
  }

  program() {
    const body = [3, 3, 2].map((depth) => this.statement(depth, [])).join("");
    return `${PRELUDE}exports.thing = thing
exports.f = function (a, b, c) {const o = thing("o");${body}}`;
  }
}

function exercise(module, seed, afterEach = () => {}) {
  const random = seededRandom(seed);
  const value = () => VALUES[random(VALUES.length)];
  return Array.from({ length: 24 }, () => {
    const args = [value(), value(), value()].map((v, at) => (v === "thing" ? module.thing(at) : v));
    module.log = [];
    try {
      module.log.push(`returns ${module.f(...args)}`);
    } catch (error) {
      module.log.push(`throws ${error?.name ?? error}`);
    }
    afterEach();
    return module.log;
  });
}

/** An edge was taken, although nothing that is said to lead to it was. */
function orphans(path) {
  const passed = new Set(probes.passed());
  const edges = probes.functionsIn(path).flatMap(({ site }) => site.edges);
  // A parameter's default is computed before its function's entry is passed, and may throw.
  const inBodies = edges.filter(
    (edge) => !/^[xy{]/.test(edge.text) || edge.outcome !== "defaulted",
  );
  return inBodies.filter(
    (edge) => passed.has(edge.id) && !edge.parents.some((id) => passed.has(id)),
  );
}

const report = { taken: 0, faults: [] };
const programs = Array.from({ length: given.programs }, (_, seed) =>
  new Writer(seed + 1).program(),
);
let expected;
const ranges = underV8Coverage(() => {
  expected = programs.map((text, seed) => exercise(evaluate(text, `/p${seed}.js`), seed));
});
programs.forEach((text, seed) => {
  const fault = (what) => report.faults.push({ what, text });
  for (const build of ["probe", "narrated", "trace"]) {
    const path = `/${build}${seed}.js`;
    const module = evaluate(rewrite(text, path, build), path);
    if (seed % 2) watchAll(path);
    probes.clear();
    const logs = exercise(module, seed);
    if (JSON.stringify(logs) !== JSON.stringify(expected[seed]))
      fault(`${build} behaves otherwise`);
    const { taken, differing } = compare(text, path, ranges.get(`/p${seed}.js`));
    report.taken += taken;
    differing.forEach(fault);
    orphans(path).forEach((edge) => fault(`no way to ${edge.text} ${edge.outcome}`));
  }
});
answer(report);
