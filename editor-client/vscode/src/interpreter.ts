import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

/** The interpreter selected in the Python extension, if that is installed. */
export interface Interpreter {
  path(): string | null;
}

export async function followInterpreter(
  context: vscode.ExtensionContext,
  onChange: () => void,
): Promise<Interpreter> {
  if (!vscode.extensions.getExtension(PVSC_EXTENSION_ID)) {
    return { path: () => null };
  }
  const { environments } = await PythonExtension.api();
  context.subscriptions.push(environments.onDidChangeActiveEnvironmentPath(onChange));
  return {
    path: () => environments.getActiveEnvironmentPath(vscode.workspace.workspaceFolders?.[0]).path,
  };
}
