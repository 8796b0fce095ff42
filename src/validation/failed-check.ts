// Maps a Standard Schema issue to a failed check: its path, name and constraint.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isObject } from "../core/foreign-error.ts";
import { type FailedCheck, MAX_ISSUES, MAX_PATH_SEGMENTS, type PathSegment } from "./create-violations.ts";
import { isErrorCode } from "../values/error-code.ts";
import { getPathKeys } from "./declared-keys.ts";
import { getConstraint, type SchemaIssue } from "./get-constraint.ts";

/** The input and declared keys of a validation, used to redact keys that come from the input. */
export interface ValidationContext {
  readonly input: unknown;
  readonly isDeclaredKey: (key: string) => boolean;
}

/** @param parentKeys The path of the enclosing union, if `standardIssue` belongs to one of its branches. */
export function readIssue(
  standardIssue: StandardSchemaV1.Issue,
  validation: ValidationContext | undefined,
  parentKeys: readonly unknown[] = [],
): FailedCheck {
  const outer = standardIssue as SchemaIssue;
  const keys = [...parentKeys, ...getPathKeys(outer)];
  const { path, isMissing } = validation
    ? resolvePath(keys, validation)
    : { path: keys.map(toPathSegment), isMissing: isMissingValueIssue(outer) };
  // ArkType joins several failed checks of one value into an `intersection`.
  const issue = (outer.code === "intersection" && getBranches(outer.errors)[0]?.[0]) || outer;
  const { code, type, format, params, message } = issue;
  if (isObject(params) && isErrorCode(params.code))
    return { path, check: params.code, constraint: getConstraint(issue), message };
  if (isMissing) return { path, check: "required", message };
  // ArkType's message does not name an unknown key.
  if (code === "undeclared")
    return {
      path,
      check: code,
      constraint: getConstraint(issue),
      message: `${String(keys.at(-1))} ${message}`,
    };
  const branchIssues =
    code === "invalid_union" || code === "union" ? issue.errors : type === "union" && issue.issues;
  // Within a union, only ArkType's paths start at the root.
  const readBranch = (branch: SchemaIssue[]): FailedCheck[] =>
    branch.map((child) => readIssue(child, validation, code === "union" ? [] : keys));
  const branches = branchIssues ? () => getBranches(branchIssues).map(readBranch) : undefined;
  const check = code === "invalid_format" ? format : (code ?? type);
  return { path, check, constraint: getConstraint(issue), message, branches };
}

/** Resolves `keys` against `input`. `isMissing` is true if they refer to a field that has no value. */
export function resolvePath(
  keys: readonly unknown[],
  { input, isDeclaredKey }: ValidationContext,
): { path: PathSegment[]; isMissing: boolean } {
  const path: PathSegment[] = [];
  let value = input;
  // After a transform, such as JSON parsing, the path may not exist in `input`.
  let isResolvable = true;
  for (const key of keys) {
    const isIndex =
      Array.isArray(value) && (typeof key === "number" || (typeof key === "string" && /^\d+$/.test(key)));
    if (path.length <= MAX_PATH_SEGMENTS)
      path.push(isIndex ? Number(key) : typeof key === "string" && isDeclaredKey(key) ? key : undefined);
    isResolvable &&= isObject(value);
    value = isResolvable ? (value as Record<string, unknown>)[key as string] : undefined;
  }
  // A refinement may set a path that is not a declared field, which is not a missing value.
  const isField = path.length === 0 || path.at(-1) !== undefined;
  return { path, isMissing: isResolvable && value === undefined && isField };
}

function toPathSegment(key: unknown): PathSegment {
  return typeof key === "string" || typeof key === "number" ? key : undefined;
}

/** In zod's finalized issues, only `message` shows that a value was missing. */
function isMissingValueIssue({ code, received, actual, message }: SchemaIssue): boolean {
  if (code === "required" || received === "undefined" || actual === "undefined") return true;
  return code === "invalid_type" && String(message).endsWith("received undefined");
}

/** zod has an issue array per union branch. Other libraries have one flat array, so each issue becomes a branch. */
function getBranches(issues: unknown): SchemaIssue[][] {
  if (!Array.isArray(issues)) return [];
  const truncated: SchemaIssue[] = issues.slice(0, MAX_ISSUES);
  const hasTag = truncated.some(({ kind, type }) => kind === "schema" && type === "literal");
  // valibot reports a branch alone if only its checks failed, so checks next to a tag mismatch belong to another branch.
  const candidates = truncated.filter(({ kind }) => !hasTag || kind !== "validation");
  // Without the schema, nothing shows whether a type mismatch or a missing key belongs to the branch of the wrong tag.
  const isMissingKey = ({ type, received }: SchemaIssue): boolean =>
    type !== "literal" && received === "undefined";
  if (
    hasTag &&
    candidates.some(isMissingKey) &&
    candidates.some((each) => each.type !== "literal" && !isMissingKey(each))
  )
    return [];
  return candidates.map((item) => (Array.isArray(item) ? item.slice(0, MAX_ISSUES) : [item]));
}
