// Classifies the platform's timeout and abort errors. Classifiers for other libraries are passed in.
import { type ForeignError, isObject } from "./foreign-error.ts";
import { PublicError, getRecord } from "./public-error.ts";
import { wasReceived } from "./record.ts";

export type Interruption =
  /** A timeout, with no other failure. */
  | "timeout"
  /** Another failure caused by a timeout, such as a failed rollback. */
  | "after-timeout"
  /** A signal aborted the operation. */
  | "abort"
  /** A stream closed prematurely, as a request's streams do when the client disconnects. */
  | "reset";

/** Classifies another library's interruptions. `classifyNested` classifies a nested value, such as `cause`. */
export interface InterruptionClassifier {
  readonly classifyInterruption?: (
    error: ForeignError,
    classifyNested: (value: unknown) => Interruption | undefined,
  ) => Interruption | undefined;
}

const SOCKET_TIMEOUT = /^(?:E(?:SOCKET)?TIMEDOUT|ERR_SOCKET_\w+_TIMEOUT)$/;
/** workerd rejects with a copy of a signal's reason, and may keep only its message. These are a deadline's two reasons. */
const COPIED_TIMEOUT = /^(?:\w+: )?(?:The deadline passed\.|\[deadline_exceeded\] the operation timed out)$/;
const MAX_DEPTH = 8;

/** Returns the kind of interruption that `thrown` is, if any. Any `signal.reason` counts as an abort. Never throws. */
export function getInterruption(
  thrown: unknown,
  classifiers: readonly InterruptionClassifier[],
  signal?: { readonly reason?: unknown },
): Interruption | undefined {
  try {
    return classifyValue(thrown, classifiers, signal?.reason, 0);
  } catch {
    // A getter threw. The value is not classified, so it is masked and reported.
    return undefined;
  }
}

/** True if `thrown` was caused only by the abort of `signal`. */
export function isCausedByAbort(
  thrown: unknown,
  classifiers: readonly InterruptionClassifier[],
  signal: { readonly reason?: unknown },
): boolean {
  const kind = getInterruption(thrown, classifiers, signal);
  return isTimeout(kind)
    ? kind === "timeout" && isTimeout(getInterruption(signal.reason, classifiers))
    : kind !== undefined;
}

export function isTimeout(kind: Interruption | undefined): boolean {
  return kind === "timeout" || kind === "after-timeout";
}

function classifyValue(
  error: unknown,
  classifiers: readonly InterruptionClassifier[],
  reason: unknown,
  depth: number,
): Interruption | undefined {
  if (reason !== undefined && error === reason) return "abort";
  if (!isObject(error) || depth > MAX_DEPTH) return undefined;
  const classifyNested = (value: unknown): Interruption | undefined =>
    classifyValue(value, classifiers, reason, depth + 1);
  const record = getRecord(error);
  if (record) {
    // If a decoder wrapped a local exception, classify that exception.
    const local = record.origin.local && classifyNested((error as unknown as PublicError).source());
    if (local) return local;
    if (record.body.status === "deadline_exceeded") return "timeout";
    return record.body.status === "canceled" && !wasReceived(record) && !record.report ? "abort" : undefined;
  }

  for (const classifier of classifiers) {
    const kind = classifier.classifyInterruption?.(error, classifyNested);
    if (kind) return kind;
  }
  const { name, code, message, errors } = error;
  const cause = classifyNested(error.cause);
  if (name === "AbortError") return isTimeout(cause) ? cause : "abort";
  if (name === "AggregateError" && Array.isArray(errors)) {
    const first = classifyNested(errors[0]);
    if (first && errors.slice(1).every((nested) => classifyNested(nested) === first)) return first;
  }
  // Many libraries follow the platform, with a name that ends in `TimeoutError`.
  if (
    String(name).endsWith("TimeoutError") ||
    SOCKET_TIMEOUT.test(code as string) ||
    COPIED_TIMEOUT.test(message as string)
  )
    return "timeout";
  return isTimeout(cause) ? "after-timeout" : undefined;
}
