// The messages beyond LSP. docs/server.md defines them.
import type { DebugConfiguration } from "vscode";
import { NotificationType, RequestType } from "vscode-languageclient/node";
import type { Location, Range, TextDocumentPositionParams } from "vscode-languageclient/node";

/** What a command applies to. The empty one means the property in focus. */
export type Subject = object;

export type Outcome = "passed" | "failed" | "errored" | "skipped";

export interface Property {
  uri: string;
  name: string;
  titles: string[];
  range: Range;
  selectionRange: Range;
}

export interface Status {
  uri: string;
  name: string;
  property: string;
  state: "new" | "running" | "idle" | "stopped" | "stale" | "paused" | "skipped" | "cannot-run";
  outcome: Outcome | null;
  text: string;
  focused: boolean;
  counterexamples: number;
  covered: number;
  edges: number;
}

export interface Problem {
  message: string;
  location: Location;
  frames: { location: Location; label: string }[];
  subject?: Subject;
}

export interface TestResult extends Status {
  outcome: Outcome;
  seconds: number;
  problems: Problem[];
  coverage: FileCoverage[];
}

export interface Decision {
  range: Range;
  text: string;
  status: "covered" | "partial" | "unreached" | "unknown";
  outcomes: { outcome: string; status: "covered" | "uncovered" | "unknown"; count: number }[];
}

export interface FileCoverage {
  uri: string;
  decisions: Decision[];
}

export interface Note {
  uri: string;
  range: Range;
  text: string;
  detail: string;
}

export interface DebugPlan {
  configuration: DebugConfiguration & { whileChecking: string };
  stop: { uri: string; line: number };
}

export const FOCUS = new NotificationType<TextDocumentPositionParams>("edgewise/focus");
export const STATUS = new NotificationType<Status>("edgewise/status");
export const COVERAGE = new NotificationType<FileCoverage>("edgewise/coverage");
export const NARRATION = new NotificationType<{ notes: Note[] }>("edgewise/narration");
export const TEST = new RequestType<Subject, TestResult, void>("edgewise/test");
export const PROPERTIES = new RequestType<
  { textDocument?: { uri: string } },
  Property[] | null,
  void
>("edgewise/properties");
