// The status bar item's menu, and the pickers that change settings.
import * as vscode from "vscode";

const MARKS = {
  counterexample: "Counterexamples",
  "definition-error": "Definition errors",
  incident: "Timeouts, crashes and blocked side effects",
  "uncovered-edge": "Uncovered edges",
  hypothesis: "Hypotheses",
};

const RUN_MODES = [
  { mode: "cursor", label: "On cursor", detail: "When the cursor rests in it, and after edits" },
  { mode: "save", label: "On save", detail: "When a file is saved" },
  { mode: "manual", label: "By hand", detail: "Only from a lens, an action or a command" },
];

const WITH_SERVER = [
  { verb: "run", label: "$(play) Explore the property in focus" },
  { verb: "stop", label: "$(debug-stop) Stop exploring" },
  { verb: "report", label: "$(graph) Open the report" },
  { verb: "chooseMarks", label: "$(eye) Choose marks…" },
  { verb: "chooseRunMode", label: "$(watch) Choose when to explore…" },
];

const ALWAYS = [
  { verb: "showLog", label: "$(output) Show the log" },
  { verb: "restart", label: "$(debug-restart) Restart the server" },
];

export async function showMenu(serverIsRunning: boolean): Promise<void> {
  const items = serverIsRunning ? [...WITH_SERVER, ...ALWAYS] : ALWAYS;
  const chosen = await vscode.window.showQuickPick(items, { title: "Edgewise" });
  if (chosen) {
    await vscode.commands.executeCommand(`edgewise.${chosen.verb}`);
  }
}

export async function chooseMarks(): Promise<void> {
  const settings = vscode.workspace.getConfiguration("edgewise");
  const shown = settings.get<Record<string, boolean | undefined>>("diagnostics", {});
  const kinds = Object.entries(MARKS).map(([id, label]) => ({
    id,
    label,
    picked: shown[id] ?? true,
  }));
  const gutter = { id: "gutter", label: "Gutter marks", picked: settings.get("gutter", true) };
  const chosen = await vscode.window.showQuickPick([...kinds, gutter], {
    title: "Edgewise: marks to show",
    canPickMany: true,
  });
  if (chosen) {
    const switches = kinds.map((kind) => [kind.id, chosen.includes(kind)]);
    await update("diagnostics", Object.fromEntries(switches));
    await update("gutter", chosen.includes(gutter));
  }
}

export async function chooseRunMode(): Promise<void> {
  const chosen = await vscode.window.showQuickPick(RUN_MODES, {
    title: "Edgewise: when to explore a property",
  });
  if (chosen) {
    const automatic = chosen.mode !== "manual";
    if (automatic) await update("runOn", chosen.mode);
    await update("automatic", automatic);
  }
}

/** In the user's settings, unless the workspace's would override them. */
async function update(name: string, value: unknown): Promise<void> {
  const settings = vscode.workspace.getConfiguration("edgewise");
  await settings.update(name, value, settings.inspect(name)?.workspaceValue === undefined);
}
