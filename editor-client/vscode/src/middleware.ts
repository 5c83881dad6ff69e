// Where VS Code does more, or less, with the server's messages than the library would.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { debugWitness } from "./debugging";
import type { DebugPlan } from "./protocol";
import { showReport } from "./report";

const WAITS: Record<string, string | undefined> = {
  "edgewise.replay": "Replaying",
  "edgewise.shrink": "Shrinking",
  "edgewise.pin": "Pinning",
};

export const middleware: Middleware = {
  async executeCommand(command, args, next): Promise<unknown> {
    if (command === "edgewise.debug") {
      return debugWitness(async () => (await next(command, args)) as DebugPlan | null);
    }
    if (command === "edgewise.report") {
      const subject: unknown = args[0];
      const named = typeof subject === "string" ? { property: subject } : (subject ?? {});
      return showReport(
        (await next(command, [{ ...named, quiet: true }])) as { uri: string } | null,
      );
    }
    const title = WAITS[command];
    const execute = async (): Promise<unknown> => await next(command, args);
    const location = vscode.ProgressLocation.Window;
    return title ? vscode.window.withProgress({ location, title }, execute) : execute();
  },

  /** It would repeat the status bar item, right beside it. The end frees the library's record. */
  handleWorkDoneProgress(token, progress, next) {
    if (progress.kind === "end") {
      next(token, progress);
    }
  },
};
