import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { isObject } from "../core/foreign-error.ts";
import { getIssueViolations } from "../validation/invalid-payload.ts";
import { honoClassifier } from "./hono.ts";

/** The issues of one part of a request, such as `json` or `query`. */
interface SlotIssues {
  readonly slot: unknown;
  readonly issues: Iterable<StandardSchemaV1.Issue>;
}

/** Hono 5's `defineHandler` throws a 400 whose cause is `{ issues: SlotIssues[] }`. */
export const honoValidationClassifier: ErrorClassifier = {
  classifyFrameworkError(error) {
    const slots = error.status === 400 && isObject(error.cause) && error.cause.issues;
    const result =
      Array.isArray(slots) && slots.every(isSlotIssues) && honoClassifier.classifyFrameworkError?.(error);
    if (!result) return undefined;
    const iterateIssues = (): SlotIssues["issues"] => slots.values().flatMap(({ issues }) => issues);
    return {
      ...result,
      innerError: undefined,
      getViolations: (options) => getIssueViolations(iterateIssues(), undefined, options),
    };
  },
};

function isSlotIssues(value: unknown): value is SlotIssues {
  return isObject(value) && typeof value.slot === "string" && isObject(value.issues);
}
