import { getThrownRedirect } from "../integrations/hono.ts";
import { HTTP_CLASSIFIERS } from "../integrations/classifiers.ts";
import { resolveHttpError, type HttpOptions } from "../wire/resolve-http-error.ts";
import { createHttpResponse } from "../wire/problem.ts";

/**
 * Converts any `thrown` value to an `application/problem+json` response, for a Fetch-style handler.
 * Returning it from an upgrade handler rejects the upgrade. It never throws.
 *
 * @example
 * try { return await route(request); }
 * catch (thrown) { return toResponse(thrown, { contract: Shop, onError, signal: request.signal }); }
 */
export function toResponse(thrown: unknown, options: HttpOptions): Response {
  const redirect = getThrownRedirect(thrown);
  if (redirect) return redirect;
  const error = resolveHttpError(thrown, options, { classifiers: HTTP_CLASSIFIERS });
  const { status, headers, body } = createHttpResponse(error, options);
  return new Response(body, { status, headers: headers as [string, string][] });
}
