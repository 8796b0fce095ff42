// Connect does not abort a handler that ignores its signal, so the interceptor enforces the client's deadline.
import { deadline } from "../deadline/deadline.ts";
import { isTimeoutReason } from "../deadline/is-timeout.ts";
import { onAbort } from "../deadline/on-abort.ts";
import type { Deadline } from "../deadline/types.ts";
import { TIMEOUT_READERS } from "../wire/timeout-headers.ts";

const DISCONNECT_MARGIN_MS = 25;

export interface CallTiming {
  readonly signal: AbortSignal;
  readonly header: Headers;
  /** When the call began, by `performance.now()`. */
  readonly startedAt: number;
}

/**
 * Calls `callback` at the client's deadline, and returns an unsubscribe function. Other aborts are ignored,
 * because Connect lets a handler finish during a shutdown.
 */
export function onExpiry(call: CallTiming, callback: (reason: unknown) => void): () => void {
  let fallback: Deadline | undefined;
  let unsubscribeFallback: (() => void) | undefined;
  const unsubscribe = onAbort(call.signal, (reason) => {
    if (isTimeoutReason(reason)) return callback(reason);
    // A signal aborts only once, so it can no longer indicate the deadline. Use a separate timer.
    fallback = deadline({ timeoutMs: getRemainingMs(call) });
    unsubscribeFallback = onAbort(fallback.signal, callback);
  });
  return () => (unsubscribe(), unsubscribeFallback?.(), fallback?.dispose());
}

/** The client's timer starts slightly earlier, so it often disconnects just before the server's deadline. */
export function isNearDeadline(call: CallTiming): boolean {
  return (getRemainingMs(call) ?? Infinity) < DISCONNECT_MARGIN_MS;
}

function getRemainingMs({ header, startedAt }: CallTiming): number | undefined {
  const name = header.get("content-type")?.startsWith("application/grpc")
    ? "grpc-timeout"
    : "connect-timeout-ms";
  const timeoutMs = TIMEOUT_READERS[name](header.get(name) ?? "");
  return Number.isNaN(timeoutMs) ? undefined : timeoutMs - (performance.now() - startedAt);
}
