// Finds and runs the programs that start before the user has consented to anything.
import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";

/** Programs start here, so that nothing relative resolves to a file of the workspace. */
export const NEUTRAL_FOLDER = __dirname;

/** `name` is an absolute path, one that starts with `~/`, or a command on PATH. */
export function findProgram(name: string): string | undefined {
  const expanded = name.replace(/^~(?=\/)/, homedir());
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = path.isAbsolute(expanded)
    ? [expanded]
    : folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, name));
  return candidates.find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export async function run(program: string, args: string[], signal: AbortSignal): Promise<void> {
  await promisify(execFile)(program, args, { cwd: NEUTRAL_FOLDER, signal });
}
