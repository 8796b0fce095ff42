// Mappings between statuses and HTTP statuses, and validation of a custom HTTP status.
import { isIntegerInRange } from "../values/is-integer-in-range.ts";
import type { Digit } from "../values/tables.ts";
import type { Status } from "./status.ts";

const TO_HTTP = {
  canceled: 499,
  unknown: 500,
  invalid_argument: 400,
  deadline_exceeded: 504,
  not_found: 404,
  already_exists: 409,
  permission_denied: 403,
  resource_exhausted: 429,
  failed_precondition: 400,
  aborted: 409,
  out_of_range: 400,
  unimplemented: 501,
  internal: 500,
  unavailable: 503,
  data_loss: 500,
  unauthenticated: 401,
} as const;

const FROM_HTTP = {
  "401": "unauthenticated",
  "402": "failed_precondition",
  "403": "permission_denied",
  "404": "not_found",
  "405": "unimplemented",
  "408": "deadline_exceeded",
  "409": "already_exists",
  "410": "not_found",
  "412": "failed_precondition",
  "413": "resource_exhausted",
  "429": "resource_exhausted",
  "499": "canceled",
  "501": "unimplemented",
  "502": "unavailable",
  "503": "unavailable",
  "504": "deadline_exceeded",
} as const;

export type HttpStatusByStatus<S extends Status> = (typeof TO_HTTP)[S];

export function getHttpStatus(status: Status): number {
  return TO_HTTP[status];
}

/** The HTTP status of `entry`: its own, or else the one that corresponds to its `status`. */
export function resolveHttpStatus(entry: { status: Status; httpStatus?: number | undefined }): number {
  return entry.httpStatus ?? TO_HTTP[entry.status];
}

export type StatusFromHttp<Digits> = Digits extends keyof typeof FROM_HTTP
  ? (typeof FROM_HTTP)[Digits]
  : Digits extends `4${string}`
    ? "invalid_argument"
    : "unknown";

export function getStatusFromHttp(httpStatus: number): Status {
  const status = (FROM_HTTP as Record<number, Status | undefined>)[httpStatus];
  return status ?? (isIntegerInRange(httpStatus, 400, 499) ? "invalid_argument" : "unknown");
}

/** 405, 407 and 426 are excluded, because each requires a header that an error cannot include. */
export type AllowedHttpStatus = Exclude<`${4 | 5}${Digit}${Digit}`, "405" | "407" | "426">;

/** Returns `status` if it is an `AllowedHttpStatus`, and otherwise throws a `TypeError`. */
export function validateHttpStatus(status: unknown): number {
  if (isIntegerInRange(status, 400, 599) && status !== 405 && status !== 407 && status !== 426) return status;
  throw new TypeError("HTTP status must be an integer in 400-599, except 405, 407 and 426");
}
