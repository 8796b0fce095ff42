// Converts an application error that `passThrough` accepts. It may be of any class, so this reads the properties
// used by NestJS, http-errors, @fastify/error, Boom, h3 and most custom error classes.
import { isClientError, classifyFrameworkError } from "../error-handler/is-client-error.ts";
import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { selectHeaders, getBuiltInCode } from "../error-handler/framework-error.ts";
import { createBuiltInError } from "../core/create-built-in-error.ts";
import { type ForeignError, isObject } from "../core/foreign-error.ts";
import { getStatusFromHttp } from "../core/http-status.ts";
import { isError } from "../core/is-error.ts";
import { copyError, type PublicError } from "../core/public-error.ts";
import type { ViolationOptions } from "../validation/create-violations.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";
import { isErrorCode } from "../values/error-code.ts";
import { fitPublicMessage } from "../values/public-message.ts";
import { sanitizeText } from "../values/text.ts";
import { isConnectionFailure } from "./connection-failures.ts";
import { findNestedErrors } from "./find-nested-errors.ts";

const MAX_OWN_CODE_BYTES = 128;
const STATUS_MEMBERS = ["statusCode", "status", "httpStatus", "httpStatusCode", "httpCode"];

/** Returns the public error for `error`, or `undefined` if it has no 4xx status and `explicitStatus` is not given. */
export function createPassThroughError(
  error: ForeignError,
  classifiers: readonly ErrorClassifier[],
  options: ViolationOptions,
  explicitStatus?: number,
): PublicError | undefined {
  const frameworkError = classifyFrameworkError(error, classifiers);
  const status = explicitStatus ?? getClientStatus(error, frameworkError?.status);
  if (!status) return undefined;
  const code = error.code ?? error.errorCode;
  const upperCaseCode = typeof code === "string" && code.toUpperCase();
  const fallbackCode = getBuiltInCode(status);
  const message = getMessage(error);
  const headers = frameworkError?.headers ?? getBoomOutput(error)?.headers ?? error.headers;
  const publicError = createBuiltInError(fallbackCode, error, {
    body: {
      code: isErrorCode(upperCaseCode) ? upperCaseCode : fallbackCode,
      status: getStatusFromHttp(status),
      ...(typeof message === "string" && message && { message: fitPublicMessage(message) }),
      violations: frameworkError?.getViolations?.(options),
    },
    http: { status, headers: selectHeaders(status, headers) },
    // Like any application error, it is reported if it has a cause.
    report: !getInnerErrors(error).every((inner) => isClientError(inner, classifiers)),
  });
  const ownCode =
    typeof code === "string"
      ? sanitizeText(code, MAX_OWN_CODE_BYTES)
      : typeof code === "number"
        ? code
        : undefined;
  return copyError(publicError, { ownCode, isPassedThrough: true });
}

/** True if the message of `error` repeats that of an exception, and so was not written for the client. */
export function repeatsNestedMessage(error: ForeignError, classifiers: readonly ErrorClassifier[]): boolean {
  const message = String(getMessage(error));
  const isRepeated = (nested: unknown): boolean => {
    const nestedMessage = isObject(nested) ? nested.message : nested;
    return typeof nestedMessage === "string" && nestedMessage !== "" && message.includes(nestedMessage);
  };
  // An incomplete search counts as a match.
  if (isRepeated(getInnerErrors(error)[0]) || (findNestedErrors(error)?.some(isRepeated) ?? true))
    return true;
  // A framework may have set a status on the exception itself. An application's error class may look the same,
  // so this applies only to built-in error classes and connection failures.
  if (classifyFrameworkError(error, classifiers)?.innerError !== error) return false;
  return isPlatformError(error) || isConnectionFailure(error);
}

/** True for an instance of a built-in error class of any realm. Only those have a `message` on their prototype. */
function isPlatformError(error: ForeignError): boolean {
  if ((error as object) instanceof DOMException) return true;
  return Object.hasOwn(Object(Object.getPrototypeOf(error)), "message");
}

/** Returns the cause of `error`, followed by the errors nested in its other properties. */
function getInnerErrors(error: ForeignError): unknown[] {
  const { cause } = error;
  // h3's `HTTPError`, which has the field `unhandled`, keeps its options as `cause`. They may have a cause in turn.
  const isOptions = Object.hasOwn(error, "unhandled") && isObject(cause) && !isError(cause);
  // Errors nested in the cause are classified together with that cause.
  return [isOptions ? cause.cause : cause, ...(findNestedErrors({ ...error, cause: undefined }) ?? [error])];
}

/** NestJS stores an array of messages, such as that of its `ValidationPipe`, only in `response`. */
function getMessage({ expose, message, response, initMessage }: ForeignError): unknown {
  const messages = initMessage && isObject(response) && response.message;
  if (Array.isArray(messages) && messages.every((item) => typeof item === "string"))
    return messages.join("; ");
  // With `expose: false`, http-errors marks a message as not for the client.
  return expose !== false && message;
}

function getBoomOutput({ isBoom, output }: ForeignError): ForeignError | undefined {
  return isBoom === true && isObject(output) ? output : undefined;
}

/** Returns the 4xx status of `error`. A 5xx in any status property overrides all the others. */
function getClientStatus(error: ForeignError, frameworkStatus?: number): number | undefined {
  const source = getBoomOutput(error) ?? error;
  const candidates = [...STATUS_MEMBERS.map((name) => source[name]), frameworkStatus];
  const statuses = candidates.filter((status) => isIntegerInRange(status, 100, 599));
  return statuses.every((status) => isIntegerInRange(status, 400, 499)) ? statuses[0] : undefined;
}
