// Campaigns as test runs, whether the Testing view started them or the cursor did.
import * as vscode from "vscode";

import type { Connection } from "../connection";
import { reason } from "../messages";
import { toLocation } from "../positions";
import { type Outcome, type Problem, type Status, TEST, type TestResult } from "../protocol";
import { sumCoverage } from "./coverage";
import type { Named, Tree } from "./tree";

export class Runs {
  private readonly requested = new Set<vscode.TestItem>();
  private readonly shown = new WeakMap<vscode.TestItem, Outcome | null>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: Tree,
    private readonly connection: Connection,
  ) {}

  async run(request: vscode.TestRunRequest): Promise<TestResult[]> {
    const run = this.controller.createTestRun(request);
    const excluded = new Map(this.tree.properties(request.exclude ?? []));
    const chosen = [...this.tree.properties(request.include)].filter(([it]) => !excluded.has(it));
    for (const [item] of chosen) {
      run.enqueued(item);
    }
    const results: TestResult[] = [];
    for (const [item, subject] of chosen) {
      if (!run.token.isCancellationRequested) {
        results.push(...(await this.runOne(run, item, subject)));
      }
    }
    if (request.profile?.kind === vscode.TestRunProfileKind.Coverage) {
      for (const file of sumCoverage(results.flatMap((result) => result.coverage))) {
        run.addCoverage(file);
      }
    }
    run.end();
    return results;
  }

  follow(status: Status): void {
    const item = this.tree.find(status);
    if (!item) {
      return;
    }
    item.description = status.state === "new" ? undefined : status.text;
    item.busy = status.state === "running";
    const outcome = ["stale", "paused"].includes(status.state) ? null : status.outcome;
    const changed = outcome !== (this.shown.get(item) ?? null);
    this.shown.set(item, outcome);
    if (!changed || this.requested.has(item)) {
      return;
    }
    if (!outcome) {
      this.controller.invalidateTestResults(item);
      return;
    }
    // Without messages: the diagnostics on those lines say the same.
    const quietly = new vscode.TestRunRequest([item], undefined, undefined, false, true);
    const run = this.controller.createTestRun(quietly, "Edgewise", false);
    record(run, item, outcome, []);
    run.end();
  }

  private async runOne(
    run: vscode.TestRun,
    item: vscode.TestItem,
    subject: Named,
  ): Promise<TestResult[]> {
    run.started(item);
    this.requested.add(item);
    try {
      const result = await this.connection.request(TEST, subject, run.token);
      const messages = result.problems.map(toMessage);
      if (result.outcome === "errored" && !messages.length) {
        messages.push(new vscode.TestMessage(result.text));
      }
      run.appendOutput(`${result.property}: ${result.text}\r\n`, undefined, item);
      record(run, item, result.outcome, messages, result.seconds * 1000);
      this.shown.set(item, result.outcome);
      return [result];
    } catch (error) {
      const outcome = run.token.isCancellationRequested ? "skipped" : "errored";
      record(run, item, outcome, [new vscode.TestMessage(reason(error))]);
      return [];
    } finally {
      this.requested.delete(item);
    }
  }
}

function record(
  run: vscode.TestRun,
  item: vscode.TestItem,
  outcome: Outcome,
  messages: vscode.TestMessage[],
  milliseconds?: number,
): void {
  if (outcome === "skipped") {
    run.skipped(item);
  } else if (outcome === "passed") {
    run.passed(item, milliseconds);
  } else {
    run[outcome](item, messages, milliseconds);
  }
}

function toMessage({ message, location, frames }: Problem): vscode.TestMessage {
  const stackTrace = frames.toReversed().map((frame) => {
    const { uri, range } = toLocation(frame.location);
    return { label: frame.label, uri, position: range.start };
  });
  return Object.assign(new vscode.TestMessage(message), {
    location: toLocation(location),
    stackTrace,
  });
}
