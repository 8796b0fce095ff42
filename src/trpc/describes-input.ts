// tRPC wraps the failure of an input schema and an exception from inside that schema in the same error. So a schema
// error is attributed to the client only if it is consistent with the input.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { type ForeignError, isObject } from "../core/foreign-error.ts";
import { tryOrUndefined } from "../core/try-or-undefined.ts";
import { MAX_ISSUES } from "../validation/create-violations.ts";
import { getPathKeys } from "../validation/declared-keys.ts";
import type { SchemaIssue } from "../validation/get-constraint.ts";

/** True if the `issues` of the schema library's `error` can be about `input`. */
export function describesInput(
  error: ForeignError,
  issues: readonly StandardSchemaV1.Issue[],
  input: unknown,
): boolean {
  // tRPC creates this error itself, from the result of a Standard Schema.
  if (error.name === "SchemaError") return true;
  if (!/^(?:\$?ZodError|ValiError|TraversalError)$/.test(error.name as string)) return false;
  // A form is converted before its fields are checked, so its paths cannot be followed.
  return (
    input instanceof FormData ||
    issues.slice(0, MAX_ISSUES).every((issue) => isIssueForInput(issue as SchemaIssue, input))
  );
}

function isIssueForInput(issue: SchemaIssue, input: unknown): boolean {
  const { kind, code, expected, received, message, path, data } = issue;
  // valibot's issue references the value that was parsed.
  if (kind)
    return path?.[0]
      ? (path[0] as { input?: unknown }).input === input
      : typeof input !== "object" || issue.input === input;
  const keys = getPathKeys(issue) as (string | number)[];
  let [parent, value]: unknown[] = [undefined, input];
  let isExpanded = false;
  for (const key of keys) {
    if (typeof value === "string") {
      // A transform may split a string into an array, or parse it as JSON.
      if (typeof key === "number") return true;
      const text = value;
      [value, isExpanded] = [tryOrUndefined((): unknown => JSON.parse(text)), true];
    }
    if (!isObject(value)) return code === "custom";
    [parent, value] = [value, value[key]];
  }
  // ArkType's issue for a missing key references the object that lacks it.
  if (code === "required") return data === parent || (isExpanded && value === undefined);
  // zod's `coerce` converts an absent value before it is checked.
  if (received === "NaN" || received === "Invalid Date") return true;
  // A refinement may name any path, and the issue for an absent value has only these codes.
  if (value === undefined)
    return (
      /^(?:custom|predicate|domain|invalid_(?:type|value|union))$/.test(code as string) &&
      !/received (?!undefined)/.test(message)
    );
  return !(
    code === "invalid_type" &&
    typeof value === expected &&
    /^(?:string|boolean)$/.test(expected as string)
  );
}
