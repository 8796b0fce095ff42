// Maps failed checks to violations. A library's message is opt-in, because it may contain the input.
import { isErrorCode } from "../values/error-code.ts";
import {
  type Constraint,
  isTypeConstraint,
  getNamedConstraint,
  formatConstraintMessage,
} from "./constraint.ts";
import { createViolation, INVALID_VALUE, MAX_VIOLATIONS } from "../core/error-details.ts";
import type { Violation } from "../core/stage-error.ts";

/** A key that the schema declares, an array index, or `undefined` for a key that comes from the input. */
export type PathSegment = string | number | undefined;

export interface FailedCheck {
  readonly path: readonly PathSegment[];
  /** The library's name for the check, in any style: `minLength`, `min_length` or `required`. */
  readonly check: unknown;
  readonly constraint?: Constraint | undefined;
  /** The library's message. */
  readonly message?: unknown;
  /** For a union that no branch matched: returns the failed checks of each branch. */
  readonly branches?: (() => readonly (readonly FailedCheck[])[]) | undefined;
}

/** Options of every function that maps schema issues to violations. */
export interface ViolationOptions {
  /** Sends the schema's messages instead of the built-in ones. They may contain the client's input. */
  readonly schemaMessages?: boolean | undefined;
}

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

export const MAX_PATH_SEGMENTS = 8;
/** Higher than `MAX_VIOLATIONS`, because many issues may refer to the same field. */
export const MAX_ISSUES = 200;

/** Returns one violation per field, in the order of `issues`. */
export function createViolations<Issue>(
  issues: Iterable<Issue>,
  readIssue: (issue: Issue) => FailedCheck,
  options: ViolationOptions | undefined,
): readonly Violation[] | undefined {
  const byField = new Map<string, Violation>();
  let issueCount = 0;
  for (const issue of issues) {
    if (issueCount++ === MAX_ISSUES || byField.size === MAX_VIOLATIONS) break;
    const { path, check, constraint, message } = resolveUnion(readIssue(issue), 0);
    const field = formatFieldPath(path);
    if (byField.has(field)) continue;
    const code = toViolationCode(check);
    const schemaMessage = options?.schemaMessages === true && typeof message === "string" && message;
    const constraintMessage = constraint ? formatConstraintMessage(constraint) : INVALID_VALUE;
    const defaultMessage = code === "REQUIRED" ? "A value is required." : constraintMessage;
    byField.set(field, createViolation(field, code, schemaMessage || defaultMessage, constraint?.limit));
  }
  return byField.size > 0 ? Object.freeze([...byField.values()]) : undefined;
}

/**
 * Selects the check to report when no branch of `union` matched. A tag mismatch or a type mismatch at the union's
 * path excludes a branch. Among the remaining branches, so may a missing key. If one check remains, it is returned.
 */
function resolveUnion(union: FailedCheck, depth: number): FailedCheck {
  if (!union.branches || depth > MAX_PATH_SEGMENTS) return union;
  const branches = union.branches();
  const isAtUnionPath = ({ path }: FailedCheck): boolean => path.length === union.path.length;
  const excludesBranch = (check: FailedCheck): boolean =>
    isTagMismatch(check) || (isAtUnionPath(check) && isTypeConstraint(check.constraint));
  const candidates = branches.filter((branch) => !branch.some(excludesBranch));
  const checks = candidates.flat();
  const [first, ...others] =
    candidates.length === 1 ? checks.slice(0, 1) : checks.filter(({ check }) => check !== "required");
  const serialize = ({ path, constraint }: FailedCheck): string => JSON.stringify([path, constraint]);
  if (first && others.every((check) => serialize(check) === serialize(first)))
    return resolveUnion(first, depth + 1);
  const isEnum =
    branches.length > 0 && branches.flat().every((check) => isTagMismatch(check) && isAtUnionPath(check));
  return isEnum ? { ...union, constraint: getNamedConstraint("enum") } : union;
}

function isTagMismatch({ constraint }: FailedCheck): boolean {
  return constraint?.kind === "enum";
}

/** Returns the `INVALID_PAYLOAD` message, which names the first invalid field. */
export function formatPayloadMessage(violations: readonly Violation[] | undefined): string {
  const field = violations?.[0]?.field;
  return field ? `The field "${field}" is missing or invalid.` : "The payload does not match its schema.";
}

function formatFieldPath(path: readonly PathSegment[]): string {
  let name = "";
  for (const segment of path.slice(0, MAX_PATH_SEGMENTS)) {
    // Quoting distinguishes the key `a.b` from the key `b` inside `a`, and a key `*` from a redacted one.
    const isDotted = segment === undefined || (typeof segment === "string" && IDENTIFIER.test(segment));
    name += isDotted ? `${name && "."}${segment ?? "*"}` : `[${JSON.stringify(segment)}]`;
  }
  return path.length > MAX_PATH_SEGMENTS ? `${name}…` : name;
}

function toViolationCode(check: unknown): string {
  if (isErrorCode(check)) return check;
  const code = typeof check === "string" && check.replace(/(?<=[a-z\d])(?=[A-Z])|-/g, "_").toUpperCase();
  return isErrorCode(code) ? code : "INVALID";
}
