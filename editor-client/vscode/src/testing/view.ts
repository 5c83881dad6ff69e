// Puts the properties into the Testing view, and says when to look for them again.
import * as vscode from "vscode";

import type { Connection } from "../connection";
import { isServed, SOURCE_FILES } from "../languages";
import { reason, warn } from "../messages";
import { BranchCoverage } from "./coverage";
import { Runs } from "./runs";
import { Tree } from "./tree";

const TYPING_REST = 300;
const INSTALLED = /\/(node_modules|site-packages|\.git)\//;

export function showTests(connection: Connection, log: vscode.LogOutputChannel): vscode.Disposable {
  const controller = vscode.tests.createTestController("edgewise", "Edgewise");
  const tree = new Tree(controller, connection);
  const watcher = vscode.workspace.createFileSystemWatcher(SOURCE_FILES);
  const changed = new Map<string, vscode.Uri>();
  let timer: NodeJS.Timeout | undefined;
  // The whole workspace is read only once the user has opened the view.
  let wantsAll = false;

  function logFailure(error: unknown): void {
    log.warn(reason(error));
  }

  async function load(): Promise<void> {
    if (connection.isRunning) {
      const open = vscode.workspace.textDocuments.filter(isServed);
      await (wantsAll
        ? tree.loadWorkspace()
        : Promise.all(open.map((it) => tree.loadFile(it.uri))));
    }
  }

  function loadSoon(uri: vscode.Uri): void {
    if (!INSTALLED.test(uri.path)) {
      changed.set(uri.toString(), uri);
      clearTimeout(timer);
      timer = setTimeout(() => {
        changed.forEach((each) => void tree.loadFile(each).catch(logFailure));
        changed.clear();
      }, TYPING_REST);
    }
  }

  function documentChanged(document: vscode.TextDocument): void {
    if (connection.isRunning && isServed(document)) {
      loadSoon(document.uri);
    }
  }

  function fileChanged(uri: vscode.Uri): void {
    if (connection.isRunning && wantsAll) {
      loadSoon(uri);
    }
  }

  controller.resolveHandler = controller.refreshHandler = () => {
    wantsAll = true;
    return load();
  };
  const runs = new Runs(controller, tree, connection);
  addProfiles(controller, runs);
  return vscode.Disposable.from(
    controller,
    watcher,
    watcher.onDidCreate(fileChanged),
    watcher.onDidChange(fileChanged),
    watcher.onDidDelete((uri) => {
      tree.setFile(uri, []);
    }),
    vscode.workspace.onDidOpenTextDocument(documentChanged),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      documentChanged(document);
    }),
    connection.onDidStartOrStop(() => void load().catch(logFailure)),
    connection.onStatus((status) => {
      runs.follow(status);
    }),
  );
}

function addProfiles(controller: vscode.TestController, runs: Runs): void {
  async function explore(request: vscode.TestRunRequest): Promise<void> {
    await runs.run(request);
  }

  async function debug(request: vscode.TestRunRequest): Promise<void> {
    const problems = (await runs.run(request)).flatMap((result) => result.problems);
    const subject = problems.find((problem) => problem.subject)?.subject;
    if (subject) {
      await vscode.commands.executeCommand("edgewise.debug", subject);
    } else {
      warn("No counterexample was found, so there is none to debug.");
    }
  }

  const { Run, Debug, Coverage } = vscode.TestRunProfileKind;
  controller.createRunProfile("Explore", Run, explore, true);
  controller.createRunProfile("Debug the counterexample", Debug, debug, true);
  const covering = controller.createRunProfile("Explore with coverage", Coverage, explore, true);
  covering.loadDetailedCoverage = (_, file) =>
    Promise.resolve(file instanceof BranchCoverage ? file.details : []);
}
