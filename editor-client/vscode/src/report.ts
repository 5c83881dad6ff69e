// Shows the campaign's page beside the code, where other editors get a browser.
import * as vscode from "vscode";

let panel: vscode.WebviewPanel | undefined;

export async function showReport(page: { uri: string } | null): Promise<void> {
  if (page) {
    const html = await vscode.workspace.fs.readFile(vscode.Uri.parse(page.uri));
    panel ??= createPanel();
    panel.webview.html = new TextDecoder().decode(html);
    panel.reveal();
  }
}

function createPanel(): vscode.WebviewPanel {
  const created = vscode.window.createWebviewPanel(
    "edgewise.report",
    "Edgewise Report",
    vscode.ViewColumn.Beside,
    { enableScripts: false, enableFindWidget: true, localResourceRoots: [] },
  );
  created.onDidDispose(() => (panel = undefined));
  return created;
}
