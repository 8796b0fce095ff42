import { isObject } from "../core/foreign-error.ts";
import { isPublicError, getRecord } from "../core/public-error.ts";
import { wasReceived } from "../core/record.ts";
import type { ErrorClassifier } from "./error-classifier.ts";
import type { FrameworkError } from "./framework-error.ts";
import { needsReport } from "./report-error.ts";

/** Framework errors may be nested, and a cause chain may be cyclic. */
const MAX_DEPTH = 4;

export function classifyFrameworkError(
  thrown: unknown,
  classifiers: readonly ErrorClassifier[],
): FrameworkError | undefined {
  if (!isObject(thrown) || isPublicError(thrown)) return undefined;
  for (const classifier of classifiers) {
    const result = classifier.classifyFrameworkError?.(thrown);
    if (result) return "innerError" in result ? result : { ...result, innerError: thrown.cause };
  }
  return undefined;
}

/**
 * True if a framework error that wraps `value` is provably a client error: `value` is nullish, an application error
 * that needs no report, a library's exception for a bad request, or another such framework error.
 */
export function isClientError(value: unknown, classifiers: readonly ErrorClassifier[], depth = 0): boolean {
  if (value === undefined || value === null) return true;
  const record = getRecord(value);
  if (record) return !wasReceived(record) && !needsReport(record);
  if (!isObject(value) || depth > MAX_DEPTH) return false;
  if (classifiers.some((classifier) => classifier.isClientError?.(value))) return true;
  const inner = classifyFrameworkError(value, classifiers);
  return inner !== undefined && inner.status < 500 && isClientError(inner.innerError, classifiers, depth + 1);
}
