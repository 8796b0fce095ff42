// Classifies a `ConnectError` by structure. It is in `core/` because Connect rethrows a deadline's abort as one.
import type { InterruptionClassifier } from "./interruption.ts";

interface ConnectShape {
  readonly code?: unknown;
  readonly cause?: unknown;
  readonly rawMessage?: unknown;
  readonly metadata?: { has(name: string): boolean };
  /** Connect's client sets this on an error that it has parsed from a response. */
  readonly isWireError?: unknown;
}

/**
 * True when the error is another service's response. `isWireError` is false if Connect could not parse that response,
 * such as a proxy's HTML page. The error then has the response's headers, or at least its status as the message.
 */
export function isReceivedError({ isWireError, metadata, rawMessage }: ConnectShape): boolean {
  return isWireError === true || !!metadata?.has("content-type") || /^HTTP \d{3}$/.test(rawMessage as string);
}

/** True when the error only wraps an exception and repeats its message, as `ConnectError.from` does. */
export function repeatsCauseMessage({ rawMessage, cause }: ConnectShape): boolean {
  if (cause === undefined) return false;
  // oxlint-disable-next-line typescript/no-base-to-string -- Connect stringifies any value that is not an `Error` of its realm
  return rawMessage === (Object(cause) as Partial<Error>).message || rawMessage === String(cause);
}

/** The message of the reason of `AbortSignal.timeout` in each engine. */
const ENGINE_TIMEOUT = /^(?:The operation (?:was aborted due to timeout|timed out\.)|signal timed out)$/;

const GRPC_CANCELED = 1;
const GRPC_DEADLINE_EXCEEDED = 4;

export const connectInterruptionClassifier: InterruptionClassifier = {
  classifyInterruption(error, classifyNested) {
    if (error.name !== "ConnectError") return undefined;
    // The cause of a `DeadlineExceeded` may be the `Canceled` of an upstream's reset at the deadline.
    if (error.code === GRPC_DEADLINE_EXCEEDED) return "timeout";
    if (isReceivedError(error)) return undefined;
    const isCanceled = error.code === GRPC_CANCELED;
    const nested = isCanceled || repeatsCauseMessage(error) ? classifyNested(error.cause) : undefined;
    if (nested || !isCanceled) return nested;
    // Connect maps a reset and a `TimeoutError` to the status of an abort, and keeps only their messages.
    const message = error.rawMessage as string;
    if (message.startsWith("http/2 stream closed")) return "reset";
    return ENGINE_TIMEOUT.test(message) ? "timeout" : "abort";
  },
};
