import * as vscode from "vscode";

const LANGUAGES = ["python", "javascript", "javascriptreact", "typescript", "typescriptreact"];

export const DOCUMENTS = LANGUAGES.map((language) => ({ scheme: "file", language }));
export const SOURCE_FILES = "**/*.{py,js,jsx,mjs,cjs,ts,tsx,mts,cts}";

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export function mentionsFramework(document: vscode.TextDocument): boolean {
  return isServed(document) && /(from|import) hypothesis|["'@]fast-check/.test(document.getText());
}
