// Runs one witness under VS Code's debugger, with a breakpoint that lasts as long as the session.
import * as vscode from "vscode";

import { warn } from "./messages";
import type { DebugPlan } from "./protocol";

const PYTHON_DEBUGGER = "ms-python.debugpy";

export async function debugWitness(makePlan: () => Promise<DebugPlan | null>): Promise<void> {
  // The debugger runs the files on disk, and saving may reformat them: the plan comes after.
  await vscode.workspace.saveAll();
  const plan = await makePlan();
  if (plan?.configuration.type === "debugpy" && !vscode.extensions.getExtension(PYTHON_DEBUGGER)) {
    warn(`Install the Python Debugger extension (${PYTHON_DEBUGGER}) to debug Python.`);
  } else if (plan) {
    await start(plan);
  }
}

async function start({ configuration, stop }: DebugPlan): Promise<void> {
  const uri = vscode.Uri.parse(stop.uri);
  const location = new vscode.Location(uri, new vscode.Position(stop.line, 0));
  const breakpoint = new vscode.SourceBreakpoint(location, true, configuration.whileChecking);
  const ended = vscode.debug.onDidTerminateDebugSession((session) => {
    if (!session.parentSession && session.configuration.name === configuration.name) {
      cleanUp();
    }
  });

  function cleanUp(): void {
    ended.dispose();
    vscode.debug.removeBreakpoints([breakpoint]);
  }

  vscode.debug.addBreakpoints([breakpoint]);
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  if (!(await vscode.debug.startDebugging(folder, configuration))) {
    cleanUp();
  }
}
