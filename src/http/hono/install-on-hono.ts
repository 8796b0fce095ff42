import { observeJson } from "./classify-body-error.ts";
import { mayBeStreamed, trackBufferedResponses } from "./streamed-response.ts";
import { HTTP_CLASSIFIERS } from "../../integrations/classifiers.ts";
import { type InstallOptions, createNotFoundError, createOptionsResolver } from "../handler-options.ts";
import { resolveHonoError, type HonoContextLike, honoErrorHandler } from "./hono-error-handler.ts";
import { getDeclarationRecord } from "../../wire/declaration.ts";
import { assertSameFormat } from "../declared-route.ts";
import { observeStream } from "../observe-stream.ts";

type Handler = (context: never, next: never) => unknown;

/** The contexts whose response body is observed. */
const observedContexts = /* @__PURE__ */ new WeakSet<object>();

/** The part of a Hono app that `installOnHono` uses. */
export interface HonoAppLike<Context> {
  readonly routes: readonly unknown[];
  readonly router: { add(method: string, path: string, entry: never): void };
  onError(handler: (thrown: Error, context: Context) => Response | Promise<Response>): unknown;
  notFound(handler: (context: Context) => never): unknown;
}

/**
 * Makes `app` respond to every error with a problem document: any value that a route or middleware throws, an
 * unmatched route, and a failed stream body. Call it on the outermost app, before adding routes or middleware.
 *
 * @example
 * installOnHono(app, { contract: Shop, onError, requestId: (c) => c.req.header("x-request-id") });
 */
export function installOnHono<Context extends HonoContextLike>(
  app: HonoAppLike<Context>,
  options: InstallOptions<NoInfer<Context>>,
): void {
  const getOptions = createOptionsResolver(options, "installOnHono");
  if (app.routes.length > 0)
    throw new TypeError("installOnHono must be called before any route or middleware is added");
  const handler = honoErrorHandler(options);
  app.onError(handler);
  if (options.notFound !== false) app.notFound((context) => handler(createNotFoundError(), context) as never);

  function observeBody(result: unknown, context: Context): unknown {
    if (!mayBeStreamed(result, context)) return result;
    // Middleware may return `c.res`, as all of a sub-app's does if that has an error handler. Hono ignores that result.
    const isStored = context.finalized && result === context.res;
    if (isStored && observedContexts.has(context)) return result;
    observedContexts.add(context);
    const requestContext = { classifiers: HTTP_CLASSIFIERS, isUndeliverable: true };
    const onError = (thrown: unknown): unknown =>
      resolveHonoError(context, thrown, getOptions(context), requestContext);
    // Hono's `stream()` suppresses an error instead of passing it to its reader, so the route stores it in `c.error`.
    const getSuppressedError = (): unknown => (result.status < 400 ? context.error : undefined);
    const body = observeStream(result.body as ReadableStream, onError, getSuppressedError);
    const response = new Response(body, result);
    // The setter copies the new response unless the old one is cleared first.
    if (isStored) {
      context.res = undefined;
      context.res = response;
    }
    return response;
  }

  const wrapHandler =
    (routeHandler: Handler) =>
    (context: Context, next: unknown): unknown => {
      trackBufferedResponses(context);
      observeJson(context.req);
      try {
        const result = routeHandler(context as never, next as never);
        if (!(result instanceof Promise)) return observeBody(result, context);
        return result.then(
          (value) => observeBody(value, context),
          // `result` already has a handler, so Node does not track it as it would a new rejected promise.
          (thrown) => (thrown instanceof Error ? result : Promise.reject(toError(thrown))),
        );
      } catch (thrown) {
        throw toError(thrown);
      }
    };
  // Each handler is wrapped as it is added. A middleware would disable Hono's single-handler fast path.
  const { router } = app;
  const add = router.add.bind(router);
  router.add = (method, path, [routeHandler, ...rest]: [Handler]) => {
    assertSameFormat(routeHandler, options, `${method} ${path}`);
    // A declaration neither throws nor returns a body.
    const wrapped = getDeclarationRecord(routeHandler) ? routeHandler : wrapHandler(routeHandler);
    add(method, path, [wrapped, ...rest] as never);
  };
}

/** Hono 4 calls its error handler only for an `Error`. This wraps any other value as Hono 5 does. */
function toError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown;
  return new Error(typeof thrown === "string" ? thrown : "", { cause: thrown });
}
