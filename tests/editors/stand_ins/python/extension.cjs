const vscode = require("vscode");

exports.activate = () => {
  const changed = new vscode.EventEmitter();
  let path = vscode.workspace.getConfiguration("python").get("defaultInterpreterPath", "python");
  vscode.commands.registerCommand("python.setInterpreter", () => {
    path = process.env.SELECTED_PYTHON;
    changed.fire({ path });
  });
  return {
    ready: Promise.resolve(),
    environments: {
      getActiveEnvironmentPath: () => ({ id: path, path }),
      onDidChangeActiveEnvironmentPath: changed.event,
    },
  };
};
