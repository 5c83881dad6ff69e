// Runs small modules rewritten, and as they are, and tells which edges they have and took.

const { inspect } = require("node:util");

const { answer, evaluate, given, probes, rewrite, watchAll } = require("./harness.cjs");

const COMPILERS = {
  none: (text) => text,
  esbuild: (text, path) =>
    require("esbuild").transformSync(text, {
      loader: path.endsWith("x") ? "tsx" : "ts",
      format: "cjs",
      keepNames: true,
      jsxFactory: "h",
      tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    }).code,
  tsc: (text, fileName) =>
    require("typescript").transpileModule(text, {
      fileName,
      compilerOptions: {
        module: "commonjs",
        target: "es2017",
        jsx: "react",
        jsxFactory: "h",
        experimentalDecorators: true,
      },
    }).outputText,
  node: (text) => require("node:module").stripTypeScriptTypes(text),
};

async function outcome(exported) {
  try {
    const { result } = exported();
    return inspect(await result, { depth: 9, breakLength: Infinity });
  } catch (error) {
    return `throws ${error?.name}${probes.isPreconditionError(error) ? " in a precondition" : ""}`;
  }
}

async function run({ source, suffix = ".js", compiler = "none", build = "probe" }, index) {
  const path = `case${index}${suffix}`;
  const load = (text) => evaluate(COMPILERS[compiler](text.replace(/^\uFEFF/, ""), path), path);
  const text = rewrite(source, path, build);
  const original = await outcome(() => load(source));
  probes.clear();
  const result = await outcome(() => load(text));
  const taken = probes.passed();
  probes.clear();
  watchAll(path);
  const watched = await outcome(() => load(text));
  const functions = probes.functionsIn(path);
  const unsupported = probes.unsupported[path];
  return { text, original, result, watched, taken, functions, unsupported };
}

(async () => {
  const results = [];
  for (const each of given) results.push(await run(each, results.length));
  answer(results);
})();
