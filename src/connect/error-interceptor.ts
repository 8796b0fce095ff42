import type { Interceptor } from "@connectrpc/connect";
import { requireOnError } from "../error-handler/request-options.ts";
import { Call, type ErrorInterceptorOptions, type Settings } from "./call.ts";

/**
 * Masks and reports the errors of all four call kinds. Prefer `withErrorBoundary` for a whole server,
 * and use this to give each method its own contract.
 *
 * @example
 * const byMethod: Interceptor = (next) => (request) =>
 *   errorInterceptor({ contract: contracts[request.method.name], onError })(next)(request);
 */
export function errorInterceptor(options: ErrorInterceptorOptions): Interceptor {
  requireOnError(options, "errorInterceptor");
  const { registry } = options;
  return createInterceptor({ ...options, encoding: { jsonOptions: registry && { registry } } });
}

export function createInterceptor(settings: Settings): Interceptor {
  return (next) => async (request) => {
    const call = new Call(request.signal, request.header, request.method, settings);
    try {
      const input = request.stream ? { ...request, message: call.observeRequest(request.message) } : request;
      const response = await call.runUntilDeadline(() => next(input));
      if (response.stream) return { ...response, message: call.wrapResponseStream(response) };
      call.checkResponse(response.message, response.header);
      return response;
    } catch (thrown) {
      throw call.resolveFailure(thrown);
    }
  };
}
