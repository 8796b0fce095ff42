// The only path from a thrown value to an error response: map it, mask it, add the request id, and report it.
import type { ContractOption } from "../core/entry.ts";
import { isRequestId } from "../core/error-details.ts";
import { copyError, isPublicError, type PublicError, getRecord } from "../core/public-error.ts";
import { notifyListener } from "../core/notify-listener.ts";
import { assertNotPromise } from "../core/thenable.ts";
import type { ViolationOptions } from "../validation/create-violations.ts";
import { maskError, createMaskedError, unwrapPublicError } from "./mask-error.ts";
import type { RequestContext } from "./error-classifier.ts";
import { type OnErrorOption, needsReport, reportError } from "./report-error.ts";

/** A request id from a header or a framework. Only 1 to 128 characters of printable ASCII are used. */
export type RequestId = string | readonly string[] | null | undefined;

/** The options of every function that responds to a client. Only `onError` is required. */
export interface AnswerOptions extends ContractOption, OnErrorOption, ViolationOptions {
  /**
   * Aborts when the client disconnects or times out. Pass the request's own signal and never a
   * deadline's, because a shutdown aborts that too.
   */
  readonly signal?: AbortSignal | undefined;
  /** May map a foreign error, such as a unique-key violation, to a public error. It runs before any other rule. */
  readonly mapError?: ((thrown: unknown) => PublicError | undefined | void) | undefined;
  /**
   * Called once for each failure, with the error that the client gets. `reported` is true if `onError` gets it too.
   * Use it for metrics and traces.
   */
  readonly onFailure?: ((error: PublicError, details: { readonly reported: boolean }) => unknown) | undefined;
  /** Sent with the error, and visible to `onError` as `error.requestId`. An invalid id is omitted. */
  readonly requestId?: RequestId;
}

/**
 * Returns the error to respond with, and reports it if required. JavaScript callers may omit `options`.
 * @param convertForeignError May convert a foreign error that `mapError` did not map. Its result is not masked.
 */
export function resolveError(
  thrown: unknown,
  options: AnswerOptions | undefined,
  context: RequestContext,
  convertForeignError?: () => PublicError | undefined,
): PublicError {
  const value = mapThrown(thrown, options, context);
  const error =
    (value === thrown && convertForeignError?.()) ||
    maskError(value, options, applySignal(context, options?.signal));
  const record = getRecord(error);
  const shouldReport = needsReport(record) || (context.isUndeliverable === true && !record.reported);
  const requestId = isRequestId(options?.requestId) ? options.requestId : undefined;
  const onFailure = record.observed ? undefined : options?.onFailure;
  if (!shouldReport && !requestId && !onFailure) return error;

  // The copy is marked, so that rethrowing it does not report or count the same failure twice.
  const resolved = copyError(error, {
    body: requestId ? { ...record.body, requestId } : record.body,
    report: false,
    reported: shouldReport || record.reported,
    observed: !!onFailure || record.observed,
    route: shouldReport ? context.route?.getName() : record.route,
  });
  if (shouldReport) reportError(options, error === thrown && !requestId && !context.route ? error : resolved);
  if (onFailure) notifyFailure(onFailure, resolved, shouldReport || !!record.reported);
  return resolved;
}

export function notifyFailure(
  onFailure: NonNullable<AnswerOptions["onFailure"]>,
  error: PublicError,
  reported: boolean,
): void {
  notifyListener(
    (value) => onFailure(value, { reported }),
    error,
    () => [`onFailure failed for ${getRecord(error).body.code}`, error],
  );
}

/** Reports a failure that has no response of its own, such as a failed send, under the request's id. */
export function reportSecondaryError(options: AnswerOptions | undefined, error: PublicError): void {
  resolveError(error, options && { ...options, onFailure: undefined }, {
    classifiers: [],
    isUndeliverable: true,
  });
}

/** An aborted `signal` shows a client's disconnect, unless the socket shows that the server closed it. */
function applySignal(context: RequestContext, signal: AbortSignal | undefined): RequestContext {
  if (!signal?.aborted || context.getConnectionState?.() === "closed-by-server") return context;
  return { ...context, getConnectionState: () => "closed-by-client", getDisconnect: () => signal };
}

function mapThrown(thrown: unknown, options: AnswerOptions | undefined, context: RequestContext): unknown {
  if (!options?.mapError || unwrapPublicError(thrown, context.classifiers)) return thrown;
  try {
    const result: unknown = options.mapError(thrown);
    if (!result || result === thrown) return thrown;
    assertNotPromise(result, "mapError must not be asynchronous");
    if (!isPublicError(result)) throw new TypeError("mapError must return a public error or undefined");
    // If the result is reported or masked, the log needs the exception that it replaces.
    return result.source() === undefined ? copyError(result, {}, thrown) : result;
  } catch (failure) {
    reportSecondaryError(options, createMaskedError("INTERNAL", failure));
    return createMaskedError("INTERNAL", thrown);
  }
}
