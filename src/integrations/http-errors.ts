import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";

/** http-errors is used by Express's body parsers, Koa and @fastify/sensible. */
export const httpErrorsClassifier: ErrorClassifier = {
  classifyFrameworkError(error) {
    const { status, statusCode, expose, headers } = error;
    if (!isIntegerInRange(status, 400, 599) || statusCode !== status || typeof expose !== "boolean")
      return undefined;
    // Its own classes have the status on their prototype. Any other error is an exception to which it added one.
    const isOwnClass = "status" in Object(Object.getPrototypeOf(error));
    return isOwnClass ? { status, headers } : { status, headers, innerError: error };
  },
};
