import * as vscode from "vscode";

/** An error's message, which may quote the user's data, with no link left for VS Code to follow. */
export function reason(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replaceAll("](", "] (");
}

export function warn(error: unknown): void {
  void vscode.window.showWarningMessage(`Edgewise: ${reason(error)}`);
}
