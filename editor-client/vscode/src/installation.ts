// The server that the extension carries as a wheel, and installs into an environment of its own.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

import { findProgram, run } from "./programs";

const PYTHONS = ["python3", "python3.14", "python3.13", "python3.12", "python3.11", "python"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";

export class Installation {
  private readonly wheel: string;
  private readonly environments: string;
  private readonly environment: string;

  constructor(context: vscode.ExtensionContext) {
    const carried = context.asAbsolutePath("dist");
    const [wheel] = readdirSync(carried).filter((name) => name.endsWith(".whl"));
    this.wheel = path.join(carried, wheel);
    this.environments = path.join(context.globalStorageUri.fsPath, "server");
    // Named for the wheel, so that a new extension never talks to the last one's server.
    const digest = createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
    this.environment = path.join(this.environments, digest.slice(0, 12));
  }

  /** The `edgewise` command, once it is installed. */
  get server(): string | undefined {
    return existsSync(this.receipt) ? path.join(this.environment, "bin", "edgewise") : undefined;
  }

  private get receipt(): string {
    return path.join(this.environment, "complete");
  }

  async install(signal: AbortSignal): Promise<void> {
    const python = await findPython(signal);
    await rm(this.environments, { recursive: true, force: true });
    await run(python, ["-I", "-m", "venv", this.environment], signal);
    const pip = ["-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    await run(path.join(this.environment, "bin", "python"), [...pip, this.wheel], signal);
    await writeFile(this.receipt, "");
  }
}

/** Never the Python extension's interpreter: the workspace's settings can choose that. */
async function findPython(signal: AbortSignal): Promise<string> {
  for (const python of PYTHONS.flatMap((name) => findProgram(name) ?? [])) {
    try {
      await run(python, ["-I", "-c", IS_RECENT], signal);
      return python;
    } catch {
      signal.throwIfAborted();
    }
  }
  throw new Error("It needs Python 3.11 or later on PATH.");
}
