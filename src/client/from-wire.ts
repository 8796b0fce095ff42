// The only mapping from wire fields to an error. Every decoder converts its input to `WireFields` and calls it.
import type { ErrorOf } from "../contract/error-of.ts";
import { readData } from "../contract/read-data.ts";
import { fillMessage } from "../contract/template.ts";
import { BUILT_IN, getDefaultStatus, isBuiltIn } from "../core/built-in.ts";
import { type Contract, getEntry } from "../core/entry.ts";
import { isRequestId, isRetryAfterMs, readViolations } from "../core/error-details.ts";
import { getStatusFromHttp, resolveHttpStatus } from "../core/http-status.ts";
import { getInterruption } from "../core/interruption.ts";
import { createError } from "../core/public-error.ts";
import { type Body, ERROR_REPLY, type Origin } from "../core/record.ts";
import type { StageError } from "../core/stage-error.ts";
import type { Status } from "../core/status.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";
import { isErrorCode } from "../values/error-code.ts";
import { fitPublicMessage } from "../values/public-message.ts";
import { clientLibraryClassifier } from "../integrations/client-libraries.ts";
import { isConnectionFailure } from "../integrations/connection-failures.ts";

/**
 * A received error that the contract does not describe: a newer code, a built-in one, or malformed input (`UNKNOWN`).
 * Its `code` may be one of the contract's, if `data` failed validation. Its `_tag` is then `"unknown"`.
 */
export interface UndeclaredError extends StageError<"action", string, undefined> {
  readonly declared: false;
}

/** The result of a decoder. Check `declared`, or pass it to `matchError`. */
export type DecodedError<C extends Contract> = ErrorOf<C> | UndeclaredError;

/** The received fields. `fromWire` validates each member of type `unknown`, and ignores an invalid one. */
export interface WireFields {
  readonly code?: unknown;
  readonly message?: unknown;
  readonly status?: Status | undefined;
  readonly httpStatus?: unknown;
  readonly data?: unknown;
  readonly truncated?: unknown;
  readonly violations?: unknown;
  readonly retryAfterMs?: unknown;
  readonly requestId?: unknown;
  /** `code` belongs to another contract, as shown by a different domain, for example. */
  readonly isForeign?: boolean;
  /** The wire format cannot carry `data`, so none is expected. */
  readonly omitsData?: boolean;
  /** Nothing was received: `source` is the exception from the client's own call. */
  readonly local?: boolean;
}

/** Classifies an exception from the client's own call. Its message may name a host or a path, so it stays in `source()`. */
export function readLocalFailure(caught: unknown, status?: Status): WireFields {
  const kind = getInterruption(caught, [clientLibraryClassifier]);
  if (!kind || kind === "reset")
    return { status: isConnectionFailure(caught) ? "unavailable" : status, local: true };
  return { code: kind === "abort" ? "CANCELED" : "DEADLINE_EXCEEDED", local: true };
}

export function fromWire<E extends StageError<"action", string>>(
  contract: Contract,
  wire: WireFields,
  source: unknown,
): E {
  const hasCode = isErrorCode(wire.code);
  const code = hasCode ? (wire.code as string) : "UNKNOWN";
  const contractEntry = getEntry(contract, code);
  const entry = hasCode && !wire.isForeign ? contractEntry : undefined;
  // `readData` returns a string if `wire.data` is invalid.
  const result = wire.omitsData ? undefined : entry?.data && readData(entry.data, wire.data, true);
  const sendable = typeof result === "string" ? undefined : result;
  const data = sendable?.data;
  const declared = typeof result === "string" ? undefined : entry;
  const origin: Origin =
    contractEntry && !declared
      ? { kind: "mismatched" }
      : { kind: "received", entry: declared, local: wire.local };

  let http = isIntegerInRange(wire.httpStatus, 100, 599)
    ? { status: wire.httpStatus, headers: [] }
    : undefined;
  // A built-in code is more specific than an HTTP status, except `REQUEST_REFUSED`, which covers many statuses.
  const implied =
    http && !(hasCode && isBuiltIn(code) && code !== "REQUEST_REFUSED")
      ? getStatusFromHttp(http.status)
      : undefined;
  const body: Body = {
    code,
    message:
      typeof wire.message === "string" && wire.message
        ? fitPublicMessage(wire.message)
        : entry
          ? fillMessage(entry.message, data)
          : BUILT_IN[isBuiltIn(code) ? code : "UNKNOWN"][1],
    status: declared?.status ?? wire.status ?? implied ?? entry?.status ?? getDefaultStatus(code, "unknown"),
    data,
    truncated: sendable && (wire.truncated === true || sendable.truncated),
    violations: readViolations(wire.violations),
    retryAfterMs: isRetryAfterMs(wire.retryAfterMs) ? wire.retryAfterMs : undefined,
    requestId: isRequestId(wire.requestId) ? wire.requestId : undefined,
  };
  http ??= declared && { status: resolveHttpStatus(declared), headers: [] };
  return createError({ stage: "action", body, origin, socket: ERROR_REPLY, http, report: false }, source);
}
