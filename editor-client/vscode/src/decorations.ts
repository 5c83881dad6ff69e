// One kind of decoration, kept on its files in whichever editors show them.
import * as vscode from "vscode";

import { uriKey } from "./positions";

export class Decorations {
  private readonly type: vscode.TextEditorDecorationType;
  private readonly files = new Map<string, vscode.DecorationOptions[]>();
  private readonly listeners = [
    vscode.window.onDidChangeVisibleTextEditors(() => {
      this.draw();
    }),
    // VS Code moves what is drawn along with an edit, but the ranges kept here would be wrong.
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) {
        this.edited.add(document.uri.toString());
      }
    }),
  ];
  private readonly edited = new Set<string>();

  constructor(
    style: vscode.DecorationRenderOptions,
    private readonly isShown = () => true,
  ) {
    this.type = vscode.window.createTextEditorDecorationType(style);
  }

  set(uri: string, decorations: vscode.DecorationOptions[]): void {
    this.files.set(uriKey(uri), decorations);
    this.edited.delete(uriKey(uri));
    this.draw();
  }

  clear(): void {
    this.files.clear();
    this.edited.clear();
    this.draw();
  }

  draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const key = editor.document.uri.toString();
      const shown = this.isShown() && !this.edited.has(key) ? this.files.get(key) : undefined;
      editor.setDecorations(this.type, shown ?? []);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.type, ...this.listeners).dispose();
  }
}
