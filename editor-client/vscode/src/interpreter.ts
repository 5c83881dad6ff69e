// Follows the interpreter that is selected in the Python extension, if that is installed.
import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

export class Interpreter {
  path: string | null = null;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private environments: PythonExtension["environments"] | undefined;
  private file: vscode.Uri | undefined;

  constructor(private readonly subscriptions: vscode.ExtensionContext["subscriptions"]) {
    subscriptions.push(vscode.window.onDidChangeActiveTextEditor(() => void this.follow()));
  }

  /** Each workspace folder has its own selection, so the latest Python file decides. */
  async follow(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId === "python") {
      this.file = document.uri;
    }
    // Starting the Python extension makes it run interpreters; only a Python file asks for that.
    const extension = vscode.extensions.getExtension(PVSC_EXTENSION_ID);
    if (extension && (this.file || extension.isActive)) {
      const { environments } = await PythonExtension.api();
      if (!this.environments) {
        this.environments = environments;
        this.subscriptions.push(environments.onDidChangeActiveEnvironmentPath(() => this.follow()));
      }
      const folder = this.file ?? vscode.workspace.workspaceFolders?.[0];
      const { path } = environments.getActiveEnvironmentPath(folder);
      // The bare word is its way of saying that nothing is selected.
      this.select(path === "python" ? null : path);
    }
  }

  private select(path: string | null): void {
    if (path !== this.path) {
      this.path = path;
      this.changed.fire();
    }
  }
}
