// Writes a replay's input, outcome and values at the ends of the lines that it passed.
import * as vscode from "vscode";

import type { Connection } from "./connection";
import { Decorations } from "./decorations";
import type { Note } from "./protocol";

const LINE_END = Number.MAX_SAFE_INTEGER;

export function showNarration(connection: Connection): vscode.Disposable {
  const values = new Decorations({
    after: {
      color: new vscode.ThemeColor("editor.inlineValuesForeground"),
      backgroundColor: new vscode.ThemeColor("editor.inlineValuesBackground"),
      margin: "0 0 0 2ch",
    },
  });

  function show(notes: Note[]): void {
    values.clear();
    for (const uri of new Set(notes.map((note) => note.uri))) {
      values.set(uri, notes.filter((note) => note.uri === uri).map(decoration));
    }
    void vscode.commands.executeCommand("setContext", "edgewise.replaying", notes.length > 0);
  }

  return vscode.Disposable.from(
    values,
    connection.onNarration(show),
    connection.onDidStartOrStop(() => {
      show([]);
    }),
  );
}

function decoration({ range: { end }, text, detail }: Note): vscode.DecorationOptions {
  return {
    range: new vscode.Range(end.line, LINE_END, end.line, LINE_END),
    renderOptions: { after: { contentText: `\u00a0${text}\u00a0` } },
    hoverMessage: new vscode.MarkdownString().appendText(detail),
  };
}
