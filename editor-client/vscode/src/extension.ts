// Starts the Edgewise server and tells it what LSP does not: the cursor and the interpreter.
// The manifest keeps the extension switched off in a workspace that VS Code does not trust.
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";

import { followInterpreter, type Interpreter } from "./interpreter";

interface Status {
  property: string;
  state: string;
  text: string;
}

const PYTHON_FILES = { scheme: "file", language: "python" };

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const statusBar = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  const interpreter = await followInterpreter(context, sendSettings);

  function sendSettings(): void {
    if (client?.isRunning()) {
      void client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { edgewise: settings(interpreter) },
      });
    }
  }

  async function restart(): Promise<void> {
    await deactivate();
    statusBar.hide();
    client = createClient(interpreter);
    client.onNotification("edgewise/status", (status: Status) => {
      showStatus(statusBar, status);
    });
    try {
      await client.start();
    } catch {
      void vscode.window.showErrorMessage(
        "Edgewise could not start. Install it, and put it on PATH or set edgewise.serverPath.",
      );
    }
    reportCursor();
  }

  context.subscriptions.push(
    statusBar,
    vscode.commands.registerCommand("edgewise.restart", restart),
    vscode.window.onDidChangeActiveTextEditor(reportCursor),
    vscode.window.onDidChangeTextEditorSelection(reportCursor),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("edgewise.serverPath")) {
        void restart();
      } else if (change.affectsConfiguration("edgewise")) {
        sendSettings();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

function createClient(interpreter: Interpreter): LanguageClient {
  const command = vscode.workspace.getConfiguration("edgewise").get("serverPath", "edgewise");
  return new LanguageClient(
    "edgewise",
    "Edgewise",
    // Outside the workspace, so that a relative command or PATH entry finds none of its files.
    { command, args: ["serve"], options: { cwd: __dirname } },
    {
      documentSelector: [PYTHON_FILES],
      initializationOptions: () => ({ ...settings(interpreter), status: true }),
    },
  );
}

function settings(interpreter: Interpreter): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("edgewise");
  return {
    python: configuration.get("python"),
    editorPython: interpreter.path(),
    budget: configuration.get("budget"),
    automatic: configuration.get("automatic"),
    diagnostics: configuration.get("diagnostics"),
  };
}

function reportCursor(): void {
  const editor = vscode.window.activeTextEditor;
  if (client?.isRunning() && editor && vscode.languages.match(PYTHON_FILES, editor.document)) {
    void client.sendNotification(
      "edgewise/focus",
      client.code2ProtocolConverter.asTextDocumentPositionParams(
        editor.document,
        editor.selection.active,
      ),
    );
  }
}

function showStatus(item: vscode.StatusBarItem, status: Status): void {
  const running = status.state === "running";
  item.text = `${running ? "$(sync~spin)" : "$(beaker)"} Edgewise: ${status.state}`;
  item.tooltip = `${status.property}\n${status.text}`;
  item.command = running ? "edgewise.stop" : "edgewise.run";
  item.show();
}
