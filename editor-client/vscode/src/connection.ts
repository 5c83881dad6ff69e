// The language client. It outlives restarts of the server, so the views can hold on to it.
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type RequestType,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";

import type { Interpreter } from "./interpreter";
import { DOCUMENTS, isServed } from "./languages";
import { middleware } from "./middleware";
import { NEUTRAL_FOLDER } from "./programs";
import * as protocol from "./protocol";

const PASSED_ON = [
  "python",
  "budget",
  "runOn",
  "automatic",
  "diagnostics",
  "seed",
  "maxExecutions",
];
const ABILITIES = { status: true, coverage: true, debug: true, narration: "client" };

/** The library raises several notifications, in its own terms, for each start that fails. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Connection {
  private client: LanguageClient | undefined;
  private readonly running = new vscode.EventEmitter<boolean>();
  private readonly status = new vscode.EventEmitter<protocol.Status>();
  private readonly coverage = new vscode.EventEmitter<protocol.FileCoverage>();
  private readonly narration = new vscode.EventEmitter<protocol.Note[]>();
  readonly onDidStartOrStop = this.running.event;
  readonly onStatus = this.status.event;
  readonly onCoverage = this.coverage.event;
  readonly onNarration = this.narration.event;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  async start(command: string): Promise<void> {
    const client = new QuietClient(
      "edgewise",
      "Edgewise",
      { command, args: ["serve"], options: { cwd: NEUTRAL_FOLDER } },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: () => ({ ...this.settings(), ...ABILITIES }),
        middleware,
        initializationFailedHandler: () => false,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.onNotification(protocol.STATUS, (status) => {
      this.status.fire(status);
    });
    client.onNotification(protocol.COVERAGE, (coverage) => {
      this.coverage.fire(coverage);
    });
    client.onNotification(protocol.NARRATION, ({ notes }) => {
      this.narration.fire(notes);
    });
    client.onDidChangeState(({ newState }) => {
      this.running.fire(newState === State.Running);
    });
    this.client = client;
    await client.start().catch(() => {
      throw new Error(`${command} did not start. The command Edgewise: Show the Log says why.`);
    });
    this.reportCursor();
  }

  async stop(): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.dispose();
    }
  }

  request<Parameters extends object, Result>(
    type: RequestType<Parameters, Result, void>,
    parameters: Parameters,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    if (!this.client?.isRunning()) {
      return Promise.reject(new Error("The server is not running."));
    }
    return token
      ? this.client.sendRequest(type.method, parameters, token)
      : this.client.sendRequest(type.method, parameters);
  }

  sendSettings(): void {
    if (this.client?.isRunning()) {
      void this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { edgewise: this.settings() },
      });
      // Under the new settings, the place where it already rests may start a campaign.
      this.reportCursor();
    }
  }

  reportCursor(): void {
    const editor = vscode.window.activeTextEditor;
    if (this.client?.isRunning() && editor && isServed(editor.document)) {
      const { document, selection } = editor;
      void this.client.sendNotification(
        protocol.FOCUS,
        this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active),
      );
    }
  }

  /** Only settings that are named here: a workspace must not be able to pass `trusted`. */
  private settings(): Record<string, unknown> {
    const configuration = vscode.workspace.getConfiguration("edgewise");
    return {
      ...Object.fromEntries(PASSED_ON.map((name) => [name, configuration.get(name)])),
      editorPython: this.interpreter.path,
    };
  }
}
