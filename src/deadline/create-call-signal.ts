import { isTimeoutReason } from "./is-timeout.ts";
import { onAbort } from "./on-abort.ts";

/** Creates the signal that all the upstream calls of a deadline share. */
export function createCallSignal(deadlineSignal: AbortSignal): AbortSignal {
  const controller = new AbortController();
  onAbort(deadlineSignal, (reason) =>
    controller.abort(isTimeoutReason(reason) ? createConnectTimeoutError(reason) : reason),
  );
  return controller.signal;
}

/** Connect reports an abort as `canceled` unless the reason is a `ConnectError`, which it detects by this shape. */
function createConnectTimeoutError(cause: unknown): Error {
  const rawMessage = "the operation timed out";
  const shape = { name: "ConnectError", code: 4, rawMessage, metadata: new Headers(), details: [] };
  const error = new Error(`[deadline_exceeded] ${rawMessage}`, { cause });
  return Object.assign(error, shape, { findDetails: (): never[] => [] });
}
