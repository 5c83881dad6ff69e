// From LSP's places to VS Code's. Both count in UTF-16.
import * as vscode from "vscode";
import type { Location, Range } from "vscode-languageclient/node";

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function toLocation({ uri, range }: Location): vscode.Location {
  return new vscode.Location(vscode.Uri.parse(uri), toRange(range));
}

/** One spelling for a URI that the server and VS Code may escape differently. */
export function uriKey(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}
