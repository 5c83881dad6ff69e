// Describes values as cells, and evaluates formulas on variables. Both are given as source.

const vm = require("node:vm");

const { WORKER, answer, given } = require("../edges/harness.cjs");

const { describe } = require(`${WORKER}/observation/cells.js`);
const { formulaOf, read } = require(`${WORKER}/observation/formulas.js`);
const { MISSING } = require(`${WORKER}/observation/values.js`);
const narration = require(`${WORKER}/narration/values.js`);

let calls = 0;
// In another realm, as under jest.
const make = (source) => vm.runInNewContext(`(${source})`, { spy: () => void calls++ });

function holds([text, variables]) {
  const [formula, scope] = [formulaOf(text), make(variables)];
  const readings = formula.slots.map((slot) => [
    slot.name,
    read(slot, slot.old ? scope.old : scope),
  ]);
  return formula.evaluate(Object.fromEntries(readings.filter(([, value]) => value !== MISSING)));
}

answer({
  cells: given.values.map((source) => describe(make(source), new Set())),
  texts: given.values.map((source) => narration.describe(make(source))),
  outcomes: given.formulas.map(holds),
  calls,
});
