// Chooses the server to start, and offers to install one where there is none.
import * as vscode from "vscode";

import { Installation } from "./installation";
import { reason } from "./messages";
import { findProgram } from "./programs";

const DEFAULT_SERVER = "edgewise";

export class Setup {
  private readonly installation: Installation;
  private hasOffered = false;
  private installing: Thenable<boolean> | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.installation = new Installation(context);
  }

  /** The one that the user's own settings name, else the extension's copy, else the one on PATH. */
  findServer(): string | undefined {
    const named = vscode.workspace.getConfiguration("edgewise").get<string>("serverPath");
    if (!named || named === DEFAULT_SERVER) {
      return this.installation.server ?? findProgram(DEFAULT_SERVER);
    }
    const found = findProgram(named);
    if (!found) {
      throw new Error(`The setting edgewise.serverPath names ${named}, which cannot be run.`);
    }
    return found;
  }

  /** Asks once in a session. */
  async offer(): Promise<void> {
    if (this.hasOffered) {
      return;
    }
    this.hasOffered = true;
    const question =
      "Edgewise needs its server to explore property-based tests. Install it in a private " +
      "Python environment? Its dependencies come from PyPI.";
    if (
      (await vscode.window.showInformationMessage(question, "Install", "Not now")) === "Install"
    ) {
      await vscode.commands.executeCommand("edgewise.install");
    }
  }

  /** Whether it succeeded. */
  async install(): Promise<boolean> {
    const location = vscode.ProgressLocation.Notification;
    this.installing ??= vscode.window.withProgress(
      { title: "Installing the Edgewise server", location, cancellable: true },
      (_, token) => this.tryInstalling(token),
    );
    const succeeded = await this.installing;
    this.installing = undefined;
    return succeeded;
  }

  private async tryInstalling(token: vscode.CancellationToken): Promise<boolean> {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => {
      cancellation.abort();
    });
    try {
      await this.installation.install(cancellation.signal);
      return true;
    } catch (error) {
      if (!token.isCancellationRequested) {
        this.log.error(reason(error));
        const last = reason(error).trim().split("\n").at(-1) ?? "";
        void vscode.window.showErrorMessage(
          `The Edgewise server was not installed. ${last} (More in the Edgewise output.)`,
        );
      }
      return false;
    }
  }
}
