import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import type { ForeignError } from "../core/foreign-error.ts";
import { tryOrUndefined } from "../core/try-or-undefined.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";

export const honoClassifier: ErrorClassifier = {
  classifyFrameworkError(error) {
    const { status } = error;
    const response = isIntegerInRange(status, 400, 599) && getExceptionResponse(error);
    return response ? { status: response.status, headers: response.headers } : undefined;
  },
  // Its JWT middleware wraps every failure in a 401. The two excluded errors indicate server misconfiguration.
  isClientError: ({ name }) =>
    /^Jwt(?!AlgorithmRequired$|AlgorithmNotImplemented$)[A-Z]/.test(name as string),
  // @hono/node-server identifies a client disconnect only by this message.
  classifyInterruption: ({ message }) =>
    message === "Client connection prematurely closed." ? "reset" : undefined,
};

/** The response of an `HTTPException`. An SDK's error may have `getResponse` too, so the `res` field is the marker. */
function getExceptionResponse(error: ForeignError): Response | undefined {
  if (!Object.hasOwn(error, "res") || typeof error.getResponse !== "function") return undefined;
  const response = (error as { getResponse(): Partial<Response> | undefined }).getResponse();
  // Hono creates a new response on every call, whereas an SDK returns the one that it received.
  const isOwn = response !== error.res && response?.status === error.status && !response?.url;
  return isOwn && typeof response?.headers?.get === "function" ? (response as Response) : undefined;
}

/** Hono lets a route throw a redirect, which is a response and not a failure. */
export function getThrownRedirect(thrown: unknown): Response | undefined {
  const error = thrown as ForeignError | undefined;
  // If a getter throws, the value is masked like any other exception.
  return tryOrUndefined(() =>
    isIntegerInRange(error?.status, 200, 399) ? getExceptionResponse(error) : undefined,
  );
}
