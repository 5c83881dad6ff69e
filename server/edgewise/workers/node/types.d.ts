// What the worker's parts expect of each other. Messages are those of runtimes/protocol.py.

export type Build = "probe" | "trace" | "plain" | "narrated";

export type Status =
  | "passed"
  | "failed"
  | "discarded"
  | "skipped"
  | "definition-error"
  | "blocked"
  | "timeout"
  | "crash";

export type Message = Record<string, any>;

export interface Input {
  choices: string[];
  example?: number | null;
  shrinks?: number[];
}

/**
 * Work that runs the user's code. It yields each such call instead of making it, and is resumed
 * with the result or the exception. So it is written once for sync and async properties, and
 * survives a call that has to be cut off.
 */
export type Steps<Result> = Generator<() => unknown, Result, unknown>;

/** One of fast-check's generated values: a property's arguments, with what shrinking needs. */
export interface Generated {
  value: unknown[];
  value_: unknown[];
  context: unknown;
}

/** Makes the arguments of one execution. */
export interface Supply {
  generate(property: Property): Generated;
  /** What has been drawn so far. Called only when it has to be sent or published. */
  input(): Input;
  /** The input grew past its limit, or a filter rejected too much: the execution is discarded. */
  readonly overrun: boolean;
  /** What a generator threw, even one that the check called. */
  readonly thrown?: unknown;
}

/** The part of a fast-check property that generates and shrinks. */
export interface Property {
  generate(random: unknown, runId?: number): Generated;
  shrink(value: Generated): Iterable<Generated>;
}

export interface Execution {
  status: Status;
  /** What was thrown, for a failure or a definition error. */
  error: unknown;
  /** What was blocked, or why it was skipped or cut off. */
  detail: string;
}

/** Is told where one execution's check begins and ends. */
export interface Observer {
  /** The check is about to be called. */
  enter(args: unknown[]): void;
  /** The check has returned, thrown or settled. */
  leave(): void;
}

/** Checks formulas on executions, and samples their values. */
export interface Watcher extends Observer {
  work: number;
  /** Whether the execution showed what the watcher is looking for. */
  conclude(status: Status, supply: Supply, origin: string): boolean;
  report(): unknown;
}

/** The same in every process and thread of one worker. */
export interface Configuration {
  build: Build;
  root: string;
  /** Edgewise's cache folder. */
  cache: string;
  /** The worker's own temporary folder. */
  scratch: string;
  /** The absolute path of the parser's module. */
  parser: string;
  cover: string[];
  allow: { write: string[]; run: string[]; connect: string[] };
  runner: "vitest" | "jest" | "mocha" | "node";
  /** The folder that holds the code under test: the root, or the top of its monorepo. */
  workspace: string;
  /** The test file. */
  file: string;
  /** Where the worker's processes and the core leave files for each other. */
  folder: string;
  /** The versions that evidence is bound to. */
  packages: string;
  /** The core's monotonic clock at the start of 1970. */
  epoch: number;
  /** The name of the property to serve. Null: list every property's name, and run none. */
  property: string | null;
  /** The source shows the test itself to be the property, as with `test.prop`. */
  wrapped?: boolean;
  /** Other `fc.assert` calls run as usual, and do not return at once. */
  inFull?: boolean;
  /** It was started ahead of need, so time spent before the test file is read costs nothing. */
  standsBy?: boolean;
  address?: Address;
  /** Instead of an address: run only this input, for a debugger. */
  witness?: Input;
}

/** How the core is reached. */
export interface Address {
  /** A loopback port, or the path of a socket. */
  endpoint: number | string;
  token: string;
  /** The file in which the running input is kept. */
  slate: string;
}

export type Guard = import("./guard/gate.js").Gate;

/** The test that called `fc.assert`, as its runner knows it. */
export interface RunningTest {
  titles: string[];
  /** The file that was run for it, where the runner's configuration can add other files. */
  file?: string;
  /** A skip or a failure that the check has recorded without throwing. */
  takeVerdict(): { skipped?: string; error?: unknown } | undefined;
  /** If throwing this is how a test skips itself, the reason. */
  skipReason(error: any): string | undefined;
  /** The line of the source that a stack frame stands for. */
  sourceLine(path: string, line: number, column: number): number;
}

export interface Surroundings {
  configuration: Configuration;
  test: RunningTest;
  guard: Guard;
  slate: import("./slate.js").Slate;
  failures: import("./failures.js").Failures;
  mishaps: import("./mishaps.js").Mishaps;
}
