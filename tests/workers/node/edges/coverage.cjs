// Comparing the counts of edges with V8's block coverage, which is what c8 reports.

const { Session } = require("node:inspector");

const { WORKER, parse, probes } = require("./harness.cjs");

const { bare, walk } = require(`${WORKER}/syntax/walk.js`);

/** V8's ranges for the scripts that `work` compiles and runs, by file name. */
function underV8Coverage(work) {
  const session = new Session();
  let scripts;
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  work();
  session.post("Profiler.takePreciseCoverage", (_, { result }) => (scripts = result));
  session.disconnect();
  return new Map(
    scripts.map(({ url, functions }) => [
      url.replace("file://", ""),
      functions.flatMap((each) => each.ranges),
    ]),
  );
}

/** Each place that is reached by exactly one edge, with the tested node and that outcome. */
function armsOf(node) {
  if (node.type === "IfStatement" || node.type === "ConditionalExpression") {
    return [
      [node.consequent, node.test, "true"],
      [node.alternate, node.test, "false"],
    ];
  }
  if (node.type === "LogicalExpression") {
    return [
      [node.right, node.left, { "&&": "true", "||": "false", "??": "nullish" }[node.operator]],
    ];
  }
  if (/^(?:While|For)Statement/.test(node.type)) return [[node.body, node.test, "true"]];
  if (/^For(?:In|Of)/.test(node.type)) return [[node.body, node.right, "entered"]];
  return node.type === "CatchClause" ? [[node.body, node.param, "caught"]] : [];
}

/** For the hits so far in one file: how many edges could be compared, and those that differ. */
function compare(text, path, ranges) {
  const { tree, positions } = parse(text, path);
  const key = (span, outcome) =>
    [span.line, span.column, span.end_line, span.end_column, outcome].join();
  const edges = probes.functionsIn(path).flatMap(({ site }) => site.edges);
  const byPlace = new Map(edges.map((edge) => [key(edge, edge.outcome), edge]));
  const found = { compared: 0, taken: 0, differing: [] };
  walk(tree, (node) => {
    for (const [arm, tested, outcome] of armsOf(node)) {
      const edge = arm && tested && byPlace.get(key(positions.span(bare(tested)), outcome));
      // A function's own range counts its calls, not its creation.
      if (!edge || /Function|Class/.test(arm.type)) continue;
      const { start } = arm;
      const range = ranges
        .filter((each) => each.startOffset <= start && start < each.endOffset)
        .sort((a, b) => b.endOffset - b.startOffset - (a.endOffset - a.startOffset))
        .at(-1);
      const count = probes.hits.counts[probes.slotOf(edge.id)];
      found.compared++;
      found.taken += count > 0;
      if (count !== range.count) {
        found.differing.push(
          `${path}:${edge.line} ${edge.text} ${outcome}: ${count}, V8 ${range.count}`,
        );
      }
    }
  });
  return found;
}

module.exports = { compare, underV8Coverage };
