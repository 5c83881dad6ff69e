// The branch coverage of one run in the Testing view: the sum over its properties.
import * as vscode from "vscode";

import { toRange, uriKey } from "../positions";
import type { Decision, FileCoverage } from "../protocol";

export class BranchCoverage extends vscode.FileCoverage {
  constructor(
    uri: vscode.Uri,
    readonly details: vscode.StatementCoverage[],
  ) {
    // The details must pose as statements, but counting them would inflate the percentage.
    const { branchCoverage } = vscode.FileCoverage.fromDetails(uri, details);
    super(uri, new vscode.TestCoverageCount(0, 0), branchCoverage);
  }
}

export function sumCoverage(files: FileCoverage[]): BranchCoverage[] {
  const sums = new Map<string, Map<string, vscode.StatementCoverage>>();
  for (const { uri, decisions } of files) {
    const statements = sums.get(uriKey(uri)) ?? new Map<string, vscode.StatementCoverage>();
    sums.set(uriKey(uri), statements);
    for (const decision of decisions.filter(({ status }) => status !== "unknown")) {
      const key = JSON.stringify([decision.range, decision.outcomes.map((each) => each.outcome)]);
      const statement = statements.get(key) ?? uncovered(decision);
      statements.set(key, statement);
      decision.outcomes.forEach(({ count }, index) => {
        statement.executed = Number(statement.executed) + count;
        statement.branches[index].executed = Number(statement.branches[index].executed) + count;
      });
    }
  }
  return [...sums].map(
    ([uri, statements]) => new BranchCoverage(vscode.Uri.parse(uri), [...statements.values()]),
  );
}

function uncovered({ range, outcomes }: Decision): vscode.StatementCoverage {
  const branches = outcomes.map(({ outcome }) => new vscode.BranchCoverage(0, undefined, outcome));
  return new vscode.StatementCoverage(0, toRange(range), branches);
}
