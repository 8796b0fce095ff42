// The result of checking one operation, as plain data.
import type { CallArguments, Location } from "../compiler/facts.ts";
import type { Subject } from "./subject.ts";

export interface Note extends Location {
  readonly text: string;
}

export interface Finding {
  /** `null` if the finding is not about an error. */
  readonly code: string | null;
  /** What is wrong, as the rest of a sentence that starts with the operation's name. */
  readonly text: string;
  /** Why `--fix` cannot add the code. */
  readonly unfixableReason?: string | undefined;
  /** Returns the shortest path to the `throw`. It is computed only if it is printed. */
  readonly getPath: () => Note[];
}

/** The codes to add to a list, and those that one of its routes does not need. */
export interface ListEdit extends CallArguments {
  /** The code of each argument after the first. */
  readonly codes: readonly string[];
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export interface Report extends Location {
  readonly kind: Subject["kind"];
  readonly edit: ListEdit | undefined;
  readonly name: string;
  readonly canThrow: readonly string[];
  readonly unused: readonly string[];
  readonly findings: readonly Finding[];
  readonly unresolved: readonly Note[];
}

export interface Result {
  readonly configs: readonly string[];
  /** One for each subject in each project, so that the routes which share a list can be united. */
  readonly edits: readonly ListEdit[];
  readonly reports: readonly Report[];
  /** Findings that belong to no operation. */
  readonly commentFindings: readonly Note[];
}

export function compareLocations(a: Location, b: Location): number {
  return a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1;
}

export function getLocationKey({ file, line, column }: Location): string {
  return `${line} ${column} ${file}`;
}
