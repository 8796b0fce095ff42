import { getRequestOptions, type RequestIdOption, requireOnError } from "../error-handler/request-options.ts";
import { convertFrameworkError } from "../error-handler/framework-error.ts";
import type { PublicError } from "../core/public-error.ts";
import type { HttpOptions } from "../wire/resolve-http-error.ts";

/** The options of a framework's error handler. `Request` is the framework's request, or for Hono its context. */
export interface HandlerOptions<Request> extends Omit<HttpOptions, "onError" | "requestId"> {
  /** Called once for each server-side error. Log `toLoggable(error)` here. */
  readonly onError: (error: PublicError, request: Request) => unknown;
  /** Returns the ID that is sent with an error and is visible to `onError` as `error.requestId`. */
  readonly requestId?: RequestIdOption<Request>;
}

/** The options of `installOnFastify` and `installOnHono`. */
export interface InstallOptions<Request> extends HandlerOptions<Request> {
  /** `false` leaves unmatched routes to the framework or to the application's own handler. */
  readonly notFound?: boolean | undefined;
}

export function createNotFoundError(): PublicError {
  return convertFrameworkError({ status: 404 }, undefined, false);
}

/** Validates `options`, and returns a function that resolves them for each request. */
export function createOptionsResolver<Request>(
  options: HandlerOptions<Request>,
  adapterName: string,
): (request: Request) => HttpOptions {
  requireOnError(options, adapterName);
  // V8 copies an object quickly only if the copy gains no member.
  const template = { requestId: undefined, ...options };
  return (request) => getRequestOptions(template, request, (error) => options.onError(error, request));
}
