// Wires the server to the views. The manifest keeps all of it off in an untrusted workspace.
import * as vscode from "vscode";

import { Connection } from "./connection";
import { showGutterMarks } from "./gutter";
import { Interpreter } from "./interpreter";
import { mentionsFramework } from "./languages";
import { chooseMarks, chooseRunMode, showMenu } from "./menus";
import { warn } from "./messages";
import { showNarration } from "./narration";
import { Setup } from "./setup";
import { StatusBar } from "./statusBar";
import { showTests } from "./testing/view";

let stopServer: (() => Promise<void>) | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Edgewise", { log: true });
  const interpreter = new Interpreter(context.subscriptions);
  const connection = new Connection(interpreter, log);
  const statusBar = new StatusBar(connection);
  const setup = new Setup(context, log);
  let serverIsMissing = false;
  let restarted = Promise.resolve();
  stopServer = () => connection.stop();

  /** One at a time, or two servers would register the same commands. */
  function restart(): Promise<void> {
    return (restarted = restarted.then(startAfresh).catch(warn));
  }

  async function startAfresh(): Promise<void> {
    await connection.stop();
    const server = setup.findServer();
    serverIsMissing = !server;
    if (server) {
      log.info(`Starting ${server}`);
      await connection.start(server);
    }
    vscode.workspace.textDocuments.forEach(offerServer);
  }

  /** Only to someone who is looking at a property-based test. */
  function offerServer(document: vscode.TextDocument): void {
    if (serverIsMissing && mentionsFramework(document)) {
      statusBar.showMissingServer();
      void setup.offer();
    }
  }

  const commands = {
    restart,
    chooseMarks,
    chooseRunMode,
    install: async () => (await setup.install()) && restart(),
    menu: () => showMenu(connection.isRunning),
    showLog: () => {
      log.show();
    },
  };
  const reportCursor = connection.reportCursor.bind(connection);
  const sendSettings = connection.sendSettings.bind(connection);

  context.subscriptions.push(
    log,
    statusBar,
    showGutterMarks(context, connection),
    showNarration(connection),
    showTests(connection, log),
    ...Object.entries(commands).map(([verb, command]) =>
      vscode.commands.registerCommand(`edgewise.${verb}`, command),
    ),
    connection.onDidStartOrStop((running) =>
      vscode.commands.executeCommand("setContext", "edgewise.running", running),
    ),
    interpreter.onDidChange(sendSettings),
    vscode.window.onDidChangeActiveTextEditor(reportCursor),
    vscode.window.onDidChangeTextEditorSelection(reportCursor),
    vscode.workspace.onDidOpenTextDocument(offerServer),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("edgewise.serverPath")) {
        void restart();
      } else if (change.affectsConfiguration("edgewise")) {
        sendSettings();
      }
    }),
  );
  await interpreter.follow().catch(warn);
  await restart();
}

export function deactivate(): Promise<void> | undefined {
  return stopServer?.();
}
