import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { type ForeignError, isObject } from "../core/foreign-error.ts";

/** The issues of a schema library's exception. valibot, zod and Standard Schema have `issues`, and ArkType `arkErrors`. */
export function getSchemaIssues(error: ForeignError): readonly StandardSchemaV1.Issue[] | undefined {
  const issues = Array.isArray(error) ? error : (error.issues ?? error.arkErrors);
  // `arkErrors` is iterable, but is not an array.
  if (!isObject(issues) || !(Symbol.iterator in issues)) return undefined;
  const items: unknown[] = Array.isArray(issues) ? issues : [...(issues as Iterable<unknown>)];
  const [first] = items;
  const isIssue = isObject(first) && "message" in first && !(first instanceof Error);
  return isIssue ? (items as StandardSchemaV1.Issue[]) : undefined;
}

/** A framework error that wraps a validation error is a client error. joi, yup and Ajv have their own markers. */
export const schemaErrorClassifier: ErrorClassifier = {
  isClientError: (error) =>
    getSchemaIssues(error) !== undefined ||
    error.isJoi === true ||
    error.ajv === true ||
    (error.name === "ValidationError" && Array.isArray(error.inner)),
};
