// Says what the server is doing, for the property in focus.
import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { Status } from "./protocol";

const WORDS: Record<Status["state"], string> = {
  new: "not explored",
  running: "exploring",
  idle: "idle",
  stopped: "stopped",
  stale: "stale",
  paused: "paused",
  skipped: "skipped",
  "cannot-run": "cannot run",
};

export class StatusBar {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );

  constructor(connection: Connection) {
    this.item.name = "Edgewise";
    connection.onDidStartOrStop((running) => {
      const tooltip = running ? "Rest the cursor in a property." : "The server is not running.";
      this.show(running ? "$(beaker) Edgewise" : "$(circle-slash) Edgewise", tooltip);
    });
    connection.onStatus((status) => {
      if (status.focused || status.state === "running") {
        this.show(`$(${icon(status)}) Edgewise: ${summary(status)}`, tooltip(status));
      }
    });
  }

  showMissingServer(): void {
    this.show("$(cloud-download) Edgewise: install", "Install the server.", "edgewise.install");
  }

  dispose(): void {
    this.item.dispose();
  }

  private show(text: string, tooltip: string, command = "edgewise.menu"): void {
    Object.assign(this.item, { text, tooltip, command }).show();
  }
}

function icon({ state, outcome }: Status): string {
  if (state === "running") {
    return "sync~spin";
  }
  if (state === "cannot-run" || (state === "idle" && outcome === "errored")) {
    return "warning";
  }
  return state === "idle" && outcome === "failed" ? "error" : "beaker";
}

function summary({ state, counterexamples, covered, edges }: Status): string {
  const parts = [WORDS[state]];
  if (["running", "idle", "stopped"].includes(state)) {
    if (counterexamples) {
      parts.push(`${String(counterexamples)} counterexample${counterexamples > 1 ? "s" : ""}`);
    }
    if (edges) {
      parts.push(`${String(covered)}/${String(edges)} edges`);
    }
  }
  return parts.join(" · ");
}

function tooltip(status: Status): string {
  return `${status.property}\n${status.text}`;
}
