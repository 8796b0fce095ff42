import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import type { FrameworkError } from "../error-handler/framework-error.ts";
import type { ForeignError } from "../core/foreign-error.ts";
import type { ValidationContext } from "../validation/failed-check.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";
import { getAjvViolations } from "../validation/ajv-violations.ts";

/** The error codes of Fastify and most of its plugins start with `FST_`. */
export const fastifyClassifier: ErrorClassifier = {
  classifyFrameworkError: classifyFastifyError,
  classifyInterruption: ({ code }) =>
    code === "FST_ERR_HANDLER_TIMEOUT" ? "timeout" : code === "FST_MP_PREMATURE_CLOSE" ? "reset" : undefined,
};

/** Like `fastifyClassifier`, but adds violations for a failed validation. */
export const fastifyValidationClassifier: ErrorClassifier = {
  classifyFrameworkError: (error) => classifyFastifyValidationError(error),
};

function classifyFastifyError(error: ForeignError): FrameworkError | undefined {
  const { statusCode: status, code, headers } = error;
  if (!isIntegerInRange(status, 400, 599) || typeof code !== "string") return undefined;
  // Fastify sets this code on anything that an asynchronous validator throws, including a database failure.
  if (code === "FST_ERR_VALIDATION" && !Array.isArray(error.validation)) return { status, innerError: error };
  return code.startsWith("FST_") ? { status, headers } : undefined;
}

/** @param getContext Returns the validation context for a part of the request, such as `body`. */
export function classifyFastifyValidationError(
  error: ForeignError,
  getContext?: (part: unknown) => ValidationContext,
): FrameworkError | undefined {
  const result = classifyFastifyError(error);
  const { validation: errors, validationContext: part } = error;
  if (!result || !Array.isArray(errors)) return result;
  return { ...result, getViolations: (options) => getAjvViolations(errors, getContext?.(part), options) };
}
