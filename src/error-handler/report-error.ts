import { isError } from "../core/is-error.ts";
import { notifyListener } from "../core/notify-listener.ts";
import { isPublicError, type PublicError, getRecord } from "../core/public-error.ts";
import type { ErrorRecord } from "../core/record.ts";

export interface OnErrorOption {
  /** Called once for each server-side failure. Log `toLoggable(error)` here. */
  readonly onError: (error: PublicError) => unknown;
}

/** True if the error must still be passed to `onError`. A timeout is always reported, whichever side set it. */
export function needsReport({ report, reported, body }: ErrorRecord): boolean {
  return !reported && (report || body.code === "DEADLINE_EXCEEDED");
}

/** Passes `error` to `options.onError`. Never throws. */
export function reportError(options: OnErrorOption | undefined, error: PublicError): void {
  notifyListener(options?.onError, error, getFallbackLog);
}

function getFallbackLog(error: PublicError): [string, unknown] {
  let failure: unknown = error;
  while (isPublicError(failure) && isError(failure.source())) failure = failure.source();
  return [`onError is missing or failed, so the cause of ${getRecord(error).body.code} is lost`, failure];
}
