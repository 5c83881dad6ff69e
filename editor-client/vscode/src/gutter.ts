// Marks the decisions that the property in focus has reached but taken only some ways.
import * as vscode from "vscode";

import type { Connection } from "./connection";
import { Decorations } from "./decorations";
import { toRange } from "./positions";

export function showGutterMarks(
  context: vscode.ExtensionContext,
  connection: Connection,
): vscode.Disposable {
  const marks = new Decorations(
    { gutterIconPath: context.asAbsolutePath("media/partial.svg"), gutterIconSize: "contain" },
    () => vscode.workspace.getConfiguration("edgewise").get("gutter", true),
  );
  return vscode.Disposable.from(
    marks,
    connection.onCoverage((file) => {
      const partial = file.decisions.filter(({ status }) => status === "partial");
      const starts = partial.map(({ range: { start } }) => ({
        range: toRange({ start, end: start }),
      }));
      marks.set(file.uri, starts);
    }),
    connection.onDidStartOrStop(() => {
      marks.clear();
    }),
    vscode.workspace.onDidChangeConfiguration(() => {
      marks.draw();
    }),
  );
}
