// The only mapping from a thrown value to a public error. It attributes a failure to the client only on proof.
import { createBuiltInError } from "../core/create-built-in-error.ts";
import { type BuiltInCode, getDefaultStatus, isBuiltIn } from "../core/built-in.ts";
import { type Contract, type ContractOption, type Entry, getEntry, isSameError } from "../core/entry.ts";
import { isObject } from "../core/foreign-error.ts";
import { getHttpStatus, resolveHttpStatus } from "../core/http-status.ts";
import { isCausedByAbort, type Interruption, getInterruption, isTimeout } from "../core/interruption.ts";
import { copyError, isPublicError, type PublicError, getRecord } from "../core/public-error.ts";
import {
  createFailureClose,
  ERROR_REPLY,
  type ErrorRecord,
  getResponseStatus,
  wasReceived,
} from "../core/record.ts";
import { tryOrUndefined } from "../core/try-or-undefined.ts";
import type { ViolationOptions } from "../validation/create-violations.ts";
import { isClientError, classifyFrameworkError } from "./is-client-error.ts";
import type { RequestContext, ErrorClassifier } from "./error-classifier.ts";
import { convertFrameworkError } from "./framework-error.ts";

/** Returns `thrown` if it is a public error, or the public error inside a library's wrapper. */
export function unwrapPublicError(
  thrown: unknown,
  classifiers: readonly ErrorClassifier[],
): PublicError | undefined {
  if (isPublicError(thrown)) return thrown;
  if (!isObject(thrown)) return undefined;
  // If a getter throws, the value is masked like any other exception.
  return tryOrUndefined(() => classifiers.map(({ unwrap }) => unwrap?.(thrown)).find(isPublicError));
}

/**
 * Returns the error to respond with, whose record says whether to report it. Never throws. The first match wins:
 *
 * 1. An error that the application raised is kept if the route's declaration, or else the contract, allows it.
 *    Otherwise it is a reported `INTERNAL`.
 * 2. An error caused by a client disconnect is an unreported `CANCELED`.
 * 3. A framework error keeps its HTTP status, unless it wraps a timeout or a connection failure. It is unreported
 *    only if it is a 4xx and its inner error satisfies `isClientError`.
 * 4. A timeout, or an abort caused by the client's timeout, is a reported `DEADLINE_EXCEEDED`.
 * 5. Any other abort is a reported `INTERRUPTED`.
 * 6. Everything else is a reported `INTERNAL`.
 *
 * A built-in code then takes the HTTP status that the contract declares for it, instead of its default.
 */
export function maskError(
  thrown: unknown,
  options: (ContractOption & ViolationOptions) | undefined,
  context: RequestContext,
): PublicError {
  const contract = options?.contract;
  const routeErrors = context.route?.errors;
  const publicError = unwrapPublicError(thrown, context.classifiers);
  const record = publicError && getRecord(publicError);
  let error: PublicError;
  if (!record || wasReceived(record)) error = maskForeignError(thrown, context, options);
  else if (
    routeErrors
      ? !isAllowedByRoute(routeErrors.contract, record)
      : contract && !isAllowedByContract(contract, record)
  )
    error = createMaskedError("INTERNAL", publicError);
  else if (record.origin.entry) return publicError;
  else error = publicError;
  return applyDeclaredStatus(error, routeErrors?.parentContract, contract);
}

function maskForeignError(
  thrown: unknown,
  { classifiers, getConnectionState, getDisconnect, shutdownSignal }: RequestContext,
  options: ViolationOptions | undefined,
): PublicError {
  const getKind = (value: unknown): Interruption | undefined =>
    getInterruption(value, classifiers, shutdownSignal);
  const kind = getKind(thrown);
  try {
    const disconnect = getConnectionState?.() === "closed-by-client" && (getDisconnect?.() ?? {});
    // A reset may resemble a framework error. Unless the client disconnected, the server aborted the request.
    const frameworkError = kind === "reset" ? undefined : classifyFrameworkError(thrown, classifiers);
    const failure = frameworkError ? frameworkError.innerError : thrown;
    if (disconnect && isCausedByAbort(failure, classifiers, disconnect)) {
      const timedOut = disconnect.isTimeout || isTimeout(getKind(disconnect.reason));
      return createMaskedError(timedOut ? "DEADLINE_EXCEEDED" : "CANCELED", thrown);
    }
    if (frameworkError) {
      if (isTimeout(getKind(failure))) return createMaskedError("DEADLINE_EXCEEDED", thrown);
      const is4xx = frameworkError.status < 500;
      const isFromClient = is4xx && isClientError(failure, classifiers);
      if (is4xx && !isFromClient && classifiers.some((rule) => rule.isConnectionFailure?.(failure)))
        return createMaskedError("INTERNAL", thrown);
      return convertFrameworkError(frameworkError, thrown, !isFromClient, options);
    }
  } catch {
    // A getter threw, so the value cannot be classified and counts as a server error.
  }
  if (isTimeout(kind)) return createMaskedError("DEADLINE_EXCEEDED", thrown);
  return createMaskedError(kind === "abort" ? "INTERRUPTED" : "INTERNAL", thrown);
}

function applyDeclaredStatus(error: PublicError, ...contracts: (Contract | undefined)[]): PublicError {
  const record = getRecord(error);
  const { stage, body, http } = record;
  if (!isBuiltIn(body.code) || stage === "handshake") return error;
  const status = contracts
    .map((contract) => contract && getEntry(contract, body.code)?.httpStatus)
    .find(Boolean);
  const isDefault = getResponseStatus(record) === getHttpStatus(getDefaultStatus(body.code));
  return status && isDefault ? copyError(error, { http: { status, headers: http?.headers ?? [] } }) : error;
}

/** Replaces `source`. The result is reported unless `code` is `CANCELED`, and closes a socket if `source` would. */
export function createMaskedError(code: BuiltInCode, source: unknown): PublicError {
  const closesSocket = getRecord(source)?.socket.kind === "close";
  return createBuiltInError(code, source, {
    socket: closesSocket ? createFailureClose(code) : ERROR_REPLY,
    report: code !== "CANCELED",
  });
}

/** True if `contract` allows a locally raised error. Errors of other boundaries belong to no operation. */
export function isAllowedByContract(contract: Contract, record: ErrorRecord): boolean {
  return (
    record.stage !== "action" ||
    isBuiltIn(record.body.code) ||
    matchesEntry(record, getEntry(contract, record.body.code))
  );
}

/**
 * True if the route's `contract` allows an error of any boundary. A client's types and the OpenAPI document promise
 * each code's HTTP status and data, and no decoder checks them, so an error whose data was dropped is not allowed.
 */
function isAllowedByRoute(contract: Contract, record: ErrorRecord): boolean {
  if (isBuiltIn(record.body.code)) return true;
  const entry = getEntry(contract, record.body.code);
  return (
    !!entry &&
    matchesEntry(record, entry) &&
    getResponseStatus(record) === resolveHttpStatus(entry) &&
    !entry.data === !record.body.data
  );
}

/** Another contract, or an error created without one, may use the same code with a different definition. */
function matchesEntry({ body, origin }: ErrorRecord, entry: Entry | undefined): boolean {
  return origin.entry ? isSameError(origin.entry, entry) : body.status === entry?.status && !entry.data;
}
