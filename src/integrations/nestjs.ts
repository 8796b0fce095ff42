import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";
import { findNestedErrors } from "./find-nested-errors.ts";

/** An `HttpException`. An SDK's error may have `getStatus` and `getResponse` too, so the two `init` methods are the marker. */
export const nestjsClassifier: ErrorClassifier = {
  classifyFrameworkError({ status, initMessage, initName, cause, response }) {
    const isHttpException = typeof initMessage === "function" && typeof initName === "function";
    if (!isHttpException || !isIntegerInRange(status, 400, 599)) return undefined;
    // `response` is often the exception itself, as in `new BadRequestException(caught)`.
    if (cause !== undefined) return { status, innerError: cause };
    // If the search is incomplete, `response` represents an unknown exception.
    return { status, innerError: (findNestedErrors({ response }) ?? [response])[0] };
  },
};
