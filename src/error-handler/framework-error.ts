// A framework's rejection of a request, such as a 401 or a 413. An SDK's error for an upstream response also has
// a `status`, so a framework error is identified only by framework-specific markers.
import { createBuiltInError } from "../core/create-built-in-error.ts";
import type { BuiltInCode } from "../core/built-in.ts";
import { type AnyHeaders, getHeader } from "../core/get-header.ts";
import { isHeaderValue, isRetryAfter } from "../core/header-values.ts";
import { getStatusFromHttp } from "../core/http-status.ts";
import type { PublicError } from "../core/public-error.ts";
import type { Header } from "../core/record.ts";
import type { Violation } from "../core/stage-error.ts";
import { formatPayloadMessage, type ViolationOptions } from "../validation/create-violations.ts";

export interface FrameworkError {
  readonly status: number;
  /** A Fetch `Headers`, or a plain object. */
  readonly headers?: unknown;
  readonly getViolations?: (options: ViolationOptions | undefined) => readonly Violation[] | undefined;
  /** The wrapped exception, if it is not `cause`. It is the error itself if a framework only added a status. */
  readonly innerError?: unknown;
}

const ALLOWED_HEADERS = ["WWW-Authenticate", "Proxy-Authenticate", "Retry-After", "Allow"];
const HEADER_BY_STATUS: Readonly<Record<number, string>> = { 416: "Content-Range", 426: "Upgrade" };

export function getBuiltInCode(status: number): BuiltInCode {
  if (status === 502 || status === 503) return "INTERRUPTED";
  if (status >= 500) return status === 504 ? "DEADLINE_EXCEEDED" : "INTERNAL";
  if (status === 401) return "UNAUTHENTICATED";
  return [400, 413, 415, 422].includes(status) ? "INVALID_PAYLOAD" : "REQUEST_REFUSED";
}

/** Converts to a public error that keeps the HTTP status and its related headers, but not the message. */
export function convertFrameworkError(
  frameworkError: FrameworkError,
  source: unknown,
  report: boolean,
  options?: ViolationOptions,
): PublicError {
  const { status, headers } = frameworkError;
  const violations = frameworkError.getViolations?.(options);
  const code = getBuiltInCode(status);
  return createBuiltInError(code, source, {
    body: {
      ...(code === "REQUEST_REFUSED" && { status: getStatusFromHttp(status) }),
      ...(violations && { violations, message: formatPayloadMessage(violations) }),
    },
    http: { status, headers: selectHeaders(status, headers) },
    report,
  });
}

/** Returns the `headers` that relate to `status`. Any other may leak details of the server or an upstream. */
export function selectHeaders(status: number, headers: unknown): Header[] {
  if (!headers) return [];
  const names = ALLOWED_HEADERS.concat(HEADER_BY_STATUS[status] ?? []);
  return names.flatMap((name) => getValidHeaders(headers as AnyHeaders, name));
}

function getValidHeaders(headers: AnyHeaders, name: string): Header[] {
  return [getHeader(headers, name.toLowerCase())]
    .flat()
    .map((value) => (typeof value === "number" ? String(value) : value))
    .filter(isHeaderValue)
    .filter((value) => name !== "Retry-After" || isRetryAfter(value))
    .map((value) => [name, value]);
}
