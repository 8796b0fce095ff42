// A call's signal aborts on timeout, client disconnect and server shutdown. Only its reason distinguishes them.
import { Code } from "@connectrpc/connect";
import { getInterruption } from "../core/interruption.ts";
import { isTimeoutReason } from "../deadline/is-timeout.ts";
import { COMMON_CLASSIFIERS } from "../integrations/classifiers.ts";
import { isConnectError } from "./connect-error.ts";
import { isApplicationError } from "./error-origin.ts";

/** Shutdown reasons recorded by `withErrorBoundary`, so that a nested `errorInterceptor` can detect them. */
const shutdownReasons = /* @__PURE__ */ new WeakSet<object>();

export function registerShutdownSignal(signal: AbortSignal | undefined): void {
  const recordReason = (): void => void shutdownReasons.add(Object(signal?.reason) as object);
  if (signal?.aborted) recordReason();
  else signal?.addEventListener("abort", recordReason, { once: true });
}

export function isShutdown(reason: unknown, shutdownSignal: AbortSignal | undefined): boolean {
  if (reason === shutdownSignal?.reason || shutdownReasons.has(reason as object)) return true;
  // A reason created by Connect is a timeout or a lost connection. One created by the application is a shutdown.
  if (isConnectError(reason))
    return !isTimeoutReason(reason) && reason.code !== Code.Canceled && isApplicationError(reason);
  return getInterruption(reason, COMMON_CLASSIFIERS) === undefined;
}
