import { type AnswerOptions, reportSecondaryError, type RequestId } from "./resolve-error.ts";
import { createMaskedError } from "./mask-error.ts";

/** The `requestId` option of an adapter that is configured once and handles many requests. */
export type RequestIdOption<Request> = RequestId | ((request: Request) => RequestId);

/** Returns `options` with `requestId` resolved for `request`. An exception from its function is reported. */
export function getRequestOptions<Request, Options extends Omit<AnswerOptions, "requestId" | "onError">>(
  options: Options & { readonly requestId?: RequestIdOption<Request> },
  request: Request,
  onError: AnswerOptions["onError"],
): Omit<Options, "requestId" | "onError"> & AnswerOptions {
  const option = options.requestId;
  let requestId: RequestId;
  try {
    requestId = typeof option === "function" ? option(request) : option;
  } catch (thrown) {
    reportSecondaryError({ onError }, createMaskedError("INTERNAL", thrown));
  }
  return { ...options, onError, requestId };
}

/** Throws during setup, so that a missing `onError` is not first noticed when a report is lost. */
export function requireOnError(options: { readonly onError?: unknown } | undefined, adapter: string): void {
  if (typeof options?.onError !== "function") throw new TypeError(`${adapter} needs an onError function`);
}
