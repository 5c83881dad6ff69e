// One kind of decoration, kept on its files in whichever editors show them.
import * as vscode from "vscode";

import { uriKey } from "./positions";

export class Decorations {
  private readonly type: vscode.TextEditorDecorationType;
  private readonly files = new Map<string, vscode.DecorationOptions[]>();
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors(() => {
    this.draw();
  });

  constructor(
    style: vscode.DecorationRenderOptions,
    private readonly isShown = () => true,
  ) {
    this.type = vscode.window.createTextEditorDecorationType(style);
  }

  set(uri: string, decorations: vscode.DecorationOptions[]): void {
    this.files.set(uriKey(uri), decorations);
    this.draw();
  }

  clear(): void {
    this.files.clear();
    this.draw();
  }

  draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const key = editor.document.uri.toString();
      const shown = this.isShown() ? this.files.get(key) : undefined;
      editor.setDecorations(this.type, shown ?? []);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.type, this.listener).dispose();
  }
}
