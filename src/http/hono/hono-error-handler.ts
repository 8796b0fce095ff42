import type { RequestContext } from "../../error-handler/error-classifier.ts";
import type { FrameworkError } from "../../error-handler/framework-error.ts";
import { PublicError, getRecord } from "../../core/public-error.ts";
import type { Header } from "../../core/record.ts";
import { classifyBodyError, type HonoRequestLike } from "./classify-body-error.ts";
import { getThrownRedirect } from "../../integrations/hono.ts";
import { unwrapHonoError } from "./unwrap-hono-error.ts";
import { HTTP_CLASSIFIERS } from "../../integrations/classifiers.ts";
import { resolveHttpError, type HttpOptions } from "../../wire/resolve-http-error.ts";
import { createHttpResponse } from "../../wire/problem.ts";
import { type HandlerOptions, createOptionsResolver } from "../handler-options.ts";
import { resolveNodeError, type NodeResponse } from "../node/node-response.ts";
import { getDeclaredRoute } from "../declared-route.ts";
import { getRoutePath } from "./get-route-path.ts";
import { replaceHeaders } from "../replace-headers.ts";

/** The part of Hono's context that the handler uses. */
export interface HonoContextLike {
  readonly env: unknown;
  readonly error?: unknown;
  finalized: boolean;
  readonly req: HonoRequestLike;
  get res(): Response;
  set res(response: Response | undefined);
}

/** All handlers share this, because a sub-app's error may be rethrown to the outer app's handler. */
const lastReports = /* @__PURE__ */ new WeakMap<object, { thrown: unknown; error: PublicError }>();

/**
 * Creates the error handler for a Hono app.
 *
 * @example
 * app.onError(honoErrorHandler({ contract: Shop, onError, requestId: (c) => c.req.header("x-request-id") }));
 */
export function honoErrorHandler<Context extends HonoContextLike>(
  options: HandlerOptions<Context>,
): (thrown: unknown, context: Context) => Response | Promise<Response> {
  const getOptions = createOptionsResolver(options, "honoErrorHandler");

  function createErrorResponse(thrown: unknown, context: Context, bodyError?: FrameworkError): Response {
    const redirect = getThrownRedirect(thrown);
    if (redirect) return createMergedResponse(context, redirect.body, redirect.status, [...redirect.headers]);
    const classifiers = bodyError ? [{ classifyFrameworkError: () => bodyError }] : HTTP_CLASSIFIERS;
    const requestOptions = getOptions(context);
    // Middleware may rethrow `c.error`, which must not be reported or counted twice.
    const lastReport = lastReports.get(context);
    const source = lastReport && lastReport.thrown === thrown ? lastReport.error : thrown;
    const error = resolveHonoError(context, source, requestOptions, { classifiers });
    if (!error) return createAlreadySentResponse();
    const { reported, observed } = getRecord(error);
    if (reported || observed) lastReports.set(context, { thrown, error });
    const hasChallenge = (): boolean => context.res.headers.has("www-authenticate");
    const { body, status, headers } = createHttpResponse(error, requestOptions, hasChallenge);
    return createMergedResponse(context, body, status, headers);
  }

  return (caught, context) => {
    const thrown = unwrapHonoError(caught);
    const classification = classifyBodyError(thrown, context.req);
    if (!classification) return createErrorResponse(thrown, context);
    return classification.then((bodyError) => createErrorResponse(thrown, context, bodyError));
  };
}

/** Creates a response that tells @hono/node-server to write nothing more. */
function createAlreadySentResponse(): Response {
  const response = new Response(null, { headers: { "x-hono-already-sent": "true" } });
  // In @hono/node-server 2.2, the fast path for its own `Response` class ignores the header. Reading `body` disables that path.
  Reflect.get(response, "body");
  return response;
}

/** Returns the error to send, and reports an undeliverable one. On Node, that aborts the response and returns `undefined`. */
export function resolveHonoError(
  { env, req }: HonoContextLike,
  thrown: unknown,
  options: HttpOptions,
  { classifiers, isUndeliverable }: Pick<RequestContext, "classifiers" | "isUndeliverable">,
): PublicError | undefined {
  const getDisconnect = (): AbortSignal | undefined => (req.raw.signal.aborted ? req.raw.signal : undefined);
  const outgoing = (env as { outgoing?: NodeResponse } | undefined)?.outgoing;
  const route = getDeclaredRoute(req, (record) => getRoutePath(req, record));
  // On Node, only the socket shows which side closed it. The signal has the abort reason that a route may throw.
  if (outgoing?.req)
    return resolveNodeError(outgoing, thrown, options, {
      classifiers,
      isUndeliverable,
      route,
      getDisconnect,
    });
  return resolveHttpError(thrown, options, {
    classifiers,
    route,
    getDisconnect,
    getConnectionState: () => (getDisconnect() ? "closed-by-client" : "open"),
    isUndeliverable: !!isUndeliverable && !getDisconnect(),
  });
}

/** Creates a response that retains the headers already set on `context`, such as CORS or a session cookie. */
function createMergedResponse(
  context: HonoContextLike,
  body: BodyInit | null,
  status: number,
  headers: readonly Header[],
): Response {
  const existingHeaders = context.res.headers;
  // Hono would otherwise copy all the headers of the previous response over the new ones.
  const { finalized } = context;
  context.res = undefined;
  context.finalized = finalized;
  // Most errors have only `Content-Type` and `no-store`, with nothing to merge. On Node a plain object is much faster.
  if (headers.length === 2 && status >= 400 && existingHeaders.keys().next().done)
    return new Response(body, { status, headers: Object.fromEntries(headers) });
  // The headers are copied, because those of a response from `fetch` are immutable.
  const merged = new Headers(existingHeaders);
  replaceHeaders(merged, status, headers);
  return new Response(body, { status, headers: merged });
}
